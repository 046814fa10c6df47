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
 * The executable form of one rule of the spec. It says which steps of a loop the rule refuses
 * (treats as violations). It also says when a run has "kept" the rule, which means that the loop
 * obeyed the rule at a moment when it could have broken it.
 *
 * <p>A refusal is written as a predicate that calls {@link Move#refuse} and returns the result. A
 * rule can be waived, which means that it is assumed to be broken and its refusals are ignored. A
 * rule's effects on the {@link History} and on each {@link Position} never depend on which rules
 * are waived. So waiving a rule can only let more traces pass.
 */
final class RuleDefinition {
  /** The moments in a trace at which the checker evaluates a rule's predicates. */
  enum Moment {
    /** Any callback begins. */
    ANY_START,
    /**
     * A callback begins in unusual circumstances: when it is not queued, inside another callback,
     * on another thread, while an error or a rejection is waiting, or as the loop becomes idle or
     * ends.
     */
    UNUSUAL_START,
    /** A callback of a given kind begins. */
    START,
    /**
     * Like START, but the predicate is evaluated once for each {@link Position} in which the
     * callback could begin.
     */
    START_AT,
    /** The loop goes on although ticks, microtasks or rejection reports are still waiting. */
    GOING_ON,
    /**
     * The loop leaves a stage while callbacks of that stage, ticks, microtasks or rejection reports
     * are still waiting.
     */
    LEAVING,
    /** The loop moves from one stage to the next. */
    TURNING,
    /** The trace is over. */
    ENDING
  }

  /**
   * One predicate of a rule. {@code about} is the kind of callback or the stage that the predicate
   * applies to, or null if it always applies.
   */
  record Clause(
      RuleDefinition owner, Moment moment, @Nullable Enum<?> about, Predicate<Move> test) {}

  /** An extra transition between two stages, which is allowed when {@code isOpen} is true. */
  record Way(Stage from, Stage to, Predicate<Move> isOpen) {}

  /** A further change that a rule makes to the history, after the history has recorded an event. */
  interface Effect {
    void apply(History past, Work callback, Event event);
  }

  /**
   * A change that a rule makes to the new position, when the loop moves from one stage to another.
   */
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
   * Refuses a transition out of these stages. {@link Move#next} is the stage that it leads to. The
   * stages IDLE and OVER have no next stage, so for them the test can refuse to let the loop end.
   */
  RuleDefinition refusesToTurn(Set<Stage> stages, Predicate<Move> test) {
    return add(refusals, Moment.TURNING, stages, test);
  }

  RuleDefinition refusesEnding(Predicate<Move> test) {
    return add(refusals, Moment.ENDING, Set.of(), test);
  }

  /**
   * Counts the rule as kept when a callback of one of these kinds begins, and {@code test} is true
   * in every position that the loop may be in. The test should check that another callback could
   * have run instead.
   */
  RuleDefinition keptBy(Set<Kind> kinds, Predicate<Move> test) {
    return add(keepings, Moment.START_AT, kinds, test);
  }

  /**
   * Like {@link #keptBy}, but for any kind of callback. A rule that is kept in this way is never
   * given as the reason why a callback ran when it did.
   */
  RuleDefinition keptByAnyStart(Predicate<Move> test) {
    return add(keepings, Moment.ANY_START, Set.of(), test);
  }

  /** Counts the rule as kept if a run finishes normally and {@code test} is true at its end. */
  RuleDefinition keptAtEnd(Predicate<Move> test) {
    return add(keepings, Moment.ENDING, Set.of(), test);
  }

  /**
   * Declares that this rule decides in which phase these kinds of callback run. If no other rule
   * applies, this rule is given as the reason why such a callback ran when it did.
   */
  RuleDefinition places(Set<Kind> kinds) {
    placed.addAll(kinds);
    return this;
  }

  /**
   * Makes this rule overrule each refusal by another rule for which {@code test} is true. That
   * happens even when no rule is waived.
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
