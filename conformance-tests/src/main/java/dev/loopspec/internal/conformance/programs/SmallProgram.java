package dev.loopspec.internal.conformance.programs;

import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import java.util.Comparator;
import java.util.stream.Stream;

/** A program that is a plain scenario. It is printed and simplified one callback at a time. */
public record SmallProgram(Scenario scenario) implements Program {
  @Override
  public Stream<Program> simpler(Trace failed, Violation violation) {
    return Shrinking.simpler(scenario)
        .distinct()
        .sorted(Comparator.comparingInt(Scenario::size))
        .map(SmallProgram::new);
  }
}
