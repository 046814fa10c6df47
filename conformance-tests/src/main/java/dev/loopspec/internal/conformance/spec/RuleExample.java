package dev.loopspec.internal.conformance.spec;

import dev.loopspec.internal.fixtures.FixtureFolder;
import dev.loopspec.internal.fixtures.StoredFixture;
import dev.loopspec.rules.Rule;
import java.util.List;
import java.util.Optional;

/** The example of a rule, in a form that a reader can paste into Node. */
public final class RuleExample {
  private RuleExample() {}

  /**
   * The script of the rule's fixture, helpers included, and in comments what Node prints for it.
   */
  public static String of(Rule rule) {
    String example = Spec.of(rule).example();
    StoredFixture stored =
        FixtureFolder.bundled().stream()
            .filter(one -> one.rule().equals(Optional.of(rule)) && one.script().endsWith(example))
            .findFirst()
            .orElseThrow();
    List<String> outputs =
        stored.fixture().orders().stream()
            .distinct()
            .map(lines -> lines.isEmpty() ? "nothing" : String.join(", ", lines))
            .toList();
    return stored.script() + "// Node prints: " + String.join("\n// or: ", outputs) + "\n";
  }
}
