package dev.loopspec.check;

import static java.util.Objects.requireNonNull;

import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import org.jspecify.annotations.Nullable;

/** The rules of the timers phase. */
final class TimerRules {
  private final Ledger ledger;
  private final TimerBook book;
  private final Guards guards;

  /** Node's next wake-up is at least a millisecond after a pass last read the clock. */
  private long restsUntil = Position.Pass.NEVER;

  private long intervalReading;
  private long intervalFrom;
  private long intervalBy;

  /** The timer that Node picks before the drain, and its deadlines at that moment. */
  private @Nullable Work picked;

  private @Nullable Deadline pickedDeadline;
  private @Nullable Deadline pickedOwedAt;
  private long pickedRank;
  private boolean pickedSurely;

  private long wakeUpFrom;
  private boolean extraPassPossible;

  TimerRules(Ledger ledger, Guards guards) {
    this.ledger = ledger;
    this.book = ledger.timers;
    this.guards = guards;
  }

  void scheduled(Work timer, Event call, boolean inPhaseCallback) {
    ledger.arm(timer, ledger.rank, call.from(), call.to(), Work.Freedom.NONE);
    readsClock(timer, call, inPhaseCallback);
  }

  void refreshed(Work timer, Event call, @Nullable Work running, boolean inPhaseCallback) {
    if (timer.cancelled) {
      return;
    }
    if (timer == running && timer.kind == Kind.INTERVAL) {
      // Ignored, but if the callback dropped the list, this makes a new one with a later place.
      TimerBook.DelayLine line = timer.delayLine();
      if (line.lastJoined != null && line.lastJoined.reading() > intervalReading) {
        long span = line.delayMs * Deadline.MS;
        line.lastJoined =
            new Deadline(ledger.rank, line.delayMs, call.from() + span, call.to() + span);
      }
    } else {
      book.leaves(timer);
      ledger.take(timer);
      ledger.arm(
          timer,
          ledger.rank,
          call.from(),
          call.to(),
          guards.waives(Rule.TIMERS_REFRESH_REARMS) ? Work.Freedom.MAY_BE_LOST : Work.Freedom.NONE);
    }
    readsClock(timer, call, inPhaseCallback);
  }

  /** Node 20 looks at its wake-up again if the last drain of a pass moves the clock on. */
  private void readsClock(Work timer, Event call, boolean inPhaseCallback) {
    if (book.current != null) {
      restAfter(call.to());
    }
    if (!inPhaseCallback) {
      extraPassPossible |= wakeUpFrom - Deadline.SLACK <= call.to();
      wakeUpFrom = Math.min(wakeUpFrom, call.from() + timer.delayLine().delayMs * Deadline.MS);
    }
  }

  private void restAfter(long reading) {
    restsUntil = reading + Deadline.MS + Deadline.SLACK;
  }

  boolean allowExtraPass(Position at) {
    return extraPassPossible && at.pass().ran();
  }

  /** Notes that a callback of any phase begins, before it is taken from its queue. */
  void began(Work callback, long time) {
    book.current = null;
    if (callback.kind.isTimer()) {
      Deadline reached =
          wasRefreshedAfterPicking(callback) ? requireNonNull(pickedDeadline) : callback.deadline();
      intervalReading = ledger.rank;
      intervalFrom =
          callback.isFreeOf(Work.Freedom.ANY_ORDER)
              ? ledger.lastEnd
              : Math.max(ledger.lastEnd, reached.earliest());
      intervalBy = time;
      TimerBook.DelayLine line = callback.delayLine();
      line.lastRan = ledger.rank;
      book.forgetPlace(line);
      book.current = line;
      restAfter(time);
    }
    picked = null;
    extraPassPossible = false;
  }

  /** Notes that any callback ends. */
  void ended(Work callback, boolean threw) {
    TimerBook.DelayLine line = book.current;
    if (line == null) {
      return;
    }

    if (callback.kind == Kind.INTERVAL && !callback.cancelled) {
      ledger.arm(
          callback,
          intervalReading,
          intervalFrom,
          intervalBy,
          threw && guards.waives(Rule.ERRORS_LOOP_GOES_ON)
              ? Work.Freedom.MAY_BE_LOST
              : guards.waives(Rule.TIMERS_INTERVAL_FROM_START)
                  ? Work.Freedom.ANY_TIME
                  : Work.Freedom.NONE);
    }
    if (callback.kind.isTimer()) {
      wakeUpFrom = book.earliestPlace();
      picked = line.first;
      pickedSurely = true;
      if (picked != null) {
        pickedDeadline = picked.deadline();
        pickedOwedAt = picked.owedAt();
        pickedRank = picked.queued;
      }
    } else if (callback.kind == Kind.ERROR) {
      pickedSurely = false;
    }
  }

  private boolean wasRefreshedAfterPicking(@Nullable Work timer) {
    return timer != null && timer == picked && timer.waiting && timer.queued != pickedRank;
  }

  /** The pass that begins next, before an event at the given time. */
  Position.Pass nextPass(Position.Pass last, long time) {
    boolean sawAll = last.ran() || last.nowFrom() >= restsUntil;
    return new Position.Pass(
        ledger.lastEnd, time, null, sawAll ? last.nowFrom() : last.seenAt(), last.nowBy());
  }

  /** Whether the pass must still run a timer before it ends. */
  boolean owes(Position at) {
    Position.Pass pass = at.pass();
    if (guards.waives(Rule.TIMERS_RUN_WHEN_DUE) || (!pass.ran() && pass.nowFrom() < restsUntil)) {
      return false;
    }
    Work soonest = book.heads.soonest();
    Work due = soonest != null && soonest.owedAt().surelyDueAt(pass.nowFrom()) ? soonest : null;
    // A later timer that ran shows that this one was due, unless timers are known to swap places.
    if (due == null && pass.furthest() != null && !guards.waives(Rule.TIMERS_SAME_DELAY_IN_ORDER)) {
      due = book.heads.before(pass.furthest(), null);
    }
    return guards.refuse(Rule.TIMERS_RUN_WHEN_DUE, due) || refusesToSkipPicked(at);
  }

  private boolean refusesToSkipPicked(Position at) {
    return at.pass().ran()
        && pickedSurely
        && wasRefreshedAfterPicking(picked)
        && pickedRank < at.owesBefore()
        && isSurelyDue(requireNonNull(pickedOwedAt), at.pass())
        && guards.refuse(Rule.TIMERS_REFRESH_TOO_LATE, picked);
  }

  private boolean isSurelyDue(Deadline deadline, Position.Pass pass) {
    return !guards.waives(Rule.TIMERS_RUN_WHEN_DUE)
        && (deadline.surelyDueAt(pass.nowFrom())
            || (pass.furthest() != null && deadline.surelyPrecedes(pass.furthest())));
  }

  /** The position after the timer has begun here at the given time, or null if it cannot. */
  @Nullable Position admit(Position at, Work timer, long time) {
    Position.Pass pass = at.pass();
    if (!(timer.line instanceof TimerBook.DelayLine line)) {
      return at;
    }
    if (pass.ran()
        && wasRefreshedAfterPicking(timer)
        && pickedRank < at.admitsBefore()
        && !requireNonNull(pickedDeadline).surelyNotDueAt(pass.nowBy())) {
      return afterRunning(at, requireNonNull(pickedDeadline));
    }
    Deadline deadline = timer.deadline();
    if (deadline.surelyNotDueAt(time)) {
      guards.refuse(
          Rule.TIMERS_NOT_EARLY, null, "%1$s ran more than 2 ms before its delay was over");
      return null;
    }
    if (timer.isFreeOf(Work.Freedom.ANY_ORDER)) {
      return at;
    }
    boolean dueTooLate = timer.queued >= at.admitsBefore() || deadline.surelyNotDueAt(pass.nowBy());
    if ((dueTooLate
            && guards.refuseUnlessExplained(
                Rule.TIMERS_CLOCK_READ_ONCE, "%1$s ran in a pass that began before it was due"))
        || refusesToSkipPicked(at)
        || refusesWithinDelay(line, timer)
        || refusesAcrossDelays(at, line, timer)) {
      return null;
    }
    return dueTooLate ? at : afterRunning(at, deadline);
  }

  private Position afterRunning(Position at, Deadline deadline) {
    Position.Pass pass = at.pass();
    Deadline furthest =
        pass.furthest() == null || pass.furthest().earliest() <= deadline.earliest()
            ? deadline
            : pass.furthest();
    return at.with(
        new Position.Pass(
            Math.max(pass.nowFrom(), deadline.earliest() - Deadline.SLACK),
            pass.nowBy(),
            furthest,
            pass.seenAt(),
            pass.lastPassBy()));
  }

  private boolean refusesWithinDelay(Line line, Work timer) {
    Work ahead = line.aheadOf(timer);
    if (ahead == null
        || ahead.isFreeOf(Work.Freedom.ANY_ORDER)
        || guards.waives(Rule.TIMERS_SAME_DELAY_IN_ORDER)) {
      return false;
    }
    // By deadline alone, an interval goes before the timers that its own callback armed.
    return guards.refuse(
        timer.deadline().reading() < ahead.deadline().reading()
            ? Rule.TIMERS_BY_LIST
            : Rule.TIMERS_SAME_DELAY_IN_ORDER,
        ahead);
  }

  /**
   * Node's order, by list, passes. Otherwise the order of deadlines differs, and any other breaks.
   */
  private boolean refusesAcrossDelays(Position at, TimerBook.DelayLine line, Work timer) {
    if (guards.waives(Rule.TIMERS_EARLIER_FIRST) || (at.pass().ran() && book.current == line)) {
      return false;
    }
    Position.Pass pass = at.pass();
    Deadline place = TimerBook.earliestPlace(line, timer, pass.seenAt());
    if (guards.refuse(Rule.TIMERS_EARLIER_FIRST, book.heads.before(place, line))) {
      return true;
    }
    Work unfinished =
        pass.ran() && book.current != null ? book.current.firstBefore(at.owesBefore()) : null;
    Work rival =
        unfinished != null && isSurelyDue(unfinished.owedAt(), pass)
            ? unfinished
            : !book.hasListHoldingPlace() || guards.waives(Rule.TIMERS_RUN_WHEN_DUE)
                ? null
                : book.headHoldingPlaceBefore(place, line, pass.lastPassBy(), pass.nowFrom());
    boolean reentered =
        pass.ran()
            && line.lastRan >= at.admitsBefore()
            && !guards.waives(Rule.TIMERS_CLOCK_READ_ONCE);
    if (rival == null && !reentered) {
      return false;
    }
    return guards.refuse(Rule.TIMERS_EARLIER_FIRST, book.heads.before(timer.deadline(), line))
        || guards.refuse(
            Rule.TIMERS_BY_LIST,
            rival,
            rival == null
                ? "%1$s ran apart from the other due timers of its delay"
                : Guards.OVERTOOK);
  }
}
