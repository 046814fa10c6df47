package dev.loopspec.check;

import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The work that is waiting, which the trace settles whatever phase the loop is in. */
final class Ledger {
  final Line ticks = new Line();
  final Line microtasks = new Line();
  final Line rejections = new Line();
  final Line immediates = new Line();
  final Line pending = new Line();
  final Line ready = new Line();
  final Line background = new Line();
  final Line closes = new Line();
  final TimerBook timers = new TimerBook();

  /** Counts events, so that "queued before the phase began" is a comparison of ranks. */
  long rank;

  /** When the latest callback ended. */
  long lastEnd;

  private final Guards guards;
  private final Scenario scenario;
  private final @Nullable Work[] work;
  private final BitSet everQueued = new BitSet();

  /** For each callback, the index of the last event that begins it; null if none may be lost. */
  private final int @Nullable [] lastBegin;

  private int surelyHolding;
  private int maybeHolding;

  Ledger(Trace trace, Guards guards) {
    this.guards = guards;
    this.scenario = trace.scenario();
    this.work = new Work[scenario.size()];
    this.lastBegin = mayLoseWork(trace) ? lastBegins(trace) : null;
  }

  private boolean mayLoseWork(Trace trace) {
    return trace.ending() != Trace.Ending.CUT
        && (guards.waives(Rule.CALLBACKS_NONE_LOST)
            || (guards.waives(Rule.ERRORS_LOOP_GOES_ON)
                && scenario.handlesErrors()
                && trace.events().stream()
                    .anyMatch(
                        event -> event.isBegin() && goesToErrorHandler(work(event.callback())))));
  }

  private static int[] lastBegins(Trace trace) {
    int[] last = new int[trace.scenario().size()];
    for (int index = 0; index < trace.events().size(); index++) {
      if (trace.events().get(index).isBegin()) {
        last[trace.events().get(index).callback()] = index;
      }
    }
    return last;
  }

  Work work(int id) {
    Work known = work[id];
    if (known == null) {
      known = new Work(id, scenario.kind(id));
      work[id] = known;
    }
    return known;
  }

  /**
   * Lets go of a callback that has run and is as good as new, so that only live work takes room.
   */
  void ended(Work callback, long time) {
    lastEnd = time;
    if (!callback.waiting
        && !callback.cancelled
        && !callback.everUnrefed
        && callback.hold == Work.Hold.NO) {
      work[callback.id] = null;
    }
  }

  boolean wasEverQueued(Work callback) {
    return everQueued.get(callback.id);
  }

  boolean goesToErrorHandler(Work callback) {
    return callback.kind == Kind.ERROR
        || (callback.kind == Kind.REJECTION && !scenario.handlesRejections());
  }

  boolean endsLoop(Work callback) {
    return goesToErrorHandler(callback) && !scenario.handlesErrors();
  }

  boolean surelyAlive() {
    return surelyHolding > 0;
  }

  boolean maybeAlive() {
    return surelyHolding + maybeHolding > 0;
  }

  /** Some waiting work that passes a test, for naming in a message. */
  @Nullable Work find(Predicate<Work> test) {
    return Arrays.stream(work)
        .filter(callback -> callback != null && callback.waiting && test.test(callback))
        .findFirst()
        .orElse(null);
  }

  /** Queues work that is no timer. */
  void queue(Work callback) {
    Line line =
        switch (callback.kind) {
          case TICK -> ticks;
          case MICROTASK -> microtasks;
          case REJECTION -> rejections;
          case IMMEDIATE -> immediates;
          case PENDING -> pending;
          case READY -> ready;
          case IO, SOCKET -> background;
          case CLOSE -> closes;
          default -> null;
        };
    enter(callback, line, Work.Freedom.NONE);
  }

  /** Queues a timer whose delay counts from a reading of the clock between two times. */
  void arm(Work timer, long reading, long from, long to, Work.Freedom freedom) {
    double given = scenario.callback(timer.id).delayMs();
    int delay = given >= 1 && given <= Integer.MAX_VALUE ? (int) given : 1;
    timer.delayLine = timers.line(delay);
    long span = delay * Deadline.MS;
    timer.deadline =
        new Deadline(
            reading, delay, guards.waives(Rule.TIMERS_NOT_EARLY) ? from : from + span, to + span);
    Work.Freedom byDelay =
        given == delay || !guards.waives(Rule.TIMERS_DELAY_LIMITS)
            ? Work.Freedom.NONE
            : given > Integer.MAX_VALUE ? Work.Freedom.MAY_BE_LOST : Work.Freedom.ANY_ORDER;
    enter(timer, timer.delayLine, freedom.compareTo(byDelay) > 0 ? freedom : byDelay);
  }

  private void enter(Work callback, @Nullable Line line, Work.Freedom freedom) {
    everQueued.set(callback.id);
    callback.waiting = true;
    callback.queued = rank;
    boolean lost =
        (lastBegin != null && lastBegin[callback.id] < rank && !endsLoop(callback))
            || (!callback.ref && guards.waives(Rule.UNREF_STILL_RUNS));
    callback.freedom = lost ? Work.Freedom.MAY_BE_LOST : freedom;
    if (line != null && !callback.isFreeOf(Work.Freedom.ANY_TIME)) {
      line.add(callback);
    }
    recount(callback);
  }

  /** Takes work out of its queue, because it runs, is cancelled or is queued anew. */
  void take(Work callback) {
    if (callback.line != null) {
      callback.line.remove(callback);
    }
    callback.waiting = false;
    recount(callback);
  }

  void cancel(Work callback, boolean running) {
    boolean live = !callback.cancelled && (callback.waiting || running);
    callback.cancelledInTime |= callback.waiting || (running && callback.kind == Kind.INTERVAL);
    callback.cancelled = true;
    timers.leaves(callback);
    take(callback);
    if (live && callback.kind.isTimer() && callback.ref) {
      TimerBook.DelayLine line = callback.delayLine();
      if (line.first == null) {
        timers.forgetPlace(line);
      }
    }
  }

  void setRef(Work callback, boolean ref) {
    callback.ref = ref;
    callback.everUnrefed |= !ref;
    if (!ref && callback.line != null && guards.waives(Rule.UNREF_STILL_RUNS)) {
      timers.leaves(callback);
      callback.line.remove(callback);
      callback.freedom = Work.Freedom.MAY_BE_LOST;
    }
    recount(callback);
  }

  private void recount(Work callback) {
    count(callback.hold, -1);
    callback.hold = holdOf(callback);
    count(callback.hold, 1);
  }

  private void count(Work.Hold hold, int change) {
    surelyHolding += hold == Work.Hold.SURELY ? change : 0;
    maybeHolding += hold == Work.Hold.MAYBE ? change : 0;
  }

  private Work.Hold holdOf(Work callback) {
    if (Stage.of(callback.kind) == null) {
      return maybeIf(
          callback.kind == Kind.REJECTION
              && callback.waiting
              && guards.waives(Rule.REJECTIONS_AFTER_THE_DRAIN));
    }
    if (!callback.waiting) {
      return maybeIf(
          callback.cancelled
              ? guards.waives(Rule.CALLBACKS_CANCELLED_NEVER_RUN)
              : callback.kind == Kind.TIMEOUT && guards.waives(Rule.CALLBACKS_RUN_ONCE));
    }
    if (!callback.ref) {
      return maybeIf(guards.waives(Rule.UNREF_DOES_NOT_HOLD));
    }
    return callback.isFreeOf(Work.Freedom.MAY_BE_LOST)
            || (callback.everUnrefed && guards.waives(Rule.UNREF_REF_UNDOES))
        ? Work.Hold.MAYBE
        : Work.Hold.SURELY;
  }

  private static Work.Hold maybeIf(boolean mayHold) {
    return mayHold ? Work.Hold.MAYBE : Work.Hold.NO;
  }
}
