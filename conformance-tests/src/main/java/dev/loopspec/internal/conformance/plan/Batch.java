package dev.loopspec.internal.conformance.plan;

import dev.loopspec.internal.conformance.plan.axes.Probe;
import dev.loopspec.rules.Rule;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * All the programs to run in one part ("wave") of a check.
 *
 * @param wave the part of the check
 * @param cases creates the small test cases lazily, since there may be a million
 * @param series the large stress programs. The programs of each inner list run one after another
 * @param scripts the fixtures' JavaScript files to run
 * @param broken the rules that earlier waves have shown to be broken
 */
public record Batch(
    Wave wave,
    Supplier<Stream<Case>> cases,
    List<List<Probe>> series,
    List<FixtureScript> scripts,
    Set<Rule> broken) {}
