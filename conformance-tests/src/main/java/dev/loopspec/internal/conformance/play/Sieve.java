package dev.loopspec.internal.conformance.play;

import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.rules.Rule;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Limits how many failing runs are kept as evidence, so that one fault cannot fill the heap. Runs
 * that break a MUST rule and runs that only differ on a SHOULD rule have separate limits. So the
 * less serious runs cannot crowd out the serious ones.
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

  /**
   * Whether a run shows a new fault, which means that it fails even if the checker ignores the
   * rules that were already found to be broken.
   */
  boolean isNews(Run run) {
    return !run.passes(broken);
  }

  /**
   * Counts one more run that shows a new fault, and returns whether it is within the limit and may
   * be kept.
   */
  boolean admits(Run run) {
    return (run.passes(tolerated) ? mild : grave).incrementAndGet() <= mostOfASort;
  }
}
