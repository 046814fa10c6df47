package dev.loopspec.internal.conformance.axes;

import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import java.util.Optional;
import java.util.stream.Stream;

/** A scenario that may be huge, and the short script that does the same. */
public interface Program {
  /** The scenario. It prints nothing, to save room. */
  Scenario scenario();

  /** A script that Node runs. */
  String script();

  /** What the script prints for a run of a callback. */
  String label(int callback, int run);

  /** Simpler programs that may fail as this one did, the most promising first. */
  Stream<Program> simpler(Trace failed, Violation violation);

  /** The rule that it is there to test, which is blamed first where several would do. */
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

  /** Whether a run of this callback is one of the N. */
  default boolean counts(int callback) {
    return false;
  }

  /** How many of the N had begun before an event. */
  default int progress(Trace trace, int event) {
    int count = 0;
    for (Event one : trace.events().subList(0, event)) {
      count += one.isBegin() && counts(one.callback()) ? 1 : 0;
    }
    return count;
  }
}
