package dev.loopspec.internal.conformance.report;

import dev.loopspec.internal.conformance.evidence.Failure;
import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.conformance.evidence.ScriptRun;
import dev.loopspec.internal.conformance.plan.Case;
import dev.loopspec.internal.conformance.plan.Origin;
import dev.loopspec.internal.conformance.plan.axes.Axis;
import dev.loopspec.internal.conformance.text.Names;
import dev.loopspec.internal.fixtures.StoredFixture;
import dev.loopspec.internal.harness.loop.LoopSubject;
import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.oracle.Oracle;
import dev.loopspec.oracle.Order;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns the evidence of a failure into what the user is shown. */
public final class Presenter {
  /** An output of more lines than this is cut down to the lines around the first wrong line. */
  private static final int MOST_LINES = 100;

  private static final int LINES_AROUND = 4;
  private static final String MORE = "...";

  private Presenter() {}

  /** The report of a failure. */
  public static FailureReport of(Failure failure) {
    if (failure instanceof Failure.WrongTrace wrong) {
      return ofRun(wrong.rule(), wrong.run(), wrong.violation(), wrong.remarks());
    }
    if (failure instanceof Failure.Measured measured) {
      int callback = measured.run().trace().events().get(measured.event()).callback();
      return ofRun(
          measured.rule(),
          measured.run(),
          new Violation(measured.rule(), measured.event(), callback, -1, measured.finding()),
          List.of());
    }
    return ofScript((Failure.WrongOutput) failure);
  }

  private static FailureReport ofScript(Failure.WrongOutput failure) {
    ScriptRun run = failure.run();
    StoredFixture stored = run.fixture();
    String remark =
        "This output came from running the script itself. When the kit scheduled the same callbacks with its own code, their order was right. So look at what else the script uses, such as other functions or extra arguments.";
    return new FailureReport(
        failure.rule(),
        stored.script(),
        Optional.of(stored.id()),
        Optional.empty(),
        new FailureReport.Lines(stored.fixture().orders(), run.lines(), run.wrongLine()),
        run.what(),
        Stream.concat(Stream.of(remark), failure.remarks().stream()).toList(),
        "",
        Optional.empty());
  }

  private static FailureReport ofRun(
      Rule rule, Run run, Violation violation, List<String> remarks) {
    Case source = run.source();
    Trace played = run.trace();
    Trace trace =
        new Trace(
            source.program().printing(),
            played.events(),
            played.ending(),
            played.detail(),
            played.waitingCpuNanos());
    Optional<Axis> axis = source.axis();
    List<String> got = trace.order(callback -> "(one more " + callback.kind().noun() + ")\n");
    int firstWrong =
        new Trace(trace.scenario(), trace.events().subList(0, violation.event()), Trace.Ending.CUT)
            .order(callback -> "\n")
            .size();
    return new FailureReport(
        rule,
        source.script(),
        source.fixture().map(StoredFixture::id),
        axis,
        source.isLarge()
            ? excerpt(trace.scenario(), axis.orElseThrow(), got, firstWrong)
            : new FailureReport.Lines(nodeOrders(source), got, firstWrong),
        whatHappened(trace, violation),
        Stream.concat(
                VariationText.of(source.conditions().variation(), trace.scenario()).stream(),
                remarks.stream())
            .toList(),
        "",
        Optional.of(new FailureReport.Traced(trace, violation.event(), violation.other())));
  }

  private static List<List<String>> nodeOrders(Case source) {
    return source.origin() instanceof Origin.Recorded fixture && !fixture.recorded().isEmpty()
        ? fixture.recorded()
        : Oracle.orders(source.program().scenario(), Duration.ofMillis(1)).orders().stream()
            .map(Order::lines)
            .toList();
  }

  /**
   * Returns the outputs to show for a large stress program, cut down to the lines around the first
   * wrong line.
   *
   * <p>Such a program has too many possible outputs to list, so the output of loopspec's reference
   * loop is shown as Node's. The two loops may legally resolve a race in different ways. So if the
   * reference loop's output already differs from {@code got} before the excerpt begins, it is
   * omitted.
   */
  private static FailureReport.Lines excerpt(
      Scenario scenario, Axis axis, List<String> got, int firstWrong) {
    int from = Math.max(0, Math.min(firstWrong, got.size()) - LINES_AROUND);
    Optional<List<String>> node =
        Optional.of(axis)
            .filter(any -> axis != Axis.THREADS)
            .map(
                any ->
                    LoopSubject.of(() -> ReferenceLoop.onVirtualClock().withoutWarnings())
                        .play(scenario)
                        .order())
            .filter(
                order ->
                    order.size() >= from && order.subList(0, from).equals(got.subList(0, from)));
    if (Math.max(got.size(), node.map(List::size).orElse(0)) <= MOST_LINES) {
      return new FailureReport.Lines(node.stream().toList(), got, firstWrong);
    }
    return new FailureReport.Lines(
        node.map(order -> window(order, from)).stream().toList(),
        window(got, from),
        firstWrong - from + (from > 0 ? 1 : 0));
  }

  private static List<String> window(List<String> lines, int from) {
    int to = Math.min(lines.size(), from + 2 * LINES_AROUND);
    List<String> window = new ArrayList<>(from > 0 ? List.of(MORE) : List.of());
    window.addAll(lines.subList(from, to));
    window.addAll(to < lines.size() ? List.of(MORE) : List.of());
    return window;
  }

  private static String whatHappened(Trace trace, Violation violation) {
    return violation.describe(
        id -> {
          int run =
              (int)
                  trace.events().stream()
                      .limit(violation.event())
                      .filter(event -> event.type() == Event.Type.END && event.callback() == id)
                      .count();
          return id == violation.callback()
              ? Names.bare(trace.scenario(), id, run)
              : Names.withKind(trace.scenario(), id, run);
        });
  }
}
