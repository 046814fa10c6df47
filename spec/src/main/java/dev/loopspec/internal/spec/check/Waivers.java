package dev.loopspec.internal.spec.check;

import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Kind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides whether a refusal stands, given the rules that are taken to be broken. */
final class Waivers {
  private final Set<RuleDefinition> waived = new HashSet<>();
  private final List<RuleDefinition> covering = new ArrayList<>();
  private final Set<RuleDefinition> haveRefused = new HashSet<>();
  private final Set<Kind> floating = EnumSet.noneOf(Kind.class);
  private final @Nullable RuleDefinition underTest;

  /**
   * With a rule under test, what that rule would account for is excused only by a rule of a lower
   * level.
   */
  Waivers(Set<Rule> rules, @Nullable Rule underTest) {
    this.underTest = underTest == null ? null : Rulebook.definitionOf(underTest);
    for (Rule rule : rules) {
      RuleDefinition definition = Rulebook.definitionOf(rule);
      waived.add(definition);
      if (definition.covered != null || definition.coveredOnceBroken != null) {
        covering.add(definition);
      }
      if (definition.floats) {
        definition.placed.forEach(kind -> floating.addAll(Kinds.ofSamePhaseAs(kind)));
      }
    }
  }

  boolean isEmpty() {
    return waived.isEmpty();
  }

  boolean letRunAnywhere(Kind kind) {
    return floating.contains(kind);
  }

  /** Whether a rule has been broken in a way after which the run shows nothing for sure. */
  boolean coverAllThatFollows() {
    return !haveRefused.isEmpty();
  }

  boolean upholds(Move refusal) {
    for (int index = 0; index < Rulebook.PERMISSIONS.size(); index++) {
      if (Rulebook.PERMISSIONS.get(index).test(refusal)) {
        return false;
      }
    }
    RuleDefinition refusing = refusal.asked();
    if (refusing.coveredOnceBroken != null) {
      haveRefused.add(refusing);
    }
    if (waived.isEmpty()) {
      return true;
    }
    Rule tested = underTest != null && accountsFor(underTest, refusal) ? underTest.rule : null;
    if (waived.contains(refusing) && excuses(refusing, tested)) {
      return false;
    }
    for (RuleDefinition rule : covering) {
      if (excuses(rule, tested) && accountsFor(rule, refusal)) {
        return false;
      }
    }
    return true;
  }

  private static boolean excuses(RuleDefinition waived, @Nullable Rule tested) {
    return tested == null || waived.rule.level().compareTo(tested.level()) > 0;
  }

  private boolean accountsFor(RuleDefinition rule, Move refusal) {
    return rule == refusal.asked()
        || (rule.covered != null && rule.covered.test(refusal))
        || (rule.coveredOnceBroken != null
            && haveRefused.contains(rule)
            && rule.coveredOnceBroken.test(refusal));
  }
}
