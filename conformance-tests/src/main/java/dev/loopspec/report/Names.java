package dev.loopspec.report;

import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.util.Optional;

/** What messages call the callbacks of a scenario. */
public final class Names {
  private static final int LONGEST = 40;

  private Names() {}

  /** A callback by the first line that it prints, or by its kind if it prints none. */
  public static String bare(Scenario scenario, int id) {
    String noun = scenario.kind(id).noun();
    return label(scenario, id)
        .orElse(
            id == 0
                ? "the " + noun
                : scenario.callback(id).runs().isEmpty()
                    ? "the " + noun + " that Node never runs"
                    : "a silent " + noun);
  }

  /** A callback by its kind and the first line that it prints. */
  public static String withKind(Scenario scenario, int id) {
    return id == 0
        ? "the main script"
        : label(scenario, id)
            .map(label -> scenario.kind(id).noun() + " " + label)
            .orElseGet(() -> bare(scenario, id));
  }

  private static Optional<String> label(Scenario scenario, int id) {
    return scenario.callback(id).steps(0).stream()
        .map(Step::text)
        .filter(text -> !text.isEmpty())
        .findFirst()
        .map(text -> "'" + shortened(text) + "'");
  }

  static String shortened(String text) {
    return Plain.text(text.length() <= LONGEST ? text : text.substring(0, LONGEST - 3) + "...");
  }
}
