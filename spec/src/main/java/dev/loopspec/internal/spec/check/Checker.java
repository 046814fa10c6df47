package dev.loopspec.internal.spec.check;

import dev.loopspec.internal.spec.check.RuleDefinition.Clause;
import dev.loopspec.internal.spec.check.RuleDefinition.Moment;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Trace;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether Node could have produced a trace, which is the record of one run of a test
 * program. The checker reads the trace once. It draws a conclusion from the timestamps only where
 * they leave no doubt. So on a slow machine a run may test fewer rules, but slowness never makes
 * the run fail.
 *
 * <p>To "waive" a rule is to assume that the rule is broken, and to ignore the violations that
 * follow from that. The "drain" is the ticks, microtasks and reports of unhandled rejections that
 * run after each callback.
 */
public final class Checker {
  private static final Clause[] UNUSUAL_START = Rulebook.refusals(Moment.UNUSUAL_START, null);
  private static final Clause[] GOING_ON = Rulebook.refusals(Moment.GOING_ON, null);
  private static final Clause[] ENDING = Rulebook.refusals(Moment.ENDING, null);
  private static final Function<Kind, Clause[]> START =
      Rulebook.table(Kind.class, kind -> Rulebook.refusals(Moment.START, kind));
  private static final Function<Event.Type, RuleDefinition.Effect[]> EFFECTS =
      Rulebook.table(
          Event.Type.class,
          type ->
              Rulebook.DEFINITIONS.stream()
                  .flatMap(rule -> Stream.ofNullable(rule.effects.get(type)))
                  .toArray(RuleDefinition.Effect[]::new));

  private final History past;
  private final Waivers waivers;
  private final Move move;
  private final Positions positions;
  private final @Nullable Reviewer reviewer;

  private Checker(Trace trace, Waivers waivers, @Nullable Reviewer reviewer) {
    this.past = new History(trace, TimerRules::delayMs);
    this.waivers = waivers;
    this.move = new Move(past, waivers, Rulebook.DEFINITIONS.get(0));
    this.positions = new Positions(move);
    this.reviewer = reviewer;
  }

  /** The first violation of any rule. */
  public static Optional<Violation> check(Trace trace) {
    return check(trace, Set.of());
  }

  /** The first violation that remains when the given rules are waived. */
  public static Optional<Violation> check(Trace trace, Set<Rule> waived) {
    return new Checker(trace, new Waivers(waived, null), null).read();
  }

  /**
   * Whether the trace is free of violations of {@code rule}, although the given rules are waived.
   * Two things must hold: the trace passes, and none of the waivers hides a violation of {@code
   * rule}.
   */
  public static boolean isClearOf(Rule rule, Trace trace, Set<Rule> waived) {
    return new Checker(trace, new Waivers(waived, rule), null).read().isEmpty();
  }

  /**
   * Finds out which rules the trace has really tested, and which rule explains when each callback
   * ran. The result is empty if the trace fails even with the given rules waived.
   */
  public static Optional<Review> review(Trace trace, Set<Rule> waived) {
    Reviewer reviewer = new Reviewer();
    Checker checker = new Checker(trace, new Waivers(waived, null), reviewer);
    return checker.read().isPresent()
        ? Optional.empty()
        : Optional.of(reviewer.ends(checker.move, checker.waivers.coverAllThatFollows()));
  }

  private Optional<Violation> read() {
    for (Event event : past.trace.events()) {
      Work work = past.work(event.callback());
      if (event.isBegin()) {
        move.start(work, event.from(), event.type());
        if (!mayBegin(work)) {
          return Optional.of(move.violation());
        }
      }
      past.record(event, work);
      for (RuleDefinition.Effect effect : EFFECTS.apply(event.type())) {
        effect.apply(past, work, event);
      }
      past.rank++;
    }
    move.start(Work.NONE, past.lastEnd + Trace.NEAR.toNanos(), Event.Type.END);
    return move.isRefusedBy(ENDING)
            || (move.endsAs(Trace.Ending.ENDED) && past.rank > 0 && !past.isEnding() && !mayEnd())
        ? Optional.of(move.violation())
        : Optional.empty();
  }

  private boolean mayBegin(Work work) {
    boolean inTurn = past.isInTurn(work) && !past.isEnding();
    boolean isUsual =
        inTurn
            && !move.onOtherThread
            && !move.withOtherObject
            && !move.toEnd
            && past.errors.isEmpty()
            && past.rejections.isEmpty();
    if ((!isUsual && move.isRefusedBy(UNUSUAL_START))
        || (inTurn && (move.isRefusedBy(START.apply(work.kind)) || !findsPlace(work)))) {
      return false;
    }
    if (reviewer != null) {
      reviewer.begins(move, positions.all(), waivers.coverAllThatFollows());
    }
    if (inTurn) {
      positions.begin();
    }
    return true;
  }

  private boolean findsPlace(Work work) {
    switch (work.kind) {
      case MAIN, ERROR -> {
        return true;
      }
      case EXIT -> {
        return mayEnd();
      }
      case TICK, MICROTASK, REJECTION -> {
        // After an error, or if a rule about the drain is waived, the loop may have moved on to a
        // later phase before this drain ran.
        if ((past.previous.kind == Kind.ERROR || !waivers.isEmpty()) && mayGoOn()) {
          positions.explore(null);
        }
        return true;
      }
      default -> {
        Stage own = Stage.toRun(work.kind);
        boolean anywhere = waivers.letRunAnywhere(work.kind);
        if (!mayGoOn()) {
          return false;
        }
        positions.explore(anywhere ? null : own);
        return positions.admit(own, anywhere);
      }
    }
  }

  private boolean mayGoOn() {
    return !past.drainHasWork() || !move.isRefusedBy(GOING_ON);
  }

  /**
   * Whether the loop may end at this point. A rejection that no handler gets always lets the loop
   * end. Such a rejection runs no callback, so the trace has no event for its report. So the
   * checker has to look for the rejection here, when the loop ends.
   */
  private boolean mayEnd() {
    if (past.hasFatalRejection()) {
      return true;
    }
    if (!mayGoOn()) {
      return false;
    }
    positions.explore(null);
    return positions.admitEnd();
  }
}
