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
 * The meaning of one rule: which steps it refuses, and what counts as keeping it.
 *
 * <p>A refusal is a test that calls {@link Move#refuse} and returns its result. A rule's effects on
 * the history and on positions never depend on which rules are waived. So waiving a rule can only
 * let more traces pass.
 */
final class RuleDefinition {
  /** The moments at which a rule is asked. */
  enum Moment {
    /** Any callback begins. */
    ANY_START,
    /**
     * A callback begins in unusual circumstances: when it is not waiting, inside another callback,
     * on another thread, while an error or a rejection is waiting, or as the loop becomes idle or
     * ends.
     */
    UNUSUAL_START,
    /** A callback of a given kind begins. */
    START,
    /**
     * Like START, but the rule is asked once for each position in which the callback could begin.
     */
    START_AT,
    /** The loop moves on although the drain is not finished. */
    GOING_ON,
    /** The loop leaves a stage while work of that stage, or of the drain, waits. */
    LEAVING,
    /** The loop moves from one stage to the next. */
    TURNING,
    /** The trace is over. */
    ENDING
  }

  /** A test, with the kind or stage that it is about, if any. */
  record Clause(
      RuleDefinition owner, Moment moment, @Nullable Enum<?> about, Predicate<Move> test) {}

  /** An extra transition between two stages, which is allowed when the test holds. */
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
   * Refuses a transition out of these stages. {@link Move#next} is the stage that it leads to.
   * Leaving one of the last stages means that the loop ends.
   */
  RuleDefinition refusesToTurn(Set<Stage> stages, Predicate<Move> test) {
    return add(refusals, Moment.TURNING, stages, test);
  }

  RuleDefinition refusesEnding(Predicate<Move> test) {
    return add(refusals, Moment.ENDING, Set.of(), test);
  }

  /**
   * Says that the rule has been tested and kept when a callback of these kinds begins, and the test
   * holds in every position. The test checks that another callback could have run instead.
   */
  RuleDefinition keptBy(Set<Kind> kinds, Predicate<Move> test) {
    return add(keepings, Moment.START_AT, kinds, test);
  }

  /**
   * Like {@link #keptBy}, for any kind of callback. Such a rule is never given as the reason for a
   * callback's position.
   */
  RuleDefinition keptByAnyStart(Predicate<Move> test) {
    return add(keepings, Moment.ANY_START, Set.of(), test);
  }

  /** The rule is kept by a run that came to its end, if the test holds there. */
  RuleDefinition keptAtEnd(Predicate<Move> test) {
    return add(keepings, Moment.ENDING, Set.of(), test);
  }

  /**
   * Says that this rule decides in which phase these kinds of callback run. It is given as the
   * reason for such a callback's position if no other rule applies.
   */
  RuleDefinition places(Set<Kind> kinds) {
    placed.addAll(kinds);
    return this;
  }

  /**
   * Makes this rule overrule any refusal by another rule that matches the test, even when no rule
   * is waived.
   */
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
