package dev.loopspec.internal.spec.check;

import dev.loopspec.internal.spec.check.RuleDefinition.Clause;
import dev.loopspec.internal.spec.check.RuleDefinition.Moment;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Trace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Records which rules a passing run has really tested, by asking each rule at every step. A rule
 * counts as tested, or "kept", if the loop obeyed the rule at a moment when it could have broken
 * it.
 */
final class Reviewer {
  private static final List<Clause> KEEPINGS =
      Rulebook.DEFINITIONS.stream().flatMap(rule -> rule.keepings.stream()).toList();

  private static final Function<Kind, List<Clause>> BY_KIND =
      Rulebook.table(
          Kind.class,
          kind ->
              KEEPINGS.stream()
                  .filter(clause -> clause.moment() == Moment.ANY_START || clause.about() == kind)
                  .toList());

  private static final Function<Kind, Rule> PLACED_BY =
      Rulebook.table(
          Kind.class,
          kind ->
              Rulebook.DEFINITIONS.stream()
                  .filter(rule -> rule.placed.contains(kind.queue()))
                  .findFirst()
                  .orElseThrow()
                  .rule);

  private final Set<Rule> kept = new HashSet<>();
  private final List<Rule> reasons = new ArrayList<>();

  /**
   * Records the rules that the loop has kept by starting this callback now. One of those rules is
   * picked as the reason why the callback ran at this point.
   *
   * <p>A MAY rule is preferred to a SHOULD, and a SHOULD to a MUST. Among rules of the same level,
   * those that decide in which phase a callback runs are picked last, because they say the least.
   * If there is still a tie, the first rule in the spec wins.
   */
  void begins(Move move, List<Position> positions, boolean spoilt) {
    RuleDefinition reason = null;
    for (Clause clause : BY_KIND.apply(move.work.kind)) {
      if (!spoilt
          && positions.stream()
              .allMatch(
                  at -> {
                    move.at = at;
                    return clause.test().test(move);
                  })) {
        RuleDefinition rule = clause.owner();
        kept.add(rule.rule);
        reason =
            clause.moment() == Moment.START_AT && (reason == null || saysMore(rule, reason))
                ? rule
                : reason;
      }
    }
    reasons.add(reason == null ? PLACED_BY.apply(move.work.kind) : reason.rule);
  }

  private static boolean saysMore(RuleDefinition rule, RuleDefinition other) {
    int byLevel = rule.rule.level().compareTo(other.rule.level());
    return byLevel > 0 || (byLevel == 0 && rule.placed.isEmpty() && !other.placed.isEmpty());
  }

  Review ends(Move move, boolean spoilt) {
    if (!spoilt && (move.endsAs(Trace.Ending.ENDED) || move.endsAs(Trace.Ending.SETTLED))) {
      KEEPINGS.stream()
          .filter(clause -> clause.moment() == Moment.ENDING && clause.test().test(move))
          .forEach(clause -> kept.add(clause.owner().rule));
    }
    return new Review(Set.copyOf(kept), List.copyOf(reasons));
  }
}
