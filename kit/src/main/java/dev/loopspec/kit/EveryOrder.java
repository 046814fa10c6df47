package dev.loopspec.kit;

import dev.loopspec.api.PublicApi;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks a test method that is run many times, once for every possible order of its tasks and
 * callbacks. The choices that decide one such run are called a "schedule".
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
   * The longest simulated pause of the thread, in milliseconds. A pause, like one for garbage
   * collection, can delay a timer or a reading of the clock by up to this much.
   */
  int pauseMs() default 5;

  /**
   * The maximum number of schedules that are run systematically. If the test has more schedules, a
   * random sample of them is run too. The sample's size is at most a fifth of this number.
   */
  int schedules() default 100_000;

  /** The time limit of the search, in seconds of real time. No schedule starts after the limit. */
  int timeLimitSeconds() default 20;

  /** Whether the test fails if the search could not run every schedule. */
  boolean requireExhaustive() default false;

  /** The seed for the random sample of schedules. */
  long seed() default 1;

  /**
   * The replay text that a failure has printed, which identifies the failing schedule. If it is
   * set, the test runs only that schedule, once, so that you can step through it in a debugger.
   */
  String replay() default "";
}
