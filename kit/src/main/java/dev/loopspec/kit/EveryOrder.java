package dev.loopspec.kit;

import dev.loopspec.api.PublicApi;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Makes a method a test that is run under every order of its tasks and callbacks.
 *
 * <p>The method, and the class's {@code @BeforeEach} and {@code @AfterEach} methods, can take an
 * {@code Executor}, an {@code ExecutorService}, a {@code ScheduledExecutorService}, a {@code Clock}
 * and a {@link dev.loopspec.reference.ReferenceLoop}. Tasks start only after the method has
 * returned, so assert in a task, in {@code loop.onExit} or in {@code @AfterEach}. Each schedule
 * gets a new instance of the test class.
 */
@PublicApi
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Test
@ExtendWith(EveryOrderExtension.class)
public @interface EveryOrder {
  /**
   * The most milliseconds by which a pause of the thread can delay a timer or a reading of the
   * clock.
   */
  int pauseMs() default 5;

  /**
   * The most schedules that are run systematically. If the test has more, a random sample of up to
   * a fifth as many is run too.
   */
  int schedules() default 100_000;

  /** The real time after which no further schedule is started. */
  int timeLimitSeconds() default 20;

  /** Whether the test fails if the search could only sample the schedules. */
  boolean requireExhaustive() default false;

  /** The seed for sampling. */
  long seed() default 1;

  /**
   * A replay text from a failure. The test then runs only that schedule, once, which suits a
   * debugger.
   */
  String replay() default "";
}
