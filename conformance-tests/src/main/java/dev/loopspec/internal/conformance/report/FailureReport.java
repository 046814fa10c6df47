package dev.loopspec.internal.conformance.report;

import dev.loopspec.internal.conformance.plan.axes.Axis;
import dev.loopspec.internal.conformance.spec.Spec;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Trace;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that the user is shown of one failure.
 *
 * @param rule the rule that does not hold
 * @param script a script that Node runs, and that does what was played
 * @param fixture the id of the fixture that it comes from, if any
 * @param axis the axis that its program lies on, if any
 * @param outputs what Node and the subject print
 * @param what a clause that says what went wrong
 * @param remarks sentences on conditions of the run that the script does not show
 * @param usualCause the spec's usual cause, or empty if the evidence does not point to it
 * @param traced the run, unless only the script's output was seen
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
   * @param node the orders that Node prints, the most usual first
   * @param got what the subject printed
   * @param firstWrong the index in {@code got} of the first line that Node could not have printed
   */
  public record Lines(List<List<String>> node, List<String> got, int firstWrong) {}

  /**
   * A run, and the place where it goes wrong.
   *
   * @param trace the run
   * @param event the index of the wrong event, or the number of events if the ending is wrong
   * @param other the callback that should have come first, or -1
   */
  public record Traced(Trace trace, int event, int other) {
    /** Whether it is the way in which the run ended that is wrong. */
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
