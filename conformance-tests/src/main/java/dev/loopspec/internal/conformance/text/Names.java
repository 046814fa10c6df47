package dev.loopspec.internal.conformance.text;

import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses the names by which failure messages refer to the callbacks of a test program. */
public final class Names {
  private static final int LONGEST = 40;

  private Names() {}

  /** Names a callback by the first line that it prints, or by its kind if it prints nothing. */
  public static String bare(Scenario scenario, int id, int run) {
    String noun = scenario.kind(id).noun();
    return label(scenario, id, run)
        .orElse(
            id == 0
                ? "the " + noun
                : scenario.callback(id).runs().isEmpty()
                    ? "the " + noun + " that Node never runs"
                    : "the " + noun + " that prints nothing");
  }

  /** Names a callback by its kind and the first line that it prints. */
  public static String withKind(Scenario scenario, int id) {
    return withKind(scenario, id, 0);
  }

  /**
   * Like {@link #withKind(Scenario, int)}, for one particular run of a callback that runs several
   * times.
   */
  public static String withKind(Scenario scenario, int id, int run) {
    return id == 0
        ? "the main script"
        : label(scenario, id, run)
            .map(label -> scenario.kind(id).noun() + " " + label)
            .orElseGet(() -> bare(scenario, id, run));
  }

  private static Optional<String> label(Scenario scenario, int id, int run) {
    return Stream.of(run, 0)
        .flatMap(one -> scenario.callback(id).steps(one).stream())
        .map(Step::text)
        .filter(text -> !text.isEmpty())
        .findFirst()
        .map(text -> "'" + shortened(text) + "'");
  }

  /** Shortens a printed line to fit into a message, and escapes it. */
  public static String shortened(String text) {
    return Escape.text(text.length() <= LONGEST ? text : text.substring(0, LONGEST - 3) + "...");
  }
}
