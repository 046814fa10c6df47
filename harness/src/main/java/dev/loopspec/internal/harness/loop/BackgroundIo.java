package dev.loopspec.internal.harness.loop;

import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.Observation;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.internal.spec.play.NullResultException;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.LoopClock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Completes the background I/O of one run, in the way that the run's variation asks for. */
final class BackgroundIo {
  /** Long enough for a loop to have gone to sleep, so that the completion has to wake it. */
  private static final Duration IO_TIME = Duration.ofMillis(1);

  private static final Duration SURELY_ASLEEP = Duration.ofMillis(30);

  private final Loops loops;
  private final boolean completesOnAnotherLoop;
  private final Optional<Completers> completers;
  private final Consumer<Throwable> onError;
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();

  BackgroundIo(Loops loops, Conditions conditions, Consumer<Throwable> onError) {
    this.loops = loops;
    this.onError = onError;
    this.completesOnAnotherLoop = conditions.has(Variation.Simple.COMPLETES_ON_ANOTHER_LOOP);
    this.completers =
        conditions.variation() instanceof Variation.CompletedByThreads setUp
            ? Optional.of(new Completers(setUp))
            : Optional.empty();
  }

  void startThreads() {
    completers.ifPresent(threads -> threads.start(onError));
  }

  void start(EventLoop loop, Runnable body) {
    if (completers.isPresent()) {
      completers.get().startIo(loop, body);
    } else if (completesOnAnotherLoop) {
      Runnable completion = NullResultException.returned("startIo", loop.startIo(body));
      soon(() -> runOnAnotherLoop(completion));
    } else if (loops.declared().contains(Capability.BACKGROUND_IO)) {
      loop.startBackgroundIo(body);
    } else {
      soon(NullResultException.returned("startIo", loop.startIo(body)));
    }
  }

  void callbackEnds() {
    completers.ifPresent(Completers::callbackEnds);
  }

  /** Runs a task on another thread, a moment from now. */
  void soon(Runnable task) {
    LoopThreads.after(IO_TIME, guarded(() -> loops.threads().helpers.execute(guarded(task))));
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

  private void runOnAnotherLoop(Runnable task) {
    LoopClock.SYSTEM.block(SURELY_ASLEEP);
    EventLoop other = loops.create();
    var unused = stopped.thenRunAsync(other::close, loops.threads().helpers);
    other.run(task);
  }

  /**
   * Where each completing thread stands, with a line end before each; nothing if there are none.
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
