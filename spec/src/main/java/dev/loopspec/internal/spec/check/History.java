package dev.loopspec.internal.spec.check;

import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.DoubleToIntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The state of a loop as far as the trace has been read: what is queued, what is running, and what
 * has already happened. These facts do not depend on which phase the loop is in. This class only
 * records them, and the rules judge them.
 *
 * <p>An event's "rank" is its index in the trace, so the event with the lower rank came first. The
 * "drain" is the ticks, microtasks and reports of unhandled rejections that run after each
 * callback.
 */
final class History {
  final Trace trace;
  final Scenario scenario;

  final WorkQueue ticks = new WorkQueue();
  final WorkQueue microtasks = new WorkQueue();
  final WorkQueue rejections = new WorkQueue();

  /** Rejections that got a handler after they had been reported as unhandled. */
  final WorkQueue handledLate = new WorkQueue();

  /** Errors that have been thrown, and for which the error handler has not run yet. */
  final WorkQueue errors = new WorkQueue();

  final WorkQueue immediates = new WorkQueue();
  final WorkQueue pending = new WorkQueue();
  final WorkQueue ready = new WorkQueue();
  final WorkQueue background = new WorkQueue();
  final WorkQueue closes = new WorkQueue();
  final TimerHistory timers = new TimerHistory();

  /** The number of events read so far, which is also the rank of the event that is being read. */
  int rank;

  /** The callback that ended most recently. The next field is the time at which it ended. */
  Work previous = Work.NONE;

  long lastEnd;

  /**
   * The kind of the latest callback, not counting the drain or the error handler. The next two
   * fields are the rank at which that callback began, and whether it threw.
   */
  Kind phaseKind = Kind.MAIN;

  int phaseRank;
  boolean phaseThrew;

  /** The rank at which the current unbroken series of callbacks from one phase began. */
  int runOfPhaseRank;

  /**
   * The kind of the latest tick, microtask or rejection report in the current drain. It is reset to
   * null whenever {@link #phaseKind} is set, so null means that the drain has run nothing yet.
   */
  @Nullable Kind lastJob;

  /** The rank at which the latest batch of rejection reports began. */
  int reportsRank = -1;

  /** The kind of callback that threw the latest error. */
  Kind thrower = Kind.MAIN;

  /** The rank at which the error handler last began, for either an error or a rejection. */
  int handledRank = -1;

  /**
   * The rank at which the error handler last returned, counting only the errors that a timer or a
   * tick threw.
   */
  int brokenOffRank = -1;

  /**
   * How many waiting callbacks are ref'd, and how many are unref'd. Only callbacks that run in a
   * phase of the loop are counted, so ticks and microtasks are not.
   */
  int refd;

  int unrefd;

  boolean anyCancelled;
  boolean anyTimeoutRan;
  boolean anyOverlap;

  Work beforeExit = Work.NONE;
  Work exit = Work.NONE;
  boolean exitAsked;
  boolean errorWithNoHandler;

  /** Whether the exit handler began because of an error or a rejection with no handler. */
  boolean endedByError;

  private final DoubleToIntFunction delayOf;
  private final List<Work> running = new ArrayList<>(2);
  private final @Nullable Work[] work;
  private final BitSet everBegun = new BitSet();
  private int @Nullable [] lastBegins;

  /**
   * Creates the state before the main script has run. {@code delayOf} converts a delay that the
   * program passed into the delay that Node really uses.
   */
  History(Trace trace, DoubleToIntFunction delayOf) {
    this.trace = trace;
    this.scenario = trace.scenario();
    this.delayOf = delayOf;
    this.work = new Work[scenario.size()];
    enqueue(work(0), null);
  }

  Work work(int id) {
    Work known = work[id];
    if (known == null) {
      known = new Work(id, scenario.kind(id));
      work[id] = known;
    }
    return known;
  }

  /** The innermost callback that is running, or {@link Work#NONE}. */
  Work running() {
    return running.isEmpty() ? Work.NONE : running.get(running.size() - 1);
  }

  boolean hasBegun(Work callback) {
    return everBegun.get(callback.id);
  }

  boolean exitBegan() {
    return exit.runs > 0;
  }

  /**
   * Whether the loop is shutting down: exit was called, an error had no handler, or the exit
   * handler has begun.
   */
  boolean isEnding() {
    return exitAsked || errorWithNoHandler || exitBegan();
  }

  /**
   * Whether a callback may begin at all. It must be waiting, and no other callback may be running.
   */
  boolean isInTurn(Work callback) {
    return callback.waiting && running.isEmpty();
  }

  boolean hasJobs() {
    return !ticks.isEmpty() || !microtasks.isEmpty();
  }

  boolean drainHasWork() {
    return hasJobs() || !rejections.isEmpty() || !handledLate.isEmpty();
  }

  /**
   * Whether any waiting work could run in this stage. For the poll phase that includes the pending
   * callbacks that follow it.
   */
  boolean hasWorkFor(Stage stage) {
    return switch (stage) {
      case FIRST_TIMERS, TIMERS -> timers.heap.soonest() != null;
      case PENDING, PENDING_AGAIN -> !pending.isEmpty();
      case POLL -> !ready.isEmpty() || !background.isEmpty() || !pending.isEmpty();
      case CHECK -> !immediates.isEmpty();
      case CLOSE -> !closes.isEmpty();
      default -> false;
    };
  }

  boolean goesToErrorHandler(Work callback) {
    return callback.kind == Kind.ERROR
        || (callback.kind == Kind.REJECTION && callback.runs == 0 && !scenario.handlesRejections());
  }

  /**
   * Whether an unhandled rejection is waiting, and the program has neither a rejection handler nor
   * an error handler.
   */
  boolean hasFatalRejection() {
    return !rejections.isEmpty() && !scenario.handlesRejections() && !scenario.handlesErrors();
  }

  boolean hasOddDelay(Work timer) {
    return timer.list != null && scenario.callback(timer.id).delayMs() != timer.list.delayMs;
  }

  /**
   * Whether this queued callback never runs. This method looks ahead through the rest of the trace.
   * It returns false if the kit stopped the run early.
   */
  boolean isLost(Work callback) {
    if (lastBegins == null) {
      lastBegins = new int[scenario.size()];
      for (int index = 0; index < trace.events().size(); index++) {
        Event event = trace.events().get(index);
        if (event.isBegin()) {
          lastBegins[event.callback()] = index;
        }
      }
    }
    return callback != Work.NONE
        && trace.ending() != Trace.Ending.CUT
        && lastBegins[callback.id] < callback.queued;
  }

  /**
   * Whether the test is true for any callback that is still tracked, which includes every waiting,
   * running or cancelled callback. This takes linear time.
   */
  boolean any(Predicate<Work> test) {
    for (Work callback : work) {
      if (callback != null && test.test(callback)) {
        return true;
      }
    }
    return false;
  }

  void record(Event event, Work callback) {
    switch (event.type()) {
      case BEGIN, BEGIN_ELSEWHERE, BEGIN_WITH_OTHER_OBJECT -> begin(callback, event.from());
      case END -> end(callback, event.to());
      case SCHEDULE -> schedule(callback, event);
      case CANCEL -> cancel(callback);
      case REFRESH -> {
        if (!callback.cancelled) {
          timers.readClock(event, listOf(callback).delayMs, handlesErrorOfTimer());
        }
      }
      case REF, UNREF -> {
        count(callback, -1);
        callback.ref = event.type() == Event.Type.REF;
        callback.everUnrefed |= !callback.ref;
        count(callback, 1);
      }
      case EXIT -> exitAsked = true;
    }
  }

  private void begin(Work callback, long time) {
    Kind kind = callback.kind;
    anyOverlap |= !running.isEmpty();
    anyTimeoutRan |= kind == Kind.TIMEOUT;
    endedByError |= kind == Kind.EXIT && (errorWithNoHandler || hasFatalRejection());
    handledRank = goesToErrorHandler(callback) ? rank : handledRank;
    switch (kind) {
      case ERROR -> timers.drainGoesOn();
      case TICK, MICROTASK, REJECTION -> {
        timers.drainGoesOn();
        lastJob = kind;
        reportsRank =
            callback.queue == rejections && callback.queued >= reportsRank ? rank : reportsRank;
      }
      default -> {
        if (kind.isTimer()) {
          listOf(callback);
        }
        timers.began(callback, rank, lastEnd, time);
        runOfPhaseRank = Stage.of(kind) == Stage.of(phaseKind) ? runOfPhaseRank : rank;
        phaseKind = kind;
        phaseRank = rank;
        phaseThrew = false;
        lastJob = null;
      }
    }
    if (kind != Kind.BEFORE_EXIT) {
      take(callback);
    }
    callback.runs++;
    callback.threw = false;
    callback.refreshedItself = false;
    everBegun.set(callback.id);
    running.add(callback);
  }

  private void end(Work callback, long time) {
    int index = running.lastIndexOf(callback);
    if (index >= 0) {
      running.remove(index);
    }
    previous = callback;
    lastEnd = time;
    // To save memory, forget a callback that is finished. If it is needed again, work() creates a
    // fresh entry for it, as for a callback that was never scheduled.
    if (!callback.waiting
        && !callback.cancelled
        && !callback.everUnrefed
        && !callback.refreshed
        && callback.kind != Kind.INTERVAL
        && callback.kind != Kind.REJECTION) {
      work[callback.id] = callback == exit ? exit : null;
    }
  }

  private void schedule(Work callback, Event call) {
    switch (callback.kind) {
      case TIMEOUT, INTERVAL -> {
        arm(callback, rank, call.from(), call.to());
        timers.readClock(call, callback.list().delayMs, handlesErrorOfTimer());
        timers.anyOddDelay |= hasOddDelay(callback);
      }
      case TICK -> enqueue(callback, ticks);
      case MICROTASK, REACTION, AWAIT -> enqueue(callback, microtasks);
      case REJECTION -> enqueue(callback, rejections);
      case IMMEDIATE -> enqueue(callback, immediates);
      case PENDING -> enqueue(callback, pending);
      case READY -> enqueue(callback, ready);
      case IO, SOCKET -> enqueue(callback, background);
      case CLOSE -> enqueue(callback, closes);
      case ERROR -> {
        thrower = running().kind;
        phaseThrew |= thrower == phaseKind;
        if (!running.isEmpty()) {
          running().threw = true;
        }
        errorWithNoHandler |= !scenario.handlesErrors();
        enqueue(callback, scenario.handlesErrors() ? errors : null);
      }
      case BEFORE_EXIT, EXIT, MAIN -> {
        beforeExit = callback.kind == Kind.BEFORE_EXIT ? callback : beforeExit;
        exit = callback.kind == Kind.EXIT ? callback : exit;
        enqueue(callback, null);
      }
    }
  }

  private void cancel(Work callback) {
    anyCancelled = true;
    callback.wasLive = !callback.cancelled && (callback.waiting || callback == running());
    callback.cancelledInTime |=
        (callback.waiting && callback.queue != handledLate)
            || (callback.kind == Kind.INTERVAL && callback == running());
    callback.cancelled = true;
    if (callback.kind != Kind.REJECTION) {
      timers.leaves(callback);
      take(callback);
    }
  }

  private TimerList listOf(Work timer) {
    if (timer.list == null) {
      timer.list = timers.list(delayOf.applyAsInt(scenario.callback(timer.id).delayMs()));
    }
    return timer.list;
  }

  private boolean handlesErrorOfTimer() {
    return running().kind == Kind.ERROR && thrower.isTimer();
  }

  /** Queues a timer that was set at some time between {@code from} and {@code to}. */
  void arm(Work timer, int reading, long from, long to) {
    TimerList list = listOf(timer);
    timers.leaves(timer);
    take(timer);
    timer.deadline = Deadline.after(reading, from, to, list.delayMs);
    enqueue(timer, list);
  }

  void enqueue(Work callback, @Nullable WorkQueue queue) {
    take(callback);
    callback.waiting = true;
    callback.queued = rank;
    callback.origin = phaseKind;
    callback.originRank = phaseRank;
    if (queue != null) {
      queue.add(callback);
    }
    count(callback, 1);
  }

  /**
   * Removes the callback from its queue, if it is in a queue, and marks it as no longer waiting.
   */
  void take(Work callback) {
    count(callback, -1);
    if (callback.queue != null) {
      callback.queue.remove(callback);
    }
    callback.waiting = false;
  }

  private void count(Work callback, int change) {
    if (callback.waiting && Stage.of(callback.kind) != null) {
      refd += callback.ref ? change : 0;
      unrefd += callback.ref ? 0 : change;
    }
  }
}
