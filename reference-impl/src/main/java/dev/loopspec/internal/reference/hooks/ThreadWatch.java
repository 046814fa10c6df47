package dev.loopspec.internal.reference.hooks;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.reference.world.Callers;
import java.io.PrintStream;
import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.ObjIntConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Watches the current thread during one run of a program under test, until it is closed. It fails
 * the run if the program hands work to another thread, blocks to wait for one, or fails an
 * assertion. It learns of these from the hooks that {@link JdkHooks} adds to JDK methods.
 */
public final class ThreadWatch
    implements Thread.UncaughtExceptionHandler, ObjIntConsumer<@Nullable Object>, AutoCloseable {
  /** Receives what is noticed during the run of the program. */
  public interface Listener {
    /** Marks the run as failed, even if the program catches the error and goes on. */
    void fail(Throwable error);

    /**
     * Called when the program attaches a stage to an incomplete CompletableFuture. The stage may be
     * submitted to an executor later.
     */
    void stageAttached(Object stage);

    /** The source line to report for a task, or for the current call if the task is null. */
    String placeOf(@Nullable Object task);
  }

  /** Unwinds the program once its run has failed. */
  private static final class RunStopped extends Error {
    RunStopped(Throwable reason) {
      super(reason.getMessage(), reason, false, false);
    }
  }

  private static final JdkHooks.Event[] EVENTS = JdkHooks.Event.values();
  private static final String FAILED_ASSUMPTION = "org.opentest4j.TestAbortedException";

  /**
   * The code that may wake or wait for other threads without failing the run. Locks, class loaders
   * and loggers are shared with other threads, but cause no race in the test.
   */
  private static final Pattern SHARED_SERVICES =
      Pattern.compile(
          "java\\.util\\.concurrent\\.(locks\\.(Reentrant|Stamped).*|ConcurrentHashMap\\$TreeBin)|java\\.lang\\.ClassLoader"
              + "|(java\\.util\\.logging|org\\.slf4j|ch\\.qos\\.logback|org\\.apache\\.logging)\\..*");

  private final Thread thread = Thread.currentThread();
  private final Thread.UncaughtExceptionHandler previous = thread.getUncaughtExceptionHandler();
  private final Listener listener;
  private boolean isInHook;

  /**
   * Starts to watch the current thread.
   *
   * @throws IllegalStateException if this JVM does not allow the hooks
   */
  public ThreadWatch(Listener listener) {
    JdkHooks.install();
    this.listener = listener;
    thread.setUncaughtExceptionHandler(this);
  }

  @Override
  public void accept(@Nullable Object subject, int event) {
    if (isInHook) {
      return;
    }
    isInHook = true;
    try {
      switch (EVENTS[event]) {
        case HANDS_OVER ->
            escape(subject, EscapeException::ofHandover).ifPresent(ThreadWatch::stop);
        case WAITS -> escape(null, EscapeException::ofWait).ifPresent(ThreadWatch::stop);
        // Fail the run but do not throw. If we threw here, the other thread would never be woken.
        case WAKES -> {
          if (subject != null && subject != thread) {
            var unused = escape(null, EscapeException::ofHandover);
          }
        }
        case CREATES_THROWABLE -> created((Throwable) requireNonNull(subject));
        case ATTACHES_STAGE -> listener.stageAttached(requireNonNull(subject));
      }
    } finally {
      isInHook = false;
    }
  }

  /**
   * Fails the run because the program has used another thread, and returns the error. If the call
   * comes from shared infrastructure, such as a logger or a class loader, it only returns empty.
   */
  private Optional<EscapeException> escape(
      @Nullable Object task, BiFunction<List<StackFrame>, String, EscapeException> describe) {
    List<StackFrame> frames = Callers.frames();
    if (frames.stream().anyMatch(ThreadWatch::isHousekeeping)) {
      return Optional.empty();
    }
    EscapeException escape = describe.apply(frames, listener.placeOf(task));
    listener.fail(escape);
    return Optional.of(escape);
  }

  private static void stop(EscapeException reason) {
    throw new RunStopped(reason);
  }

  private void created(Throwable error) {
    if (error instanceof AssertionError || error.getClass().getName().equals(FAILED_ASSUMPTION)) {
      if (Callers.frames().stream()
          .noneMatch(frame -> isHousekeeping(frame) || CatchBlocks.expect(frame, error))) {
        listener.fail(error);
      }
    }
  }

  private static boolean isHousekeeping(StackFrame frame) {
    return frame.getMethodName().equals("<clinit>")
        || PrintStream.class.isAssignableFrom(frame.getDeclaringClass())
        || SHARED_SERVICES.matcher(frame.getClassName()).matches();
  }

  /** Reactor and RxJava send an error here if no subscriber handles it. */
  @Override
  public void uncaughtException(Thread source, Throwable error) {
    listener.fail(error);
  }

  @Override
  public void close() {
    if (thread.getUncaughtExceptionHandler() != this) {
      listener.fail(
          new IllegalStateException(
              "The program has replaced its thread's UncaughtExceptionHandler. The explorer watches the thread through that handler, so leave it in place."));
    }
    thread.setUncaughtExceptionHandler(previous);
  }
}
