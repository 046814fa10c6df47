package dev.loopspec.internal.spec.check;

import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * All that one rule means: what it refuses, and what counts as keeping it.
 *
 * <p>A refusal is a test that calls {@link Move#refuse} and returns its result. Nothing that a rule
 * does to the history or to a position depends on which rules are waived, so a waiver can only let
 * more traces pass.
 */
final class RuleDefinition {
  /** The moments at which a rule is asked. */
  enum Moment {
    /** Any callback begins. */
    ANY_START,
    /**
     * A callback begins out of turn, on another thread, while an error or a rejection waits, or as
     * the loop falls idle or ends.
     */
    UNUSUAL_START,
    /** A callback of a kind begins. */
    START,
    /** The same, asked of each position that it can begin in. */
    START_AT,
    /** The loop goes on from a drain that is not over. */
    GOING_ON,
    /** The loop leaves a stage while work of that stage, or of the drain, waits. */
    LEAVING,
    /** The loop takes one of the ways out of a stage. */
    TURNING,
    /** The trace is over. */
    ENDING
  }

  /** A test, with the kind or stage that it is about, if any. */
  record Clause(
      RuleDefinition owner, Moment moment, @Nullable Enum<?> about, Predicate<Move> test) {}

  /** A further way from one stage to another, open when the test holds. */
  record Way(Stage from, Stage to, Predicate<Move> isOpen) {}

  /** What an event changes, after the history has recorded it. */
  interface Effect {
    void apply(History past, Work callback, Event event);
  }

  /** What a step between stages changes in the position that it leads to. */
  interface Step {
    void apply(Move move, Position next);
  }

  final RuleId id;
  final Rule rule;
  final List<Clause> refusals = new ArrayList<>();
  final List<Clause> keepings = new ArrayList<>();
  final List<Way> ways = new ArrayList<>();
  final Map<Event.Type, Effect> effects = new EnumMap<>(Event.Type.class);
  final Map<Stage, Step> steps = new EnumMap<>(Stage.class);
  final Set<Kind> placed = EnumSet.noneOf(Kind.class);
  @Nullable Predicate<Move> permitted;

  private RuleDefinition(RuleId id) {
    this.id = id;
    this.rule = id.rule();
  }

  static RuleDefinition rule(RuleId id) {
    return new RuleDefinition(id);
  }

  private RuleDefinition add(
      List<Clause> clauses,
      Moment moment,
      Collection<? extends Enum<?>> about,
      Predicate<Move> test) {
    if (about.isEmpty()) {
      clauses.add(new Clause(this, moment, null, test));
    }
    about.forEach(one -> clauses.add(new Clause(this, moment, one, test)));
    return this;
  }

  RuleDefinition refusesUnusualStart(Predicate<Move> test) {
    return add(refusals, Moment.UNUSUAL_START, Set.of(), test);
  }

  RuleDefinition refusesStart(Set<Kind> kinds, Predicate<Move> test) {
    return add(refusals, Moment.START, kinds, test);
  }

  RuleDefinition refusesStartAt(Set<Kind> kinds, Predicate<Move> test) {
    return add(refusals, Moment.START_AT, kinds, test);
  }

  RuleDefinition refusesToGoOn(Predicate<Move> test) {
    return add(refusals, Moment.GOING_ON, Set.of(), test);
  }

  RuleDefinition refusesToLeave(Stage stage, Predicate<Move> test) {
    return add(refusals, Moment.LEAVING, Set.of(stage), test);
  }

  /**
   * Refuses a way out of these stages; {@link Move#next} says which is taken. The way out of the
   * last stages is the end.
   */
  RuleDefinition refusesToTurn(Set<Stage> stages, Predicate<Move> test) {
    return add(refusals, Moment.TURNING, stages, test);
  }

  RuleDefinition refusesEnding(Predicate<Move> test) {
    return add(refusals, Moment.ENDING, Set.of(), test);
  }

  /**
   * The rule is kept when such a callback begins and the test holds in every position: it had a
   * rival, and came first.
   */
  RuleDefinition keptBy(Set<Kind> kinds, Predicate<Move> test) {
    return add(keepings, Moment.START_AT, kinds, test);
  }

  /** The same for a rule that is no reason why one callback comes before another. */
  RuleDefinition keptByAnyStart(Predicate<Move> test) {
    return add(keepings, Moment.ANY_START, Set.of(), test);
  }

  /** The rule is kept by a run that came to its end, if the test holds there. */
  RuleDefinition keptAtEnd(Predicate<Move> test) {
    return add(keepings, Moment.ENDING, Set.of(), test);
  }

  /** The rule says where such callbacks run, and is the reason for one that has no rival. */
  RuleDefinition places(Set<Kind> kinds) {
    placed.addAll(kinds);
    return this;
  }

  /** Overrules the refusals of other rules that pass the test, always. */
  RuleDefinition permits(Predicate<Move> test) {
    permitted = test;
    return this;
  }

  RuleDefinition opens(Stage from, Stage to, Predicate<Move> isOpen) {
    ways.add(new Way(from, to, isOpen));
    return this;
  }

  RuleDefinition after(Event.Type type, Effect effect) {
    effects.put(type, effect);
    return this;
  }

  RuleDefinition afterLeaving(Set<Stage> stages, Step step) {
    stages.forEach(stage -> steps.put(stage, step));
    return this;
  }
}
