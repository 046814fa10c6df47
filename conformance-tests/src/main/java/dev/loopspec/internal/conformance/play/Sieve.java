package dev.loopspec.internal.conformance.play;

import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.rules.Rule;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Limits how many failing runs are kept, so that one fault cannot fill the heap with evidence. Runs
 * that only differ on a SHOULD rule never take the room of a run that breaks a MUST rule.
 */
final class Sieve {
  private final Set<Rule> broken;
  private final Set<Rule> tolerated;
  private final int mostOfASort;
  private final AtomicInteger mild = new AtomicInteger();
  private final AtomicInteger grave = new AtomicInteger();

  Sieve(Set<Rule> broken, Set<Rule> known, int mostOfASort) {
    this.broken = broken;
    this.tolerated = Rulebook.withEveryShould(broken);
    this.tolerated.addAll(known);
    this.mostOfASort = mostOfASort;
  }

  /** Whether a run goes wrong in a way that the rules broken so far do not explain. */
  boolean isNews(Run run) {
    return !run.passes(broken);
  }

  /** Whether there is room to keep one more run that shows a new fault. */
  boolean admits(Run run) {
    return (run.passes(tolerated) ? mild : grave).incrementAndGet() <= mostOfASort;
  }
}
