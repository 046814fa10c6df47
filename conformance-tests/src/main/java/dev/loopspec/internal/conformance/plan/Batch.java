package dev.loopspec.internal.conformance.plan;

import dev.loopspec.internal.conformance.plan.axes.Probe;
import dev.loopspec.rules.Rule;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Everything that one wave of a check plays.
 *
 * @param wave the wave
 * @param cases makes the small cases as they are needed, since there may be a million
 * @param series the large programs; those of one series are played one after another
 * @param scripts the scripts to run
 * @param broken the rules that earlier waves have shown not to hold
 */
public record Batch(
    Wave wave,
    Supplier<Stream<Case>> cases,
    List<List<Probe>> series,
    List<FixtureScript> scripts,
    Set<Rule> broken) {}
