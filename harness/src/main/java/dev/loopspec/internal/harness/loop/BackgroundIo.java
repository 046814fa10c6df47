package dev.loopspec.internal.harness.loop;

import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.Observation;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.internal.harness.Watchdog;
import dev.loopspec.internal.spec.play.NullResultException;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.LoopClock;
import java.time.Duration;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/**
 * Simulates background I/O for one run of a test program. The run's {@link Variation} decides when,
 * and on which thread, the I/O completes.
 */
final class BackgroundIo {
  /**
   * How long simulated I/O takes. Most loops go to sleep within this time, so the completion has to
   * wake them.
   */
  private static final Duration IO_TIME = Duration.ofMillis(1);

  private static final Duration SURELY_ASLEEP = Duration.ofMillis(30);

  private final Loops loops;
  private final Conditions conditions;
  private final Optional<Completers> completers;
  private final Consumer<Throwable> onError;
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private final Queue<CompletableFuture<Void>> late = new ConcurrentLinkedQueue<>();

  BackgroundIo(Loops loops, Conditions conditions, Consumer<Throwable> onError) {
    this.loops = loops;
    this.onError = onError;
    this.conditions = conditions;
    this.completers =
        conditions.variation() instanceof Variation.CompletedByThreads setUp
            ? Optional.of(new Completers(setUp))
            : Optional.empty();
  }

  void startThreads() {
    completers.ifPresent(threads -> threads.start(onError));
    if (conditions.has(Variation.Simple.BESIDE_A_SLEEPING_LOOP)) {
      soon(() -> runOnAnotherLoop(this::waitUntilStopped));
      LoopClock.SYSTEM.block(SURELY_ASLEEP);
    }
  }

  void start(EventLoop loop, Runnable body) {
    if (completers.isPresent()) {
      completers.get().startIo(loop, body);
    } else if (conditions.has(Variation.Simple.COMPLETES_ON_ANOTHER_LOOP)) {
      Runnable completion = startIo(loop, body);
      onceAsleep(() -> runOnAnotherLoop(other -> completion.run()));
    } else if (conditions.has(Variation.Simple.BESIDE_A_SLEEPING_LOOP)) {
      onceAsleep(startIo(loop, body));
    } else if (conditions.has(Variation.Simple.COMPLETES_LATE)) {
      completeLate(startIo(loop, body));
    } else if (conditions.has(Variation.Simple.AWAITS_COMPLETION)) {
      CompletableFuture.anyOf(
              CompletableFuture.runAsync(guarded(startIo(loop, body)), loops.threads().helpers),
              stopped)
          .join();
    } else if (loops.declared().contains(Capability.BACKGROUND_IO)) {
      loop.startBackgroundIo(body);
    } else {
      soon(startIo(loop, body));
    }
  }

  private static Runnable startIo(EventLoop loop, Runnable body) {
    return NullResultException.returned("startIo", loop.startIo(body));
  }

  private void completeLate(Runnable completion) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    late.add(done);
    onceAsleep(
        () -> {
          guarded(completion).run();
          done.complete(null);
        });
  }

  /**
   * Under the variation {@code COMPLETES_LATE}, waits for the I/O that was still unfinished when
   * the loop ended.
   */
  void awaitLateCompletions() {
    late.forEach(done -> LoopThreads.isDoneWithin(Watchdog.SLICE, done));
  }

  void callbackEnds() {
    completers.ifPresent(Completers::callbackEnds);
  }

  /** Runs a task on another thread, a moment from now. */
  void soon(Runnable task) {
    after(IO_TIME, task);
  }

  /** Runs a task on another thread, when a loop with nothing to do has surely gone to sleep. */
  void onceAsleep(Runnable task) {
    after(SURELY_ASLEEP, task);
  }

  private void after(Duration delay, Runnable task) {
    LoopThreads.after(delay, guarded(() -> loops.threads().helpers.execute(guarded(task))));
  }

  private Runnable guarded(Runnable task) {
    return () -> {
      try {
        task.run();
      } catch (Throwable error) {
        onError.accept(error);
      }
    };
  }

  private void runOnAnotherLoop(Consumer<EventLoop> main) {
    EventLoop other = loops.create();
    var unused = stopped.thenRunAsync(other::close, loops.threads().helpers);
    other.run(() -> main.accept(other));
  }

  private void waitUntilStopped(EventLoop other) {
    var unused = stopped.thenRunAsync(other.startIo(() -> {}), loops.threads().helpers);
  }

  /**
   * The state and stack of each thread that completes I/O, for a failure message. The text is empty
   * if the run has no {@link Completers}.
   */
  String whereThreadsStand() {
    return completers.map(Completers::whereTheyStand).orElse("");
  }

  Observation observe(Trace trace, Optional<Throwable> error) {
    return new Observation(
        trace,
        error,
        completers.map(Completers::oversleeps).orElse(0),
        completers.map(Completers::wasHeldUp).orElse(false));
  }

  void stop() {
    stopped.complete(null);
    completers.ifPresent(Completers::stop);
  }
}
