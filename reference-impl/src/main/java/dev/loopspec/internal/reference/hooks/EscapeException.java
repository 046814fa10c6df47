package dev.loopspec.internal.reference.hooks;

import dev.loopspec.internal.reference.world.Callers;
import java.lang.StackWalker.StackFrame;
import java.util.List;

/**
 * Reports that the program under test has handed work to another thread, or has blocked to wait for
 * one. The explorer, which tries every order of a program's tasks on one thread, cannot control
 * either.
 */
public final class EscapeException extends IllegalStateException {
  /**
   * Advice for the user. It applies if the "class.method" of some stack frame matches the regular
   * expression {@code frames}.
   */
  private record Advice(String frames, String text) {}

  private static final String TAKE_AN_EXECUTOR =
      "Let the code take an Executor, an ExecutorService or a ScheduledExecutorService, and give it the explorer's.";
  private static final List<Advice> ADVICE =
      List.of(
          new Advice(
              "reactor\\..*",
              "Give the operator Schedulers.fromExecutorService(pool), where pool is the explorer's ScheduledExecutorService."),
          new Advice(
              "io\\.reactivex\\..*",
              "Give the operator Schedulers.from(pool), where pool is the explorer's ScheduledExecutorService."),
          new Advice(
              "com\\.github\\.benmanes\\.caffeine\\..*",
              "Build the cache with Caffeine's executor(pool), where pool is the explorer's Executor."),
          new Advice(
              "dev\\.failsafe\\.internal\\.TimeoutExecutor\\..*",
              "Failsafe's Timeout policy always uses a timer thread of its own. Schedule the timeout on the explorer's ScheduledExecutorService instead."),
          new Advice(
              "dev\\.failsafe\\..*",
              "Use Failsafe's with(pool), where pool is the explorer's ScheduledExecutorService."),
          new Advice(
              ".*\\.CompletableFuture(\\.orTimeout|\\.completeOnTimeout|\\$DelayedExecutor\\..*)",
              "This timer is the JDK's own. Schedule the timeout or the delay on the explorer's ScheduledExecutorService instead."),
          new Advice(
              "java\\.util\\.stream\\..*Task\\..*",
              "A parallel stream runs on the common pool. Use a sequential stream."),
          new Advice(
              ".*\\.CompletableFuture\\..*",
              "Pass the explorer's Executor as the last argument of each ...Async method."));

  private EscapeException(String message) {
    super(message);
  }

  static EscapeException ofHandover(List<StackFrame> frames, String place) {
    List<String> methods =
        calledByTheUser(frames).stream()
            .map(frame -> frame.getClassName() + "." + frame.getMethodName())
            .toList();
    String advice =
        ADVICE.stream()
            .filter(one -> methods.stream().anyMatch(method -> method.matches(one.frames)))
            .map(Advice::text)
            .findFirst()
            .orElse(TAKE_AN_EXECUTOR);
    return new EscapeException(
        call(frames, place)
            + " hands work to a thread that the explorer does not control, so the races of that work cannot be explored. "
            + advice);
  }

  static EscapeException ofWait(List<StackFrame> frames, String place) {
    return new EscapeException(
        call(frames, place)
            + " waits for work that has not completed yet. Tasks and callbacks run one at a time, so nothing can complete it during the wait. Continue in a callback such as thenAccept, and put final assertions in loop.onExit or @AfterEach.");
  }

  /**
   * The stack frames from the innermost one up to the first frame of the user's code, which is left
   * out. If the user's code is not on the stack, returns all the frames.
   */
  private static List<StackFrame> calledByTheUser(List<StackFrame> frames) {
    return frames.stream().takeWhile(frame -> !Callers.isUsers(frame)).toList();
  }

  /** Describes the offending call, for example as "CompletableFuture.join at Shop.java:12". */
  private static String call(List<StackFrame> frames, String place) {
    List<StackFrame> inner = calledByTheUser(frames);
    if (inner.size() == frames.size()) {
      return place.isEmpty() ? "The program" : "The task (" + place + ")";
    }
    StackFrame called = inner.get(inner.size() - 1);
    return called.getDeclaringClass().getNestHost().getSimpleName()
        + "."
        + called.getMethodName()
        + " at "
        + place;
  }
}
