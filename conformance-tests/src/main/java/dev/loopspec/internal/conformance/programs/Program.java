package dev.loopspec.internal.conformance.programs;

import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A test program. It provides a scenario (the program as data, which the kit runs on a loop), a
 * JavaScript script that does the same, and simpler versions of itself for minimising a failure.
 *
 * <p>A large stress program repeats something N times, and N is its size.
 */
public interface Program {
  /** The scenario. For a large program its callbacks print nothing, to save memory. */
  Scenario scenario();

  /** The same program as a script that Node can run. */
  default String script() {
    return ScriptPrinter.print(scenario());
  }

  /**
   * Like {@link #scenario}, but the callbacks print the same lines as in the script, even in a
   * large program.
   */
  default Scenario printing() {
    return scenario();
  }

  /** Simpler programs that may fail as this one did, the most promising first. */
  Stream<Program> simpler(Trace failed, Violation violation);

  /**
   * The rule that the program was written to test. If several rules would explain a failure equally
   * well, this rule is blamed.
   */
  default Optional<Rule> purpose() {
    return Optional.empty();
  }

  /**
   * The number of repetitions, which is the constant N in the script. It is 1 for a program that
   * repeats nothing.
   */
  default int size() {
    return 1;
  }

  /** Returns the same program with another number of repetitions. */
  default Program resized(int size) {
    return this;
  }

  /** Whether each run of this callback counts as one of the N repetitions. */
  default boolean counts(int callback) {
    return false;
  }

  /** How many of the N repetitions had begun before the event with the given index. */
  default int progress(Trace trace, int event) {
    int count = 0;
    for (Event one : trace.events().subList(0, event)) {
      count += one.isBegin() && counts(one.callback()) ? 1 : 0;
    }
    return count;
  }
}
