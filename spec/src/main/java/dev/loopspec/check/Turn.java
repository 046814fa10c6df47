package dev.loopspec.check;

import static java.util.Objects.requireNonNull;

import dev.loopspec.rules.Rule;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules of the phases: every position that fits the trace so far, and how each can go on. */
final class Turn {
  private static final int PENDING_ROUNDS = 8;

  /** Past this many, like positions are merged, which can miss a fault but never invent one. */
  private static final int MOST_POSITIONS = 6;

  /**
   * So many events into a run of one phase, they are always merged, as they would soon be anyway.
   */
  private static final int LONG_RUN = 500;

  private final Ledger ledger;
  private final Guards guards;
  private final TimerRules timers;
  private final List<Position> reached = new ArrayList<>();
  private List<Position> positions = List.of(Position.START);
  private boolean immediateThrew;

  /** What a drain that an error interrupted has yet to run. */
  @Nullable Work deferred;

  private Stage lastPhase = Stage.START;

  /** The rank at which the present run of callbacks of one phase began. */
  private long runSince;

  Turn(Ledger ledger, Guards guards, TimerRules timers) {
    this.ledger = ledger;
    this.guards = guards;
    this.timers = timers;
  }

  /** Moves on to where this callback of a phase can begin; false if it can nowhere. */
  boolean admit(Work callback, long time) {
    Stage phase = requireNonNull(Stage.of(callback.kind));
    runSince = phase == lastPhase ? runSince : ledger.rank;
    boolean floats = phase != Stage.TIMERS && guards.waives(placingRule(phase));
    explore(time, floats ? null : phase);
    List<Position> next = new ArrayList<>();
    for (Position at : reached) {
      Position after =
          at.stage().phase() == phase
              ? admit(at, callback, time)
              : floats && mayFloatTo(at, callback) ? at : null;
      if (after != null && !isIn(next, after)) {
        next.add(after);
      }
    }
    immediateThrew = false;
    lastPhase = phase;
    return moveTo(next);
  }

  private @Nullable Position admit(Position at, Work callback, long time) {
    return callback.kind.isTimer()
        ? timers.admit(at, callback, time)
        : refuses(at, callback) ? null : at;
  }

  /** The rule that gives a phase its place in the turn. Waived, the phase may come anywhere. */
  private static Rule placingRule(Stage phase) {
    return switch (phase) {
      case PENDING -> Rule.PENDING_BEFORE_POLL;
      case POLL -> Rule.POLL_READY_IO_RUNS;
      case CHECK -> Rule.CHECK_AFTER_POLL;
      default -> Rule.CLOSE_AFTER_CHECK;
    };
  }

  /** A phase out of its place still begins after what it runs was queued, and keeps its order. */
  private boolean mayFloatTo(Position at, Work callback) {
    boolean goesOn = at.stage() != Stage.IDLE && at.stage() != Stage.OVER;
    return goesOn
        && !refuses(new Position(at.stage(), 0, runSince, ledger.rank, false, at.pass()), callback);
  }

  /** Lets the loop go on by any phases that owe nothing, as it may before a deferred drain. */
  void drift(long time) {
    explore(time, null);
    moveTo(new ArrayList<>(reached));
  }

  /** Whether the loop can have come to one of the last stages. */
  boolean canReach(Stage end, long time) {
    explore(time, null);
    return reached.stream().anyMatch(at -> at.stage() == end);
  }

  /** The beforeExit handler begins. */
  void restart(boolean inItsPlace) {
    List<Position> next = new ArrayList<>(inItsPlace ? List.of() : positions);
    next.add(
        new Position(
            Stage.RESTART,
            0,
            0,
            0,
            false,
            new Position.Pass(
                Position.Pass.NEVER, ledger.lastEnd, null, Position.Pass.NEVER, ledger.lastEnd)));
    moveTo(next);
  }

  void errorHandled(boolean thrownByPhaseCallback) {
    immediateThrew |= lastPhase == Stage.CHECK && thrownByPhaseCallback;
    positions = positions.stream().map(Position::withGrace).distinct().toList();
  }

  private boolean moveTo(List<Position> next) {
    if (next.size() > MOST_POSITIONS || ledger.rank - runSince > LONG_RUN) {
      for (int kept = 0; kept < next.size(); kept++) {
        for (int other = next.size() - 1; other > kept; other--) {
          if (next.get(kept).isLike(next.get(other))) {
            next.set(kept, next.get(kept).widenedBy(next.remove(other)));
          }
        }
      }
    }
    positions = next;
    return !next.isEmpty();
  }

  /** Lists each position that the loop can be in, or get to without running a callback. */
  private void explore(long time, @Nullable Stage wanted) {
    reached.clear();
    for (Position at : positions) {
      if (visit(at) && !owes(at)) {
        leave(at, time, wanted);
      }
    }
  }

  private void enter(Position from, Stage stage, long time, @Nullable Stage wanted) {
    // A pass that is over matters only to a list whose place it may have moved.
    Position at =
        from.enter(
            stage,
            ledger.rank,
            ledger.timers.hasListHoldingPlace() ? from.pass() : Position.Pass.NONE);
    if (stage.phase() == Stage.TIMERS) {
      at = at.with(timers.nextPass(at.pass(), time));
    }
    // Going round once more shows nothing new, unless that ends the grace after an error, or lets
    // an idle pass move a list from the place of a timer that has left.
    boolean goal = stage == wanted && !at.grace() && !ledger.timers.hasListHoldingPlace();
    if (visit(at) && !goal && !owes(at)) {
      leave(at, time, wanted);
    }
  }

  private boolean visit(Position at) {
    return !isIn(reached, at) && reached.add(at);
  }

  private static boolean isIn(List<Position> positions, Position at) {
    for (int index = 0; index < positions.size(); index++) {
      if (at.isSameAs(positions.get(index))) {
        return true;
      }
    }
    return false;
  }

  private void leave(Position at, long time, @Nullable Stage wanted) {
    if (at.stage().phase() == Stage.TIMERS && timers.allowExtraPass(at)) {
      enter(at, at.stage(), time, wanted);
    }
    switch (at.stage()) {
      case START, RESTART -> {
        if (mayGoOn(at)) {
          enter(at, Stage.FIRST_TIMERS, time, wanted);
          if (guards.waives(Rule.TIMERS_FIRST_PASS)) {
            enter(at, Stage.PENDING, time, wanted);
          }
        }
        mayEnd(at, at.stage() == Stage.START ? Stage.IDLE : Stage.OVER, wanted);
      }
      case FIRST_TIMERS -> enter(at, Stage.PENDING, time, wanted);
      case PENDING -> enter(at, Stage.POLL, time, wanted);
      case POLL, PENDING_AGAIN -> {
        Work waiting = at.round() < PENDING_ROUNDS ? ledger.pending.first : null;
        if (waiting != null && (at.stage() == Stage.POLL || at.owesBefore() < ledger.rank)) {
          enter(at, Stage.PENDING_AGAIN, time, wanted);
        }
        if (guards.waives(Rule.PENDING_BEFORE_POLL)
            || !guards.refuse(Rule.PENDING_AGAIN_AFTER_POLL, waiting)) {
          enter(at, wanted == null ? Stage.BEFORE_CHECK : Stage.CHECK, time, wanted);
        }
      }
      case BEFORE_CHECK -> enter(at, Stage.CHECK, time, wanted);
      case CHECK -> {
        if (immediateThrew) {
          enter(at, Stage.CHECK, time, wanted);
        }
        enter(at, Stage.CLOSE, time, wanted);
      }
      case CLOSE -> enter(at, Stage.TIMERS, time, wanted);
      case TIMERS -> {
        if (mayGoOn(at)) {
          enter(at, Stage.PENDING, time, wanted);
        }
        mayEnd(at, Stage.IDLE, wanted);
      }
      case IDLE, OVER -> {}
    }
  }

  private boolean mayGoOn(Position at) {
    return ledger.maybeAlive()
        || at.grace()
        || !guards.refuse(Rule.EXIT_WHEN_IDLE, null, "%1$s ran though nothing kept the loop alive");
  }

  private void mayEnd(Position at, Stage end, @Nullable Stage wanted) {
    if (wanted != null) {
      return;
    }
    if (ledger.surelyAlive() && !guards.waives(Rule.CALLBACKS_NONE_LOST)) {
      guards.refuse(Rule.CALLBACKS_NONE_LOST, ledger.find(work -> work.hold == Work.Hold.SURELY));
    } else if (!at.grace()
        || !guards.refuse(
            Rule.ERRORS_ONE_MORE_TURN, null, "the loop ended with no turn after the error")) {
      visit(at.enter(end, ledger.rank, at.pass()));
    }
  }

  /** Whether the phase must still run something before the loop may leave it. */
  private boolean owes(Position at) {
    long began = at.owesBefore();
    return switch (at.stage()) {
      case FIRST_TIMERS, TIMERS -> timers.owes(at);
      case PENDING -> guards.refuse(Rule.PENDING_BEFORE_POLL, ledger.pending.firstBefore(began));
      case POLL -> guards.refuse(Rule.POLL_READY_IO_RUNS, ledger.ready.firstBefore(began));
      case PENDING_AGAIN ->
          guards.refuse(Rule.PENDING_AGAIN_AFTER_POLL, ledger.pending.firstBefore(began));
      case CHECK ->
          guards.refuse(Rule.CHECK_AFTER_POLL, ledger.immediates.firstBefore(began))
              || (!at.grace() && guards.refuse(Rule.DRAIN_AFTER_EACH_CALLBACK, deferred));
      case CLOSE -> guards.refuse(Rule.CLOSE_AFTER_CHECK, ledger.closes.firstBefore(began));
      default -> false;
    };
  }

  /** Whether a callback that is no timer cannot be the next one in this phase of its own kind. */
  private boolean refuses(Position at, Work callback) {
    if (callback.line == null) {
      return false;
    }
    Work ahead = callback.line.aheadOf(callback);
    return switch (callback.kind) {
      case PENDING ->
          guards.refuse(Rule.PENDING_IN_ORDER, ahead)
              || refusesAsNew(Rule.PENDING_CHAIN_YIELDS, at, callback);
      case IMMEDIATE ->
          guards.refuse(Rule.CHECK_IN_ORDER, ahead)
              || refusesAsNew(Rule.CHECK_NEW_WAITS_A_TURN, at, callback);
      case CLOSE ->
          refusesAsNew(Rule.CLOSE_NEW_WAITS_A_TURN, at, callback)
              || refusesCloseOrder(at, callback, ahead);
      default -> callback.chained && refusesAsNew(Rule.POLL_CHAIN_YIELDS, at, callback);
    };
  }

  private boolean refusesAsNew(Rule rule, Position at, Work callback) {
    return callback.queued >= at.admitsBefore()
        && guards.refuseUnlessExplained(rule, "%1$s ran in the phase that queued it");
  }

  private boolean refusesCloseOrder(Position at, Work callback, @Nullable Work older) {
    Work newer = callback.next;
    return newer != null
        && newer.queued < at.owesBefore()
        && !guards.waives(Rule.CLOSE_BY_AGE)
        && guards.refuse(older == null ? Rule.CLOSE_NEWEST_FIRST : Rule.CLOSE_BY_AGE, newer);
  }
}
