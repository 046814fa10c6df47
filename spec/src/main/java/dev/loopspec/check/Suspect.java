package dev.loopspec.check;

import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Trace;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A failing trace, and the waivers known to account for it. Whatever includes one of those accounts
 * for it too, although a further waiver can, rarely, make the checker refuse what it let pass: it
 * changes which positions are merged.
 */
final class Suspect {
  static final int PASSES = Integer.MAX_VALUE;

  final Trace trace;
  final Optional<Rule> purpose;
  private final List<Set<Rule>> accounts = new ArrayList<>();

  Suspect(Blame.Exhibit exhibit) {
    this.trace = exhibit.trace();
    this.purpose = exhibit.purpose();
  }

  boolean passes(Set<Rule> waived) {
    return reach(waived) == PASSES;
  }

  /** The index of the first event that is refused despite the waivers, or {@link #PASSES}. */
  int reach(Set<Rule> waived) {
    if (accounts.stream().anyMatch(waived::containsAll)) {
      return PASSES;
    }
    Optional<Violation> violation = Checker.check(trace, waived);
    if (violation.isEmpty()) {
      accounts.add(EnumSet.copyOf(waived));
    }
    return violation.map(Violation::event).orElse(PASSES);
  }
}
