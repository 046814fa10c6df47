package dev.loopspec.internal.conformance.plan;

import dev.loopspec.internal.harness.Variation;
import dev.loopspec.rules.Rule;
import java.util.List;
import java.util.Set;

/**
 * What the earlier waves of a check have shown, as far as it matters to the next.
 *
 * @param broken the rules that do not hold; a run that they explain is nothing new
 * @param failedVariations the variations under which a run has failed
 * @param soundFixtures the fixtures whose scenarios have only conformed
 */
public record Hindsight(
    Set<Rule> broken, Set<Variation> failedVariations, List<FixtureScript> soundFixtures) {}
