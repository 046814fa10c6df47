package dev.loopspec.internal.conformance.report;

import dev.loopspec.internal.conformance.plan.axes.Axis;
import dev.loopspec.internal.conformance.spec.Spec;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Trace;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Everything that the user is shown about one failure.
 *
 * @param rule the rule that is broken
 * @param script the failing program, as a script that Node can run
 * @param fixture the id of the fixture that the program comes from, if any
 * @param axis what the program stresses, if anything: size, time or threads
 * @param outputs what Node prints, and what the loop under test printed
 * @param what what went wrong, as a part of a sentence
 * @param remarks sentences on conditions of the run that the script does not show
 * @param usualCause the mistake that usually breaks this rule, according to the spec. It is empty
 *     if the evidence does not point to that mistake
 * @param traced the recorded events of the run. It is empty if only the script's output was seen
 */
public record FailureReport(
    Rule rule,
    String script,
    Optional<String> fixture,
    Optional<Axis> axis,
    Lines outputs,
    String what,
    List<String> remarks,
    String usualCause,
    Optional<Traced> traced) {
  /**
   * Printed lines. For a large program they are an excerpt, with "..." for what is left out.
   *
   * @param node the outputs that Node can print, the most common first
   * @param got what the loop under test printed
   * @param firstWrong the index in {@code got} of the first line that Node could not have printed
   */
  public record Lines(List<List<String>> node, List<String> got, int firstWrong) {}

  /**
   * A run, and the place where it goes wrong.
   *
   * @param trace the recorded events of the run
   * @param event the index of the event that breaks the rule. It equals the number of events if the
   *     fault is in how the run ended
   * @param other the id of the callback that should have come first, or -1
   */
  public record Traced(Trace trace, int event, int other) {
    /** Whether the fault is in how the run ended, such as a hang, and not in one of its events. */
    public boolean endsWrongly() {
      return event == trace.events().size();
    }
  }

  FailureReport with(String remark) {
    return new FailureReport(
        rule,
        script,
        fixture,
        axis,
        outputs,
        what,
        Stream.concat(remarks.stream(), Stream.of(remark)).toList(),
        usualCause,
        traced);
  }

  FailureReport withUsualCause() {
    return new FailureReport(
        rule, script, fixture, axis, outputs, what, remarks, Spec.of(rule).usualCause(), traced);
  }

  /**
   * For a hang, the stack of the loop's thread. For an exception, what was thrown. Otherwise the
   * empty string.
   */
  public String ending() {
    return traced.filter(Traced::endsWrongly).map(at -> at.trace.detail()).orElse("");
  }
}
