package dev.loopspec.internal.conformance.report;

import dev.loopspec.internal.conformance.spec.Spec;
import dev.loopspec.internal.conformance.text.Escape;
import dev.loopspec.internal.conformance.text.Names;
import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Formats a failure as plain text for the user. */
public final class FailureText {
  private static final int MOST_NODE_ORDERS = 3;
  private static final int MOST_LINES = 14;

  private FailureText() {}

  /** The failure on one line, for a list of failures. */
  public static String oneLine(FailureReport failure) {
    return title(failure.rule()) + ": " + Escape.text(failure.what());
  }

  private static String title(Rule rule) {
    return rule.id()
        + (rule.level() == Level.MUST ? " broken (MUST)" : " differs from Node (SHOULD)");
  }

  /**
   * Returns the message for a failure: the rule, the script, Node's output, the loop's output and
   * what went wrong. The paths of the saved files are not included.
   */
  public static String of(FailureReport failure) {
    Rule rule = failure.rule();
    Spec.Text text = Spec.of(rule);
    List<String> own = failure.outputs().got();
    // If the output is long, show first those outputs of Node that share the most leading lines
    // with the loop's output. Each output is cut down to the lines around the first wrong line.
    List<List<String>> node =
        failure.outputs().node().stream()
            .sorted(
                Comparator.comparingInt(
                    order ->
                        own.size() <= MOST_LINES
                            ? 0
                            : -Arrays.mismatch(order.toArray(), own.toArray())))
            .limit(MOST_NODE_ORDERS)
            .toList();
    int from = Math.max(0, failure.outputs().firstWrong() - MOST_LINES / 2);
    String between =
        Stream.concat(own.stream(), node.stream().flatMap(List::stream))
                .anyMatch(line -> line.contains(" "))
            ? ", "
            : " ";
    StringBuilder out = new StringBuilder(title(rule) + "\n");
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
        .append(Escape.text(failure.what()))
        .append("\n\n");
    failure.remarks().forEach(remark -> out.append(remark).append('\n'));
    if (!failure.ending().isEmpty()) {
      out.append(Escape.lines(failure.ending())).append("\n\n");
    }
    if (!failure.usualCause().isEmpty()) {
      out.append("Usual cause: ").append(failure.usualCause()).append('\n');
    }
    return out.toString();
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
