package dev.loopspec.explore;

import dev.loopspec.internal.reference.hooks.Lambdas;
import dev.loopspec.internal.reference.world.ClockReadings;
import dev.loopspec.internal.reference.world.DeferredDrain;
import dev.loopspec.internal.reference.world.World;
import dev.loopspec.rules.Phase;
import dev.loopspec.scenario.Kind;
import dev.loopspec.spi.LoopClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The simulated environment of the loop in one run of a program under test. Nothing really waits.
 * Anything that could go two ways is a choice, and the search tries each option in a separate run.
 */
final class RunWorld implements World, LoopClock, PollPhase.Loop {
  private final Choices choices;
  private final RunClock clock;
  private final RunLog log;
  private final TaskPool pool;
  private final PollPhase poll;
  private final boolean reduces;
  private final Thread thread = Thread.currentThread();
  private final DeferredDrain drain = new DeferredDrain();

  /**
   * For each future or I/O that the program has not completed yet, the line that began to wait for
   * it.
   */
  private final Map<Object, String> awaited = new LinkedHashMap<>();

  private final List<PollPhase.Completion> droppedCallbacks = new ArrayList<>();
  private Supplier<long[]> moments = () -> new long[] {FOR_EVER};
  private BooleanSupplier timersHoldLoop = () -> false;
  private boolean hasQueuedForLaterPhase;
  private boolean hasSetTimerInPoll;
  private boolean pollMayWait;
  private boolean isClosed;
  private boolean hasLoopEnded;
  private boolean isRunOver;
  private boolean hasUnrefd;

  /**
   * Prepares a run.
   *
   * @param reduces whether to skip the choices that make no difference to the program
   */
  RunWorld(Choices choices, RunClock clock, RunLog log, boolean reduces) {
    this.choices = choices;
    this.clock = clock;
    this.log = log;
    this.reduces = reduces;
    this.pool = new TaskPool(choices, clock, log, this::isLoopIdle);
    this.poll = new PollPhase(choices, clock, log, pool, this, reduces);
  }

  private boolean isLoopIdle() {
    return pollMayWait && poll.isEmpty() && !timersHoldLoop.getAsBoolean();
  }

  ScheduledExecutorService newExecutor() {
    return new RunExecutor(pool, clock, this::checkCaller);
  }

  /**
   * Refuses a call from another thread or from a later run. For a call from a later run it throws
   * an AssertionError, because the explorer notices an AssertionError even if a future swallows it.
   */
  private void checkCaller() {
    if (isRunOver) {
      throw new AssertionError(
          "This executor or clock belongs to an earlier run. Do not keep it in a static field or in an object that all runs share.");
    }
    if (Thread.currentThread() != thread) {
      IllegalStateException error =
          new IllegalStateException(
              "The thread \""
                  + Thread.currentThread().getName()
                  + "\", which the explorer does not control, has used one of the run's executors or clocks.");
      log.fail(error);
      throw error;
    }
  }

  @Override
  public void attach(Supplier<long[]> heldMoments, BooleanSupplier holdLoop) {
    moments = heldMoments;
    timersHoldLoop = holdLoop;
  }

  @Override
  public void attachThread(Consumer<Runnable> offTheLoop) {
    pool.offTheLoop = offTheLoop;
  }

  @Override
  public Runnable queued(Kind kind, Runnable callback) {
    hasQueuedForLaterPhase |= kind == Kind.IMMEDIATE || kind == Kind.PENDING || kind == Kind.CLOSE;
    return watched(kind, kind.noun(), log.origin(), callback);
  }

  private Runnable watched(Kind kind, String what, RunLog.Origin origin, Runnable callback) {
    return () -> {
      drain.callbackBegins();
      poll.beforeCallback();
      log.run(kind, what, origin, callback);
    };
  }

  /**
   * Starts a blocking call, which has two steps: the call itself on the pool, and later its
   * callback in the poll phase. A step that has no effect need not be tried in different orders. So
   * an empty callback, such as {@code result -> {}}, may be left out of the queue (see {@link
   * #unrefs}), and a call with no effect may be run at once.
   */
  @Override
  public void startWork(BlockingCall work) {
    Step.Chain chain = choices.chainForNewWork();
    Runnable callback =
        watched(
            Kind.IO,
            "callback of the blocking call",
            log.originOf(null, clock.earliest()),
            work::deliver);
    PollPhase.Completion completion = poll.newCompletion(callback, chain);
    if (reduces && !hasUnrefd && Lambdas.isInert(work.callback())) {
      droppedCallbacks.add(completion);
    } else {
      completion.queue(Kind.IO);
      if (reduces && Lambdas.isInert(work.call())) {
        work.run();
        return;
      }
    }
    completion.isDone = false;
    choices.continueWith(chain);
    pool.add(
        this,
        "blocking call",
        () -> {
          work.run();
          completion.isDone = true;
        });
  }

  /**
   * Called when the program unrefs a timer or an immediate. From then on even an empty callback
   * matters, because it keeps the loop alive, which gives the unref'd work a chance to run. So the
   * empty callbacks that {@link #startWork} left out are queued after all. If the blocking call of
   * such a callback has already finished, the search tries two cases: the callback has already run,
   * or it is still to come.
   */
  @Override
  public void unrefs() {
    hasUnrefd = true;
    for (PollPhase.Completion dropped : droppedCallbacks) {
      if (!dropped.isDone || choices.departs(() -> true)) {
        dropped.queue(Kind.SOCKET);
      }
    }
    droppedCallbacks.clear();
  }

  @Override
  public Runnable startIo(Runnable callback) {
    RunLog.Origin origin = log.origin();
    Object key = new Object();
    awaited.put(key, origin.place());
    return () -> {
      // Ignore a completion from another thread. The explorer does not control when it happens, so
      // the run could not be repeated.
      if (Thread.currentThread() == thread && awaited.remove(key) != null) {
        poll.newCompletion(
                watched(Kind.READY, "completion callback", origin, callback),
                choices.chainForNewWork())
            .queue(Kind.READY);
      }
    };
  }

  @Override
  public void post(Runnable task) {
    checkCaller();
    if (hasLoopEnded) {
      throw new RejectedExecutionException("The loop has ended.");
    }
    PollPhase.Completion completion =
        poll.newCompletion(
            watched(Kind.READY, "task for the loop", log.origin(), task),
            choices.chainForNewWork());
    completion.isPosted = true;
    completion.queue(Kind.READY);
  }

  @Override
  public boolean hasIo() {
    return !poll.isEmpty() || !pool.isEmpty() || !awaited.isEmpty();
  }

  @Override
  public void poll(long until, Consumer<Runnable> run) {
    if (until == FOR_EVER && poll.isEmpty() && pool.isEmpty()) {
      log.fail(
          new IllegalStateException(
              "The program was left waiting for a future or for I/O that no task or callback completes. It began to wait at "
                  + String.join(", ", awaited.values())
                  + "."));
      return;
    }
    hasSetTimerInPoll = false;
    pollMayWait = until != NO_WAIT;
    drain.mayResumeInPoll(this, run);
    poll.run(until, run);
  }

  @Override
  public boolean hasWorkForLaterPhases() {
    return hasQueuedForLaterPhase || hasSetTimerInPoll || drain.isPending() || isClosed;
  }

  @Override
  public boolean staysAlive() {
    return hasIo() || timersHoldLoop.getAsBoolean();
  }

  @Override
  public Time nextTimer() {
    return Time.of(moments.get()[0]);
  }

  /** Runs the tasks that are left when the loop has ended, such as those of an exit handler. */
  void finishTasks() {
    var unused = pool.remove(task -> task.owner == this);
    pool.runTheRest();
  }

  @Override
  public void enter(Phase phase) {
    log.enter(phase);
    clock.stepEnds();
    hasQueuedForLaterPhase &= phase != Phase.CHECK;
    if (phase == Phase.BEFORE_EXIT) {
      droppedCallbacks.clear();
    }
    hasLoopEnded |= phase == Phase.EXIT;
  }

  @Override
  public boolean may(Choice choice, boolean onNode24) {
    return drain.decided(choice, onNode24 != choices.departs(() -> true));
  }

  @Override
  public long now() {
    hasSetTimerInPoll = true;
    return ClockReadings.moment(clock.read().reading(), 0);
  }

  @Override
  public boolean isBefore(long moment, long other) {
    return poll.endedSilently()
        ? clock.isUsuallyBefore(Time.of(moment), Time.of(other))
        : clock.isBefore(Time.of(moment), Time.of(other));
  }

  @Override
  public LoopClock clock() {
    return this;
  }

  @Override
  public long nanoTime() {
    checkCaller();
    return clock.nanoTime();
  }

  @Override
  public void block(Duration time) {
    checkCaller();
    clock.block(time);
  }

  @Override
  public void close() {
    isClosed = true;
  }

  @Override
  public boolean isClosed() {
    return isClosed || log.failure() != null;
  }

  /** Called when the program and its clean-up have ended. */
  void endRun() {
    isRunOver = true;
  }
}
