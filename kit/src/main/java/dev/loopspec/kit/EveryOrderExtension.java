package dev.loopspec.kit;

import static java.util.Objects.requireNonNull;

import dev.loopspec.explore.Exploration;
import dev.loopspec.explore.Explorer;
import dev.loopspec.explore.ScheduleFailure;
import dev.loopspec.internal.conformance.output.Outputs;
import java.lang.reflect.Method;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.opentest4j.TestAbortedException;

/**
 * Implements {@link EveryOrder}. The {@link Explorer} runs the test once for each schedule, which
 * is one possible order of the test's tasks. So JUnit's own calls of the test method and of the
 * {@code @BeforeEach} and {@code @AfterEach} methods are skipped. {@link TestProgram} calls those
 * methods instead, once for each schedule.
 */
final class EveryOrderExtension implements InvocationInterceptor, ParameterResolver {
  private static final ExtensionContext.Namespace OURS =
      ExtensionContext.Namespace.create(EveryOrderExtension.class);

  private static TestProgram programOf(ExtensionContext context) {
    return requireNonNull(
        context
            .getStore(OURS)
            .getOrComputeIfAbsent(
                TestProgram.class, key -> new TestProgram(context), TestProgram.class));
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getDeclaringExecutable() instanceof Method
        && RunParameters.supplies(parameter.getParameter());
  }

  @Override
  public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return programOf(context)
        .parameters()
        .map(given -> given.valueOf(parameter.getParameter()))
        .orElse(null);
  }

  @Override
  public void interceptBeforeEachMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context) {
    invocation.skip();
    programOf(context).addCall(call);
  }

  @Override
  public void interceptAfterEachMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context) {
    invocation.skip();
  }

  @Override
  public void interceptTestMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context) {
    invocation.skip();
    String name = context.getRequiredTestClass().getName() + "." + call.getExecutable().getName();
    TestProgram program = programOf(context);
    program.addCall(call);
    if (!program.takesAnyParameter()) {
      throw Findings.withoutStack(
          "loopspec: "
              + name
              + " has nothing to explore. It or a @BeforeEach method must take an Executor, an ExecutorService, a ScheduledExecutorService, a Clock or a ReferenceLoop.");
    }
    EveryOrder settings = requireNonNull(call.getExecutable().getAnnotation(EveryOrder.class));
    Exploration<Boolean> found = explore(program, settings, name);
    System.out.println("loopspec: " + name + ": " + found.summary());
    if (!found.exhaustive()) {
      context.publishReportEntry("loopspec", found.summary());
      if (settings.requireExhaustive() && settings.replay().isEmpty()) {
        throw Findings.withoutStack(
            "No schedule failed, but requireExhaustive is set. " + found.summary());
      }
    }
  }

  private static Exploration<Boolean> explore(
      TestProgram program, EveryOrder settings, String name) {
    Explorer explorer =
        Explorer.defaults()
            .pause(Duration.ofMillis(settings.pauseMs()))
            .schedules(settings.schedules())
            .timeLimit(Duration.ofSeconds(settings.timeLimitSeconds()))
            .seed(settings.seed())
            .progress(line -> System.out.println("loopspec: " + name + ": " + line));
    try {
      return (settings.replay().isEmpty() ? explorer : explorer.replay(settings.replay()))
          .explore(program);
    } catch (ScheduleFailure failure) {
      if (failure.getCause() instanceof TestAbortedException assumption) {
        throw assumption;
      }
      throw new AssertionError(
          failure.getMessage()
              + "\nAgain: @EveryOrder(replay = \""
              + failure.replay()
              + "\")\n"
              + new Outputs(Build.inUse(name).outputFolder(), narrowed -> "").page(name, failure),
          failure.getCause());
    }
  }
}
