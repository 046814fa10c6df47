package dev.loopspec.report;

import dev.loopspec.check.Violation;
import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import dev.loopspec.rules.Spec;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.verdict.Failure;
import java.util.Arrays;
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
        failure.trace().order(callback -> "(one more " + callback.kind().noun() + ")\n");
    List<List<String>> node = failure.nodeOrders().stream().limit(MOST_NODE_ORDERS).toList();
    int from =
        node.isEmpty()
            ? 0
            : Math.max(0, Arrays.mismatch(node.get(0).toArray(), own.toArray()) - MOST_LINES / 2);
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
        .append(Plain.lines(failure.script().strip()).indent(2).replaceAll("(?m)^ +$", ""))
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
    if (!failure.trace().detail().isEmpty()
        && failure.violation().event() == failure.trace().events().size()) {
      out.append(Plain.lines(failure.trace().detail())).append("\n\n");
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
        id -> id == violation.callback() ? Names.bare(scenario, id) : Names.withKind(scenario, id));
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
