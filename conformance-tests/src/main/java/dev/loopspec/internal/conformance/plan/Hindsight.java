package dev.loopspec.internal.conformance.plan;

import dev.loopspec.internal.harness.Variation;
import dev.loopspec.rules.Rule;
import java.util.List;
import java.util.Set;

/**
 * What the earlier waves of a check have found, as far as the next wave needs to know.
 *
 * @param broken the rules that are already known to be broken
 * @param failedVariations the variations under which a run has failed
 * @param soundFixtures the fixtures whose scenarios have passed in every run
 */
public record Hindsight(
    Set<Rule> broken, Set<Variation> failedVariations, List<FixtureScript> soundFixtures) {}
