package dev.loopspec.internal.conformance.programs;

import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import java.util.Optional;
import java.util.stream.Stream;

/** A scenario, with a script that does the same and the ways in which it can be made simpler. */
public interface Program {
  /** The scenario. For a large program its callbacks print nothing, to save memory. */
  Scenario scenario();

  /** A script that Node runs. */
  default String script() {
    return ScriptPrinter.print(scenario());
  }

  /** The scenario, with the steps that print what the script prints. */
  default Scenario printing() {
    return scenario();
  }

  /** Simpler programs that may fail as this one did, the most promising first. */
  Stream<Program> simpler(Trace failed, Violation violation);

  /**
   * The rule that the program was written to test. If several rules would explain a failure equally
   * well, this one is blamed.
   */
  default Optional<Rule> purpose() {
    return Optional.empty();
  }

  /** The number that the script calls N, or 1 if it has none. */
  default int size() {
    return 1;
  }

  /** The same program with another N. */
  default Program resized(int size) {
    return this;
  }

  /** Whether each run of this callback counts as one of the N repetitions. */
  default boolean counts(int callback) {
    return false;
  }

  /** How many of the N repetitions had begun before an event. */
  default int progress(Trace trace, int event) {
    int count = 0;
    for (Event one : trace.events().subList(0, event)) {
      count += one.isBegin() && counts(one.callback()) ? 1 : 0;
    }
    return count;
  }
}
