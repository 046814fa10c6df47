package dev.loopspec.verdict;

import dev.loopspec.check.Blame;
import dev.loopspec.check.Checker;
import dev.loopspec.check.Violation;
import dev.loopspec.fixtures.StoredFixture;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Trace;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A case and one run of it.
 *
 * @param source the case
 * @param trace the run
 * @param conforms whether the checker accepts it with no rule waived
 */
record Played(Case source, Trace trace, boolean conforms) {
  Blame.Exhibit exhibit() {
    return new Blame.Exhibit(
        trace, Optional.ofNullable(source.fixture()).flatMap(StoredFixture::rule));
  }

  /** Whether it breaks the rule, when the other blamed rules are waived. */
  boolean shows(Rule rule, Set<Rule> blamed) {
    return !conforms
        && violation(rule, blamed).isPresent()
        && Checker.check(trace, blamed).isEmpty();
  }

  /** Whether this run by itself would get the rule blamed. */
  boolean pointsTo(Rule rule) {
    return Blame.of(List.of(exhibit()), Set.of()).contains(rule);
  }

  Optional<Violation> violation(Rule rule, Set<Rule> blamed) {
    Set<Rule> others = EnumSet.copyOf(blamed);
    // What a SHOULD rule accounts for is no evidence against a MUST rule.
    Arrays.stream(Rule.values())
        .filter(other -> other.level().compareTo(rule.level()) > 0)
        .forEach(others::add);
    others.remove(rule);
    return Checker.check(trace, others);
  }
}
