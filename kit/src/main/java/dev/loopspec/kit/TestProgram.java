package dev.loopspec.kit;

import static java.util.Objects.requireNonNull;

import dev.loopspec.explore.LoopProgram;
import dev.loopspec.reference.ReferenceLoop;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Adapts an {@link EveryOrder} test, so that the explorer can run it once for each schedule (each
 * possible order of its tasks). Every run creates new test instances, and calls the set-up methods,
 * the test method and the tear-down methods.
 */
final class TestProgram implements LoopProgram<Boolean> {
  /**
   * A method to call in each schedule.
   *
   * @param instance the index, among the test's instances, of the object to call the method on
   * @param arguments the arguments that JUnit has resolved for the method. It is null for a
   *     tear-down method, which JUnit reaches only after all schedules have run.
   */
  private record Call(Method method, int instance, @Nullable List<Object> arguments) {}

  private final ExtensionContext context;
  private final TestInstanceCopier copier;
  private final List<Call> setUpAndTest = new ArrayList<>();
  private final List<Call> tearDown = new ArrayList<>();
  private List<Object> instances = List.of();
  private @Nullable RunParameters parameters;

  TestProgram(ExtensionContext context) {
    this.context = context;
    this.copier = new TestInstanceCopier(context);
    List<Object> originals = copier.originals();
    for (int index = originals.size() - 1; index >= 0; index--) {
      for (Method method :
          AnnotationSupport.findAnnotatedMethods(
              originals.get(index).getClass(), AfterEach.class, HierarchyTraversalMode.BOTTOM_UP)) {
        tearDown.add(new Call(method, index, null));
      }
    }
  }

  /**
   * Adds a method to call at the start of each schedule. The {@code @BeforeEach} methods are added
   * first, and the test method last.
   */
  void addCall(ReflectiveInvocationContext<Method> call) {
    setUpAndTest.add(
        new Call(
            call.getExecutable(),
            copier.originals().indexOf(call.getTarget().orElseThrow()),
            call.getArguments()));
  }

  boolean takesAnyParameter() {
    return setUpAndTest.stream()
        .flatMap(call -> Arrays.stream(call.method.getParameters()))
        .anyMatch(RunParameters::supplies);
  }

  /** The parameters of the present schedule, if one is running. */
  Optional<RunParameters> parameters() {
    return Optional.ofNullable(parameters);
  }

  @Override
  public Callable<Boolean> start(ReferenceLoop loop) throws IllegalAccessException {
    parameters = new RunParameters(loop);
    instances = copier.fresh();
    setUpAndTest.forEach(this::invoke);
    return () -> true;
  }

  /** As in JUnit, each {@code @AfterEach} method runs even if an earlier one has failed. */
  @Override
  public void cleanUp() {
    List<Throwable> errors = new ArrayList<>();
    for (Call call : instances.isEmpty() ? List.<Call>of() : tearDown) {
      try {
        invoke(call);
      } catch (Throwable error) {
        errors.add(error);
      }
    }
    instances = List.of();
    parameters = null;
    if (!errors.isEmpty()) {
      throw new CompletionException(errors.get(0));
    }
  }

  private void invoke(Call call) {
    Object target = instances.get(call.instance);
    Parameter[] wanted = call.method.getParameters();
    if (call.arguments == null && !Arrays.stream(wanted).allMatch(RunParameters::supplies)) {
      context.getExecutableInvoker().invoke(call.method, target);
      return;
    }
    Object[] arguments = new Object[wanted.length];
    Arrays.setAll(
        arguments,
        index ->
            RunParameters.supplies(wanted[index])
                ? requireNonNull(parameters).valueOf(wanted[index])
                : requireNonNull(call.arguments).get(index));
    ReflectionSupport.invokeMethod(call.method, target, arguments);
  }
}
