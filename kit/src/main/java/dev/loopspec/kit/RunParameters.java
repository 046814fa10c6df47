package dev.loopspec.kit;

import dev.loopspec.explore.Explorer;
import dev.loopspec.reference.ReferenceLoop;
import java.lang.reflect.Parameter;
import java.time.Clock;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;

/**
 * The loop, the clock and the executors that are passed to the methods of an {@link EveryOrder}
 * test during one run of the test.
 */
final class RunParameters {
  private static final Set<Class<?>> EXECUTORS =
      Set.of(Executor.class, ExecutorService.class, ScheduledExecutorService.class);
  private static final Set<Class<?>> CLOCKS = Set.of(Clock.class, InstantSource.class);

  private final ReferenceLoop loop;
  private final Map<Long, Executor> executors = new HashMap<>();

  RunParameters(ReferenceLoop loop) {
    this.loop = loop;
  }

  /**
   * Whether this class supplies the value of the parameter. An executor or clock parameter with an
   * annotation, such as {@code @Mock}, is left to the JUnit extension that handles the annotation.
   */
  static boolean supplies(Parameter parameter) {
    Class<?> type = parameter.getType();
    return type == ReferenceLoop.class
        || ((EXECUTORS.contains(type) || CLOCKS.contains(type))
            && parameter.getAnnotations().length == 0);
  }

  /**
   * The value for a parameter. Executors are matched by position: the first executor parameter of
   * every method gets the same executor, and likewise the second.
   */
  Object valueOf(Parameter parameter) {
    if (!EXECUTORS.contains(parameter.getType())) {
      return parameter.getType() == ReferenceLoop.class ? loop : Explorer.clock(loop);
    }
    long rank =
        Arrays.stream(parameter.getDeclaringExecutable().getParameters())
            .takeWhile(other -> !other.equals(parameter))
            .filter(other -> EXECUTORS.contains(other.getType()))
            .count();
    return executors.computeIfAbsent(rank, any -> Explorer.newExecutor(loop));
  }
}
