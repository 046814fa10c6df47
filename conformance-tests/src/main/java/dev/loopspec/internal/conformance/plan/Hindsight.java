package dev.loopspec.internal.conformance.plan;

import dev.loopspec.internal.harness.Variation;
import dev.loopspec.rules.Rule;
import java.util.List;
import java.util.Set;

/**
 * The results so far that affect which programs the next part of a check runs.
 *
 * @param broken the rules that are already known to be broken
 * @param failedVariations the special conditions under which a run has failed, such as callbacks
 *     that throw an unusual class of error
 * @param soundFixtures the fixtures whose scenarios have passed in every run
 */
public record Hindsight(
    Set<Rule> broken, Set<Variation> failedVariations, List<FixtureScript> soundFixtures) {}
