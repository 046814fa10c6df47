package dev.loopspec.internal.spec.check;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.spec.check.RuleDefinition.Clause;
import dev.loopspec.internal.spec.check.RuleDefinition.Moment;
import dev.loopspec.scenario.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tracks which phase the loop may be in. The kit never asks a loop for its phase, so several
 * answers can fit the trace so far. Each answer is a {@link Position}. This class advances the
 * positions through the phases, and drops those in which the next callback could not run.
 */
final class Positions {
  /**
   * The upper limit of {@link Position#age}, which counts the callbacks that a phase has run.
   * Positions that have reached the limit no longer differ in age, so they can be merged.
   */
  private static final int OLDEST = Position.RAN + 2;

  /**
   * After this many consecutive events from one phase, positions are no longer told apart by how
   * many callbacks the phase has run, as long as it has run at least one. Merging those positions
   * keeps the check of a long trace fast.
   */
  private static final int LONG_RUN = 500;

  // These are arrays and not lists, because they are iterated for every callback of a trace.
  @SuppressWarnings("ArrayRecordComponent")
  private record Exits(
      Clause[] leaving, Clause[] turning, RuleDefinition.Way[] ways, RuleDefinition.Step[] steps) {}

  private static final Function<Stage, Exits> EXITS =
      Rulebook.table(
          Stage.class,
          stage ->
              new Exits(
                  Rulebook.refusals(Moment.LEAVING, stage),
                  Rulebook.refusals(Moment.TURNING, stage),
                  Rulebook.DEFINITIONS.stream()
                      .flatMap(rule -> rule.ways.stream())
                      .filter(way -> way.from() == stage)
                      .toArray(RuleDefinition.Way[]::new),
                  Rulebook.DEFINITIONS.stream()
                      .flatMap(rule -> Stream.ofNullable(rule.steps.get(stage)))
                      .toArray(RuleDefinition.Step[]::new)));

  private static final Function<Kind, Clause[]> STARTS =
      Rulebook.table(Kind.class, kind -> Rulebook.refusals(Moment.START_AT, kind));

  private final Move move;
  private final History past;
  private List<Position> now = new ArrayList<>(List.of(new Position(Stage.START)));
  private List<Position> spare = new ArrayList<>();

  /**
   * The stage in which the next callback has to run, if that is known. {@link #explore} can stop
   * when it reaches that stage.
   */
  private @Nullable Stage goal;

  Positions(Move move) {
    this.move = move;
    this.past = move.past;
    now.get(0).age = Position.ENTERED;
  }

  /**
   * The current positions. After {@link #admit}, only the positions in which the callback can begin
   * are left.
   */
  List<Position> all() {
    return now;
  }

  /** Adds each position that the loop can get to without running a callback. */
  void explore(@Nullable Stage wanted) {
    goal = wanted;
    for (int index = 0, known = now.size(); index < known; index++) {
      leave(now.get(index));
    }
  }

  private void leave(Position at) {
    Exits exits = EXITS.apply(at.stage);
    move.at = at;
    if ((past.hasWorkFor(at.stage) || past.drainHasWork()) && move.isRefusedBy(exits.leaving)) {
      return;
    }
    for (RuleDefinition.Way way : exits.ways) {
      move.at = at;
      if (way.isOpen().test(move)) {
        turn(at, way.to(), exits);
      }
    }
    turn(at, at.stage.next(), exits);
    if (move.toEnd) {
      turn(at, at.stage.end(), exits);
    }
  }

  private void turn(Position from, @Nullable Stage stage, Exits exits) {
    if (stage == null) {
      return;
    }
    move.at = from;
    move.next = stage;
    if (move.isRefusedBy(exits.turning)) {
      return;
    }
    Position entered = from.enter(firstThatMatters(stage, from), past, move.time);
    entered.repeated = stage == from.stage && stage == entered.stage;
    for (RuleDefinition.Step step : exits.steps) {
      step.apply(move, entered);
    }
    Position changed = add(now, entered);
    // Normally stop at the goal stage, because going round the loop once more would change nothing.
    // There are two exceptions. If a handled error is keeping the loop alive, the next check phase
    // ends that. And if the first timer in one of Node's lists of timers was cancelled or
    // refreshed, the next timers phase may reorder the lists, even if it runs no timer.
    if (changed != null
        && (changed.stage != goal || changed.heldByError || !past.timers.leftLists.isEmpty())) {
      leave(changed);
    }
  }

  /**
   * Skips the stages that have no work, since no rule has anything to check in them. Returns the
   * first stage that is not skipped.
   */
  private Stage firstThatMatters(Stage stage, Position from) {
    if (goal == null || from.heldByError || past.drainHasWork()) {
      return stage;
    }
    Stage found = stage;
    while (found.isInTheMiddleOfATurn() && !past.hasWorkFor(found)) {
      found = requireNonNull(found.next());
    }
    return found;
  }

  /**
   * Adds a position, or merges it into an existing one. Returns the resulting position, or null if
   * nothing changed.
   */
  private static @Nullable Position add(List<Position> positions, Position position) {

    for (int index = 0; index < positions.size(); index++) {
      Position known = positions.get(index);
      if (known.joinsWith(position)) {
        return known.join(position) ? known : null;
      }
    }
    positions.add(position);
    return position;
  }

  /** Keeps the positions in which the callback can begin, and says whether there are any. */
  boolean admit(@Nullable Stage own, boolean anywhere) {
    Clause[] clauses = STARTS.apply(move.work.kind);
    return keep(
        at -> {
          move.at = at;

          return at.stage.phase() == own
              ? !move.isRefusedBy(clauses)
              : anywhere && at.stage.next() != null;
        });
  }

  /** Keeps the positions in which the loop can end, and says whether there are any. */
  boolean admitEnd() {
    return keep(at -> at.stage.next() == null && mayEnd(at));
  }

  private boolean mayEnd(Position at) {
    move.at = at;
    return !move.isRefusedBy(EXITS.apply(at.stage).turning);
  }

  private boolean keep(Predicate<Position> test) {
    spare.clear();
    for (int index = 0; index < now.size(); index++) {
      if (test.test(now.get(index))) {
        spare.add(now.get(index));
      }
    }
    swap();
    return !now.isEmpty();
  }

  /** Updates each remaining position to record that the callback has begun there. */
  void begin() {
    Work work = move.work;
    Stage own = Stage.toRun(work.kind);
    int oldest = past.rank - past.runOfPhaseRank > LONG_RUN ? Position.RAN : OLDEST;
    spare.clear();
    for (int index = 0; index < now.size(); index++) {
      Position at = now.get(index);
      if (own == Stage.IDLE) {
        Position again = at.enter(Stage.RESTART, past, move.time);
        again.age = Position.ENTERED;
        again.heldByError = false;
        add(spare, again);
      }
      if (at.stage.phase() != own) {
        at.age = Math.max(at.age, Position.ENTERED);
      } else if (own == Stage.IDLE) {
        continue;
      } else {
        at.age = Math.min(Math.max(at.age + 1, Position.RAN), oldest);
        at.reached =
            work.kind.isTimer()
                ? Math.max(at.reached, past.timers.deadlineToRunFor(work).earliest())
                : at.reached;
      }
      at.heldByError |= past.goesToErrorHandler(work);
      add(spare, at);
    }
    swap();
  }

  private void swap() {
    List<Position> kept = spare;
    spare = now;
    now = kept;
  }
}
