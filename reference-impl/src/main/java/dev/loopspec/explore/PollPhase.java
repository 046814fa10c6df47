package dev.loopspec.explore;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.reference.world.PollQueue;
import dev.loopspec.internal.reference.world.World;
import dev.loopspec.scenario.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides which tasks and I/O callbacks run in each poll phase of a simulated run. Each such task
 * or callback is a "step". Wherever several steps could come next, that is a choice, and the search
 * tries each option in a separate run.
 *
 * <p>When to end a poll phase is a choice too, but it mostly makes no difference to the program.
 * This class offers that choice only where it can change the order of the program's own code.
 */
final class PollPhase {
  /**
   * After this many iterations of the loop with no time passing, we assume that the program is
   * busy-waiting for a deadline, and advance the clock.
   */
  private static final int TURNS_OF_A_SPIN = 100_000;

  private static final int TURNS_OF_A_FURTHER_SPIN = 200;

  /** A callback that is waiting to run in a poll phase. */
  final class Completion {
    private final Runnable callback;

    private final Step step;

    /**
     * Whether the callback can run. For the callback of a blocking call, this is false until the
     * call has run.
     */
    boolean isDone = true;

    /** Whether the callback was submitted to the loop's executor, whose tasks must run in order. */
    boolean isPosted;

    private PollQueue.@Nullable Entry<Completion> entry;

    private Completion(Runnable callback, Step.Chain chain) {
      this.callback = callback;

      this.step = choices.stepIn(chain, false, this::run);
    }

    void queue(Kind kind) {
      entry = io.add(kind, this);
    }

    private void run() {
      hasRunCallback = true;
      io.take(requireNonNull(entry));
      runCallback.accept(callback);
    }
  }

  /** What the poll phase needs to know about the rest of the loop. */
  interface Loop {
    /**
     * Whether the program has queued work or set a timer that a later phase of this iteration of
     * the loop could run.
     */
    boolean hasWorkForLaterPhases();

    /** Whether anything would keep the loop alive after this poll phase. */
    boolean staysAlive();

    /** The deadline of the next timer, or {@link Time#NEVER}. */
    Time nextTimer();
  }

  /** The option to run no task or I/O callback now, and let the loop go on with its own work. */
  private static final Step LOOP_GOES_ON =
      new Step(Long.MAX_VALUE, new Step.Chain(), false, () -> {});

  private final Choices choices;
  private final RunClock clock;
  private final RunLog log;
  private final TaskPool pool;
  private final Loop loop;
  private final boolean reduces;
  private final PollQueue<Completion> io = new PollQueue<>();
  private Consumer<Runnable> runCallback = Runnable::run;
  private int turnsWithNoTimePassing;
  private boolean tasksHadTheirChance;
  private boolean hasRunCallback;
  private boolean endedSilently;

  PollPhase(
      Choices choices, RunClock clock, RunLog log, TaskPool pool, Loop loop, boolean reduces) {
    this.choices = choices;
    this.clock = clock;
    this.log = log;
    this.pool = pool;
    this.loop = loop;
    this.reduces = reduces;
  }

  Completion newCompletion(Runnable callback, Step.Chain chain) {
    return new Completion(callback, chain);
  }

  boolean isEmpty() {
    return io.size() == 0;
  }

  /**
   * Whether {@link #reducedStep} ended the last poll phase without offering a choice. If so, the
   * next poll phase will offer the order in which a timer fires before the remaining I/O. The
   * timers phase in between must not offer that order too, or the search would try it twice.
   */
  boolean endedSilently() {
    return endedSilently;
  }

  /** Runs one poll phase, which may wait until the given moment. */
  void run(long until, Consumer<Runnable> run) {
    runCallback = run;
    endedSilently = false;
    hasRunCallback = false;
    io.beginPoll();
    skipTimeIfSpinning();
    Time deadline = until == World.NO_WAIT ? null : Time.of(until);
    boolean timerIsAhead =
        deadline != null && !clock.allows(List.of(deadline.noLaterThan(clock.earliest())));
    int clockUses = clock.uses();
    Step step = deadline == null || io.hasReady() ? firstStep() : awaitStep(deadline);
    while (!step.equals(LOOP_GOES_ON) && log.failure() == null) {
      tasksHadTheirChance = true;
      choices.perform(step);
      if (deadline == null) {
        step = laterStep(io.mustGoOn());
      } else if (isStillWaiting(deadline)) {
        skipTimeIfSpinning();
        step = awaitStep(deadline);
      } else {
        step = reducedStep(deadline.equals(Time.NEVER), timerIsAhead && clock.uses() == clockUses);
      }
    }
    tasksHadTheirChance = !endedSilently;
    io.endPoll();
  }

  /**
   * Whether the loop is still waiting after a step. A task stands for work on another thread, so it
   * does not end the loop's wait unless it completes I/O.
   */
  private boolean isStillWaiting(Time deadline) {
    boolean canEnd = !deadline.equals(Time.NEVER) || !pool.isEmpty() || !isEmpty();
    return !hasRunCallback
        && !io.hasReady()
        && canEnd
        && loop.staysAlive()
        && clock.valueOf(clock.earliest()) < clock.valueOf(deadline);
  }

  /**
   * Chooses the step that ends a wait. By default, scheduled tasks and the next timer run in the
   * order of their deadlines.
   */
  private Step awaitStep(Time deadline) {
    clock.beginWait(deadline);
    List<Step> steps = dueSteps();
    int due = steps.size();
    long nowMs = clock.valueOf(clock.earliest());
    long untilMs = Math.max(nowMs, clock.valueOf(deadline));
    pool.addScheduled(nowMs, untilMs, steps);
    if (!deadline.equals(Time.NEVER)) {
      steps.add(LOOP_GOES_ON);
    }
    pool.addScheduled(untilMs, Long.MAX_VALUE, steps);
    Step step = choices.pick(steps);
    turnsWithNoTimePassing = steps.indexOf(step) < due ? turnsWithNoTimePassing : 0;
    if (step.equals(LOOP_GOES_ON)) {
      clock.sleep();
    } else {
      clock.wake();
    }
    return step;
  }

  /**
   * Chooses the first step of a poll phase that does not wait. By default the oldest work goes
   * first.
   */
  private Step firstStep() {
    List<Step> steps = dueSteps();
    if (!io.mustGoOn()) {
      steps.add(LOOP_GOES_ON);
    }
    pool.addNotYetDue(steps);
    return choices.pick(steps);
  }

  /**
   * Like {@link #laterStep}, but skips a choice that makes no difference. If nothing can run
   * between this poll phase and the next, the program cannot tell in which of the two a callback
   * runs. So the search need not try both staying in this phase and ending it. This method does
   * whichever of the two keeps more orders possible.
   *
   * @param timerCanWait whether the next timer was not yet due when this poll phase began, and
   *     nothing has used the clock since
   */
  private Step reducedStep(boolean hasNoTimer, boolean timerCanWait) {
    if (!reduces || loop.hasWorkForLaterPhases()) {
      return laterStep(io.mustGoOn());
    }
    if (io.hasReady()) {
      // Staying in this poll phase keeps more orders possible. The next poll phase would have to
      // run the ready I/O, while this phase may either run it or leave it.
      boolean staysInThisPoll =
          hasNoTimer && io.candidates().size() == io.size() && pool.nextDeadline().isEmpty();
      return laterStep(io.mustGoOn() || staysInThisPoll);
    }
    // Ending this poll phase keeps more orders possible. The next poll phase can wait, and it can
    // also complete the requests that were made during this phase.
    endedSilently = hasNoTimer || (timerCanWait && loop.staysAlive());
    return endedSilently ? LOOP_GOES_ON : laterStep(false);
  }

  /**
   * Chooses a step after the first one of a poll phase. The default option is to end the phase, so
   * that an endless chain of tasks cannot starve the loop.
   */
  private Step laterStep(boolean mustRunOne) {
    List<Step> steps = dueSteps();
    if (!mustRunOne) {
      steps.add(0, LOOP_GOES_ON);
    }
    pool.addNotYetDue(steps);
    return choices.pick(steps);
  }

  private List<Step> dueSteps() {
    List<Step> steps = new ArrayList<>();
    boolean hasPosted = false;
    for (PollQueue.Entry<Completion> entry : io.candidates()) {
      if (entry.payload.isDone && !(hasPosted && entry.payload.isPosted)) {
        steps.add(entry.payload.step);
      }
      hasPosted |= entry.payload.isPosted;
    }
    pool.addDue(steps);
    steps.sort(Comparator.comparingLong(Step::number));
    return steps;
  }

  /**
   * Offers the choice of running waiting tasks just before a callback. This is skipped if a poll
   * phase has already offered those tasks since the previous callback.
   */
  void beforeCallback() {
    boolean wasOffered = reduces && tasksHadTheirChance;
    tasksHadTheirChance = false;
    while (!wasOffered && !pool.isEmpty() && log.failure() == null) {
      List<Step> steps = new ArrayList<>(List.of(LOOP_GOES_ON));
      pool.addAll(steps);
      Step step = choices.pick(steps);
      if (step.equals(LOOP_GOES_ON)) {
        return;
      }
      choices.perform(step);
    }
  }

  /**
   * Advances the clock if the program seems to be busy-waiting. An iteration of the loop takes no
   * simulated time, so such a program would otherwise never reach its deadline.
   */
  private void skipTimeIfSpinning() {
    if (++turnsWithNoTimePassing <= TURNS_OF_A_SPIN) {
      return;
    }
    turnsWithNoTimePassing -= TURNS_OF_A_FURTHER_SPIN;
    long nextMs =
        Math.min(
            clock.valueOf(loop.nextTimer()), clock.valueOf(pool.nextDeadline().orElse(Time.NEVER)));
    if (nextMs < clock.valueOf(Time.NEVER)) {
      clock.skip(Math.max(0, nextMs - clock.valueOf(clock.earliest())));
      log.note(
          "the program seems to spin for ever, so the clock jumps to the next deadline",
          RunLog.Origin.NONE);
    }
  }
}
