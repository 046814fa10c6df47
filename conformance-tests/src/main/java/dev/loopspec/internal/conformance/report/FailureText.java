package dev.loopspec.internal.conformance.report;

import dev.loopspec.internal.conformance.spec.Spec;
import dev.loopspec.internal.conformance.text.Escape;
import dev.loopspec.internal.conformance.text.Names;
import dev.loopspec.internal.conformance.verdict.Failure;
import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A failure as its user reads it. */
public final class FailureText {
  private static final int MOST_NODE_ORDERS = 3;
  private static final int MOST_LINES = 14;

  private FailureText() {}

  /** The rule, the script, both orders and what went wrong; without the pointers to files. */
  public static String of(Failure failure) {
    Rule rule = failure.rule();
    Spec.Text text = Spec.of(rule);
    List<String> own =
        failure.printed().isPresent()
            ? failure.got()
            : failure.trace().order(callback -> "(one more " + callback.kind().noun() + ")\n");
    Trace trace = failure.trace();
    // The orders that go furthest with the loop's come first, and the excerpt is around the
    // offending callback.
    List<List<String>> node =
        failure.nodeOrders().stream()
            .sorted(
                Comparator.comparingInt(
                    order ->
                        own.size() <= MOST_LINES
                            ? 0
                            : -Arrays.mismatch(order.toArray(), own.toArray())))
            .limit(MOST_NODE_ORDERS)
            .toList();
    int offending =
        failure.printed().isPresent()
            ? failure.printed().get().firstWrong()
            : new Trace(
                    trace.scenario(),
                    trace.events().subList(0, failure.violation().event()),
                    Trace.Ending.CUT)
                .order(callback -> "\n")
                .size();
    int from = Math.max(0, offending - MOST_LINES / 2);
    String between =
        Stream.concat(own.stream(), node.stream().flatMap(List::stream))
                .anyMatch(line -> line.contains(" "))
            ? ", "
            : " ";
    StringBuilder out =
        new StringBuilder(
            rule.id()
                + (rule.level() == Level.MUST
                    ? " broken (MUST)\n"
                    : " differs from Node (SHOULD)\n"));
    out.append(text.sentence())
        .append("\n\n")
        .append(Escape.lines(failure.script().strip()).indent(2).replaceAll("(?m)^ +$", ""))
        .append('\n');
    for (int index = 0; index < node.size(); index++) {
      out.append(index == 0 ? "  Node:       " : "  or:         ")
          .append(excerpt(node.get(index), from, between))
          .append('\n');
    }
    out.append("  your loop:  ")
        .append(excerpt(own, from, between))
        .append("    ")
        .append(whatHappened(failure))
        .append("\n\n");
    failure.remarks().forEach(remark -> out.append(remark).append('\n'));
    if (!failure.trace().detail().isEmpty()
        && failure.violation().event() == failure.trace().events().size()) {
      out.append(Escape.lines(failure.trace().detail())).append("\n\n");
    }
    if (!text.usualCause().isEmpty()) {
      out.append("Usual cause: ").append(text.usualCause()).append('\n');
    }
    return out.toString();
  }

  /** One sentence on the offending callback. */
  public static String whatHappened(Failure failure) {
    Scenario scenario = failure.trace().scenario();
    Violation violation = failure.violation();
    return violation.describe(
        id -> {
          int run =
              (int)
                  failure.trace().events().stream()
                      .limit(violation.event())
                      .filter(event -> event.type() == Event.Type.END && event.callback() == id)
                      .count();
          return id == violation.callback()
              ? Names.bare(scenario, id, run)
              : Names.withKind(scenario, id, run);
        });
  }

  private static String excerpt(List<String> order, int from, String between) {
    int start = order.size() <= MOST_LINES ? 0 : Math.min(from, order.size() - MOST_LINES);
    String shown =
        order.stream()
            .skip(start)
            .limit(MOST_LINES)
            .map(Names::shortened)
            .collect(Collectors.joining(between));
    return order.isEmpty()
        ? "(nothing)"
        : (start > 0 ? "... " : "") + shown + (start + MOST_LINES < order.size() ? " ..." : "");
  }
}
