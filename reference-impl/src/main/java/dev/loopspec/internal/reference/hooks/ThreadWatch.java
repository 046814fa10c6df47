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

/** Receives the reports of {@link JdkHooks} about the current thread, until it is closed. */
public final class ThreadWatch
    implements Thread.UncaughtExceptionHandler, ObjIntConsumer<@Nullable Object>, AutoCloseable {
  /** The run that is watched. */
  public interface Listener {
    /** The run has failed, even if the program goes on. */
    void fail(Throwable error);

    /** A stage of a future is attached here, and will be submitted to its executor later. */
    void stageAttached(Object stage);

    /** The line that is responsible for a task, or for the present call. */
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
   * Starts to watch.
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
   * Fails the run and returns the reason. It does neither if the call was made by shared
   * infrastructure and not by the program.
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
