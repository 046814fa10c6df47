package dev.loopspec.kit;

import static java.util.Objects.requireNonNull;

import dev.loopspec.explore.Exploration;
import dev.loopspec.explore.Explorer;
import dev.loopspec.explore.ScheduleFailure;
import dev.loopspec.internal.conformance.output.Outputs;
import dev.loopspec.reference.ReferenceLoop;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Runs a test method through the explorer, with a new loop each time. */
final class EveryOrderExtension implements InvocationInterceptor, ParameterResolver {
  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == ReferenceLoop.class
        && parameter.getDeclaringExecutable().isAnnotationPresent(EveryOrder.class);
  }

  /** Only a placeholder, which each run replaces. */
  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return new ReferenceLoop();
  }

  @Override
  public void interceptTestMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context) {
    invocation.skip();
    Method method = call.getExecutable();
    String name = context.getRequiredTestClass().getName() + "." + method.getName();
    if (call.getArguments().stream().noneMatch(ReferenceLoop.class::isInstance)) {
      throw Findings.withoutStack("loopspec: " + name + " must take a ReferenceLoop");
    }
    method.setAccessible(true);
    EveryOrder settings = requireNonNull(method.getAnnotation(EveryOrder.class));
    Explorer explorer =
        Explorer.defaults()
            .pause(Duration.ofMillis(settings.pauseMs()))
            .schedules(settings.schedules())
            .seed(settings.seed());
    try {
      Exploration<Boolean> found =
          (settings.replay().isEmpty() ? explorer : explorer.replay(settings.replay()))
              .explore(
                  loop -> {
                    invoke(call, loop);
                    return () -> true;
                  });
      System.out.println("loopspec: " + name + ": " + found.summary());
    } catch (ScheduleFailure failure) {
      throw new AssertionError(
          failure.getMessage()
              + "\nAgain: @EveryOrder(replay = \""
              + failure.replay()
              + "\")\n"
              + new Outputs(Build.inUse(name).outputFolder(), narrowed -> "").page(name, failure),
          failure.getCause());
    }
  }

  private static void invoke(ReflectiveInvocationContext<Method> call, ReferenceLoop loop)
      throws IllegalAccessException {
    Object[] arguments =
        call.getArguments().stream()
            .map(one -> one instanceof ReferenceLoop ? loop : one)
            .toArray();
    try {
      call.getExecutable().invoke(call.getTarget().orElse(null), arguments);
    } catch (InvocationTargetException thrown) {
      throw new CompletionException(thrown.getCause());
    }
  }
}
