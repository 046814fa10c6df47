package dev.loopspec.internal.conformance.verdict;

import dev.loopspec.internal.conformance.axes.Axis;
import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Trace;
import java.util.List;
import java.util.Optional;

/**
 * The shortest evidence that a rule does not hold.
 *
 * @param rule the rule
 * @param trace a run that shows it
 * @param violation where that run goes wrong
 * @param script a script that Node runs, and that does what the trace's scenario does
 * @param nodeOrders what Node prints for it, the most usual first
 * @param fixture the id of the fixture that it comes from, unless it is a random scenario
 * @param axis the axis of the program that it comes from, of whose run the trace is an excerpt
 * @param remarks sentences on what the script does not show
 * @param printed the output, if only the script itself goes wrong. The trace is then a sound run of
 *     its scenario.
 * @param goesAwayAlone whether it failed only while other scenarios ran beside it
 */
public record Failure(
    Rule rule,
    Trace trace,
    Violation violation,
    String script,
    List<List<String>> nodeOrders,
    Optional<String> fixture,
    Optional<Axis> axis,
    List<String> remarks,
    Optional<Output> printed,
    boolean goesAwayAlone) {
  /**
   * What a script printed.
   *
   * @param lines the lines
   * @param firstWrong the index of the first that Node could not have printed
   */
  public record Output(List<String> lines, int firstWrong) {}

  /** The lines that the subject printed. */
  public List<String> got() {
    return printed.map(Output::lines).orElseGet(trace::order);
  }
}
