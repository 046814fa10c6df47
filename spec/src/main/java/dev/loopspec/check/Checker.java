package dev.loopspec.check;

import static java.util.Objects.requireNonNull;

import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Trace;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Says whether Node could have produced a trace. It reads the trace once, and only what is sure
 * from its times binds: a slow machine can weaken a run, but never fail it.
 */
public final class Checker {
  /** What an event means for the check. */
  private enum Outcome {
    FITS,
    REFUSED,
    /** It breaks a waived rule in a way that leaves the rest of the trace meaningless. */
    ENDS_CHECK
  }

  private final Trace trace;
  private final Guards guards;
  private final Ledger ledger;
  private final TimerRules timers;
  private final Turn turn;
  private final DrainRules drain;
  private final EndRules end;
  private @Nullable Work running;

  /** The callback of a phase that began last. */
  private @Nullable Work phaseCallback;

  private @Nullable Work awaitedHandler;
  private Kind thrower = Kind.MAIN;

  private Checker(Trace trace, Set<Rule> waived) {
    this.trace = trace;
    this.guards = new Guards(waived);
    this.ledger = new Ledger(trace, guards);
    this.timers = new TimerRules(ledger, guards);
    this.turn = new Turn(ledger, guards, timers);
    this.drain = new DrainRules(ledger, guards);
    this.end = new EndRules(ledger, guards, drain, turn);
    ledger.queue(ledger.work(0));
  }

  /** The first violation of any rule. */
  public static Optional<Violation> check(Trace trace) {
    return check(trace, EnumSet.noneOf(Rule.class));
  }

  /** The first violation with the guards of some rules dropped. */
  public static Optional<Violation> check(Trace trace, Set<Rule> waived) {
    return new Checker(trace, waived).read();
  }

  private Optional<Violation> read() {
    for (Event event : trace.events()) {
      Outcome outcome = apply(event, ledger.work(event.callback()));
      if (outcome == Outcome.ENDS_CHECK) {
        return Optional.empty();
      }
      if (outcome == Outcome.REFUSED) {
        return Optional.of(guards.violation((int) ledger.rank, event.callback()));
      }
      ledger.rank++;
      guards.nextEvent();
    }
    return refusesEnding()
        ? Optional.of(guards.violation((int) ledger.rank, -1))
        : Optional.empty();
  }

  private Outcome apply(Event event, Work work) {
    switch (event.type()) {
      case BEGIN -> {
        return begin(work, event.from());
      }
      case BEGIN_ELSEWHERE -> {
        return breaks(Rule.CALLBACKS_ONE_THREAD, "%1$s ran on another thread than the main script");
      }
      case END -> {
        timers.ended(work, awaitedHandler != null);
        ledger.ended(work, event.to());
        running = null;
      }
      case SCHEDULE -> schedule(work, event);
      case CANCEL -> ledger.cancel(work, work == running);
      case REFRESH -> timers.refreshed(work, event, running, running == phaseCallback);
      case REF -> ledger.setRef(work, true);
      case UNREF -> ledger.setRef(work, false);
      case EXIT -> end.stop(Rule.EXIT_HANDLER_RUNS_LAST);
    }
    return Outcome.FITS;
  }

  private void schedule(Work work, Event call) {
    if (work.kind.isTimer()) {
      timers.scheduled(work, call, running == phaseCallback);
      return;
    }
    ledger.queue(work);
    work.chained = work.kind == Kind.IO && phaseCallback != null && phaseCallback.kind == Kind.IO;
    if (work.kind == Kind.BEFORE_EXIT || work.kind == Kind.EXIT) {
      end.installed(work);
    } else if (work.kind == Kind.ERROR) {
      thrower = requireNonNull(running).kind;
      if (trace.scenario().handlesErrors()) {
        awaitedHandler = work;
      }
      if (awaitedHandler == null || thrower == Kind.EXIT) {
        end.stop(Rule.ERRORS_UNHANDLED_ENDS_LOOP);
      }
    }
  }

  private Outcome begin(Work work, long time) {
    if (running != null) {
      return breaks(Rule.CALLBACKS_NEVER_INLINE, "%1$s ran inside %2$s");
    }
    turn.deferred = drain.deferredJob();
    Outcome outcome = mayBegin(work, time);
    turn.deferred = null;
    if (outcome != Outcome.FITS) {
      return outcome;
    }
    if (Stage.of(work.kind) != null || work.kind == Kind.BEFORE_EXIT) {
      timers.began(work, time);
      phaseCallback = work;
    }
    if (work.kind != Kind.BEFORE_EXIT) {
      ledger.take(work);
    }
    running = work;
    return outcome;
  }

  private Outcome mayBegin(Work work, long time) {
    Work handler = awaitedHandler;
    awaitedHandler = null;
    if (handler != work && guards.refuse(Rule.ERRORS_HANDLER_RUNS_NEXT, handler)) {
      return Outcome.REFUSED;
    }
    if (handler != null && handler != work) {
      return Outcome.ENDS_CHECK;
    }
    if (!work.waiting && work.kind != Kind.EXIT) {
      return beginsUnasked(work);
    }
    if (handler == null && end.isEnding(work.kind != Kind.EXIT)) {
      Rule broken = end.brokenBy(work);
      return broken == null
          ? Outcome.FITS
          : breaks(broken, "%1$s ran after the loop should have ended");
    }
    return refuses(work, time) ? Outcome.REFUSED : Outcome.FITS;
  }

  private Outcome beginsUnasked(Work work) {
    if (work.cancelledInTime && work.kind == Kind.REJECTION) {
      return breaks(
          Rule.REJECTIONS_AFTER_THE_DRAIN, "%1$s was reported though it had been handled");
    }
    return work.cancelledInTime
        ? breaks(Rule.CALLBACKS_CANCELLED_NEVER_RUN, "%1$s ran though it was cancelled")
        : breaks(
            Rule.CALLBACKS_RUN_ONCE,
            ledger.wasEverQueued(work)
                ? "%1$s ran a second time"
                : "%1$s ran before it was scheduled");
  }

  private boolean refuses(Work work, long time) {
    return switch (work.kind) {
      case MAIN -> false;
      case ERROR -> {
        drain.errorHandled(thrower);
        turn.errorHandled(Stage.of(thrower) != null);
        yield false;
      }
      case TICK, MICROTASK, REJECTION -> {
        if (drain.mayHaveDrifted()) {
          turn.drift(time);
          phaseCallback = null;
        }
        if (ledger.goesToErrorHandler(work)) {
          turn.errorHandled(false);
        }
        yield drain.refuses(work);
      }
      case BEFORE_EXIT -> end.refusesBeforeExit(time);
      case EXIT -> end.refusesNaturalEnd(time);
      default -> drain.refusesToYield() || !turn.admit(work, time);
    };
  }

  private Outcome breaks(Rule rule, String wording) {
    return guards.refuse(rule, running, wording) ? Outcome.REFUSED : Outcome.ENDS_CHECK;
  }

  private boolean refusesEnding() {
    Trace.Ending ending = trace.ending();
    if (ending == Trace.Ending.CUT || ending == Trace.Ending.SETTLED) {
      return false;
    }
    if (running != null) {
      return guards.refuse(
          Rule.CALLBACKS_CALLS_RETURN,
          running,
          ending == Trace.Ending.STALLED
              ? "a call from %2$s to the loop never returned"
              : "a call from %2$s to the loop failed");
    }
    if (awaitedHandler != null) {
      return guards.refuse(Rule.ERRORS_HANDLER_RUNS_NEXT, awaitedHandler, "%2$s never ran");
    }
    if (ending == Trace.Ending.FAILED) {
      return guards.refuse(Rule.CALLBACKS_CALLS_RETURN, null, "the loop itself failed");
    }
    if (trace.events().isEmpty()) {
      return guards.refuse(Rule.CALLBACKS_NONE_LOST, null, "the main script never ran");
    }
    return ending == Trace.Ending.ENDED ? end.refusesEnded() : end.refusesStall();
  }
}
