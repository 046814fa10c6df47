package dev.loopspec.internal.conformance.programs;

import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import java.util.Comparator;
import java.util.stream.Stream;

/**
 * A program that consists of a single small scenario. Unlike a large stress program it has no
 * repeated part, so each callback is printed and simplified individually.
 */
public record SmallProgram(Scenario scenario) implements Program {
  @Override
  public Stream<Program> simpler(Trace failed, Violation violation) {
    return Shrinking.simpler(scenario)
        .distinct()
        .sorted(Comparator.comparingInt(Scenario::size))
        .map(SmallProgram::new);
  }
}
