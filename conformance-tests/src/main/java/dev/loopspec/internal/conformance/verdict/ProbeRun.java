package dev.loopspec.internal.conformance.verdict;

import dev.loopspec.internal.conformance.axes.Probe;
import dev.loopspec.internal.conformance.axes.Program;
import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.loop.Completers;
import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Trace;
import java.util.Optional;
import java.util.Set;

/**
 * One run of a probe's program, at some size or in a simpler form.
 *
 * @param probe the probe
 * @param program what was played
 * @param trace the run
 * @param completers the threads that completed its I/O, if any
 */
record ProbeRun(Probe probe, Program program, Trace trace, Optional<Completers> completers) {
  static ProbeRun of(Probe probe, Program program, boolean hasty, CasePlayer player) {
    Conditions conditions = probe.conditions(hasty);
    Trace trace = player.trace(program.scenario(), conditions);
    return new ProbeRun(probe, program, trace, Optional.ofNullable(conditions.completers()));
  }

  int oversleeps() {
    return completers.map(Completers::oversleeps).orElse(0);
  }

  /** Whether it was a race in which the threads hardly ever ran at the same moment. */
  boolean hadNoChance() {
    return probe.isRace() && completers.filter(Completers::wasHeldUp).isPresent();
  }

  Optional<Violation> violation(Set<Rule> waived) {
    return Checker.check(trace, waived);
  }

  boolean hung() {
    return trace.ending() == Trace.Ending.STALLED;
  }

  boolean isWhole() {
    return !hung() && trace.ending() != Trace.Ending.CUT;
  }

  int progress() {
    return program.progress(trace, trace.events().size());
  }
}
