package dev.loopspec.internal.harness.loop;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.CpuMeter;
import dev.loopspec.internal.harness.Errors;
import dev.loopspec.internal.harness.Observation;
import dev.loopspec.internal.harness.Playing;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.internal.harness.Watchdog;
import dev.loopspec.internal.spec.play.Player;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One run of a scenario (a test program) on a new instance of a Java loop. */
final class LoopRun implements Playing, Player.Listener {
  private static final int STACK_FRAMES = 12;

  /**
   * The CPU time that a loop uses between callbacks is measured only in scenarios with at most this
   * many callbacks, because each measurement costs a system call.
   */
  private static final int MOST_TO_MEASURE = 5;

  private final Loops loops;
  private final Scenario scenario;
  private final Conditions conditions;
  private final Outstanding outstanding;
  private final IdleCpu idleCpu;
  private final BackgroundIo io;
  private final CpuMeter cpu = new CpuMeter();
  private final CompletableFuture<Observation> result = new CompletableFuture<>();
  private final CompletableFuture<Void> runReturned = new CompletableFuture<>();
  private final Thread runner;

  private volatile @Nullable EventLoop loop;
  private volatile @Nullable Player player;
  private volatile Thread loopThread;

  /** The run of another loop that is using this run's thread at the moment, if any. */
  private volatile @Nullable LoopRun neighbour;

  private volatile boolean settling;
  private volatile boolean closedEarly;
  private boolean wasSilent;
  private boolean cancelledTimers;
  private int unknownRuns;

  private LoopRun(Loops loops, Scenario scenario, Conditions conditions) {
    this.loops = loops;
    this.scenario = scenario;
    this.conditions = conditions;
    this.outstanding = new Outstanding(scenario);
    this.idleCpu =
        new IdleCpu(loops.threads(), conditions.has(Variation.Simple.COUNTS_OTHER_THREADS));
    this.io = new BackgroundIo(loops, conditions, this::failsOffTheLoop);
    this.runner = loops.threads().newThread(this::run);
    this.loopThread = runner;
  }

  static LoopRun start(Loops loops, Scenario scenario, Conditions conditions) {
    if (conditions.has(Variation.Simple.COUNTS_OTHER_THREADS)) {
      // Hundreds of earlier loops may still be closing. Wait for them, so that their CPU time is
      // not counted against this loop.
      loops.threads().awaitClosed();
    }
    LoopRun run = new LoopRun(loops, scenario, conditions);
    run.runner.start();
    return run;
  }

  private void run() {
    try {
      io.startThreads();
      if (conditions.variation() instanceof Variation.AfterLoop after) {
        playNeighbour(after.earlier());
      }
      if (conditions.has(Variation.Simple.CLOSED_UNUSED)) {
        LoopThreads.isDoneWithin(Watchdog.SLICE, closeTwice(loops.create()));
      }
      EventLoop created = loops.create();
      loop = created;
      Player started = new Player(scenario, conditions.style(), created, this);
      player = started;
      started.play();
      io.awaitLateCompletions();
      if (conditions.variation() instanceof Variation.BeforeLoop before) {
        playNeighbour(before.later());
      }
      if (loops.endWhenIdle() && conditions.has(Variation.Simple.CLOSED_AFTER_THE_END)) {
        LoopThreads.isDoneWithin(Watchdog.SLICE, closeTwice(created));
      }
      if (loops.endWhenIdle() && !closedEarly) {
        finish(Trace.Ending.ENDED);
      }
    } catch (Throwable error) {
      fails(error);
    } finally {
      runReturned.complete(null);
    }
  }

  private void playNeighbour(Scenario other) {
    try (LoopRun run = new LoopRun(loops, other, Conditions.PLAIN)) {
      neighbour = run;
      run.run();
    }
    neighbour = null;
  }

  @Override
  public boolean awaitEnd(Duration time) throws InterruptedException {
    boolean isDone = LoopThreads.isDoneWithin(time, result);
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    return isDone;
  }

  @Override
  public long progress() {
    Player started = player;
    LoopRun other = neighbour;
    return (started == null ? 0 : started.eventCount()) + (other == null ? 0 : other.progress());
  }

  @Override
  public boolean isRunaway() {
    return overflow().isPresent();
  }

  @Override
  public double cpuShare() {
    return cpu.shareOf(loopThread);
  }

  @Override
  public Observation observe(Watchdog.Result why) {
    wasSilent = why == Watchdog.Result.SILENT;
    if (wasSilent && !result.isDone() && !settling && !closedEarly && neighbour == null) {
      return snapshot(
          Trace.Ending.STALLED,
          "The loop's thread was " + LoopThreads.whereStands(loopThread, STACK_FRAMES),
          Optional.empty());
    }
    finish(wasSilent && settling ? Trace.Ending.SETTLED : Trace.Ending.CUT);
    return result.join();
  }

  private Optional<Throwable> overflow() {
    return Optional.ofNullable(player).map(started -> started.overflow);
  }

  private void finish(Trace.Ending ending) {
    finish(ending, Optional.empty());
  }

  /**
   * Records how the run ended. A stack overflow takes precedence over any other ending, because it
   * is the cause of whatever follows it.
   */
  private void finish(Trace.Ending ending, Optional<Throwable> thrown) {
    if (!result.isDone()) {
      Optional<Throwable> error = overflow().or(() -> thrown);
      result.complete(
          snapshot(
              error.isPresent() ? Trace.Ending.FAILED : ending,
              error.map(LoopRun::describe).orElse(""),
              error));
      Optional.ofNullable(player).ifPresent(Player::stop);
    }
  }

  private Observation snapshot(Trace.Ending ending, String detail, Optional<Throwable> error) {
    Player started = player;
    return io.observe(
        new Trace(
            scenario,
            started == null ? List.of() : started.events(),
            ending,
            detail + io.whereThreadsStand(),
            idleCpu.lastWait()),
        error);
  }

  /**
   * Describes an error, with the stack trace of its root cause. The root cause is used because
   * loops often wrap the original error in another exception.
   */
  private static String describe(Throwable error) {
    List<Throwable> chain = Errors.chain(error);
    return Errors.text(error)
        + LoopThreads.frames(chain.get(chain.size() - 1).getStackTrace(), STACK_FRAMES);
  }

  @Override
  public void close() {
    finish(Trace.Ending.CUT);
    io.stop();
    CompletableFuture<Void> closing =
        closeAside(() -> Optional.ofNullable(loop).ifPresent(EventLoop::close));
    // Wait for the loop to close, in case it shares state with the next loop. Do not wait for a
    // loop that has hung.
    if (!wasSilent) {
      loops.threads().closes(closing);
      LoopThreads.isDoneWithin(Watchdog.SLICE, closing);
      LoopThreads.isDoneWithin(Watchdog.SLICE, runReturned);
    }
    runner.interrupt();
  }

  /**
   * Closes a loop on another thread, because closing may hang. If no thread can be started, the
   * loop is closed on the calling thread.
   */
  private CompletableFuture<Void> closeAside(Runnable close) {
    try {
      return CompletableFuture.runAsync(close, loops.threads().helpers);
    } catch (OutOfMemoryError noThread) {
      return CompletableFuture.runAsync(close, Runnable::run);
    }
  }

  @Override
  public boolean begins(int callback, int run) {
    if (callback == 0) {
      loopThread = Thread.currentThread();
    }
    idleCpu.callbackBegins();
    if (run >= scenario.callback(callback).runs().size() && ++unknownRuns == MOST_UNKNOWN_RUNS) {
      finish(Trace.Ending.CUT);
    }
    synchronized (outstanding) {
      outstanding.began(callback);
    }
    if (result.isDone()) {
      cancelTimers();
      return false;
    }
    // After close(), a loop may either run or drop its remaining callbacks, so a callback that
    // still runs on the loop's thread is ignored. A callback that runs on any other thread is a
    // fault, so it is recorded.
    return !closedEarly || !Thread.currentThread().equals(loopThread);
  }

  /**
   * Cancels the timers once the run is over, so that the loop can end even if its {@code close}
   * method does nothing. This is done only for a run that has a time limit.
   */
  private void cancelTimers() {
    if (!cancelledTimers
        && !conditions.limit().isZero()
        && loops.declared().contains(Capability.CANCEL_TIMER)) {
      cancelledTimers = true;
      requireNonNull(player).cancelTimers();
    }
  }

  @Override
  public void reaches(int index, Step step) {
    synchronized (outstanding) {
      outstanding.did(step);
    }
  }

  @Override
  public void ends(int callback) {
    if (conditions.variation() instanceof Variation.ClosedDuring during
        && scenario.kind(callback) == during.kind()
        && !closedEarly) {
      // Wait only briefly, because close() may itself be waiting for this callback to return.
      LoopThreads.isDoneWithin(Watchdog.SLICE.dividedBy(2), closeEarly());
    }
    if (callback == 0 && conditions.has(Variation.Simple.CLOSED_WHILE_ASLEEP)) {
      io.onceAsleep(
          () -> {
            var unused = closeEarly();
          });
    }
    if (scenario.size() <= MOST_TO_MEASURE) {
      idleCpu.callbackEnds();
    }
    io.callbackEnds();
    if (!loops.endWhenIdle() && !closedEarly) {
      settleIfNothingIsOwed();
    }
    if (conditions.has(Variation.Simple.LEAVES_INTERRUPT_FLAG)) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Closes the loop in the middle of its scenario, and ends the run once the loop has had time to
   * react.
   */
  private CompletableFuture<?> closeEarly() {
    closedEarly = true;
    CompletableFuture<?> closing = closeTwice(requireNonNull(loop));
    io.soon(
        () -> {
          LoopThreads.isDoneWithin(Watchdog.SLICE, CompletableFuture.allOf(closing, runReturned));
          finish(Trace.Ending.CUT);
        });
    return closing;
  }

  private CompletableFuture<?> closeTwice(EventLoop target) {
    return closeAside(target::close)
        .thenCompose(closed -> closeAside(target::close))
        .whenComplete((done, error) -> Optional.ofNullable(error).ifPresent(this::failsOffTheLoop));
  }

  /**
   * For a loop that does not end by itself, ends the run once no work is outstanding. The run first
   * goes on until every cancelled timer would have been due, to catch a loop that fires such a
   * timer anyway.
   */
  private void settleIfNothingIsOwed() {
    synchronized (outstanding) {
      if (settling || !outstanding.isEmpty()) {
        return;
      }
      settling = true;
    }
    Runnable settle = () -> finish(Trace.Ending.SETTLED);
    if (loops.declared().contains(Capability.TIMEOUT)) {
      requireNonNull(loop)
          .setTimeout(settle, outstanding.afterCancelledTimers(!conditions.limit().isZero()));
    } else {
      io.soon(settle);
    }
  }

  @Override
  public void fails(Throwable error) {
    if (Errors.isOutOfMemory(error)) {
      // The heap may be too full to build a description of the error.
      result.completeExceptionally(error);
    } else {
      finish(Trace.Ending.FAILED, Optional.of(error));
    }
  }

  /**
   * Reports an error that the loop threw on another thread. An error from one of the scenario's own
   * callbacks is ignored, because the trace already shows it.
   */
  private void failsOffTheLoop(Throwable error) {
    if (!Player.isThrownOnPurpose(error)) {
      fails(error);
    }
  }

  @Override
  public void startBackgroundIo(Kind kind, int callback, Runnable body) {
    io.start(requireNonNull(loop), body);
  }
}
