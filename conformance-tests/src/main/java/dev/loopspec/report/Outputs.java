package dev.loopspec.report;

import dev.loopspec.fixtures.Fixture;
import dev.loopspec.fixtures.FixtureJson;
import dev.loopspec.fixtures.ScenarioJson;
import dev.loopspec.fixtures.TextFiles;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Trace;
import dev.loopspec.verdict.Failure;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;

/** The files that a check leaves behind, and the messages that point to them. */
public final class Outputs {
  /** Where files go unless the caller says otherwise. */
  public static final Path DEFAULT_FOLDER = Path.of("target", "loopspec");

  private final Path folder;
  private final BiFunction<String, String, String> command;

  /**
   * Prepares to write below a folder.
   *
   * @param command makes the command that checks again with one setting, from its name and value
   */
  public Outputs(Path folder, BiFunction<String, String, String> command) {
    this.folder = folder.toAbsolutePath();
    this.command = command;
  }

  /** Writes the spec as a page, and returns the link to one rule in it. */
  public static String link(Path folder, Rule rule) {
    Path page = folder.toAbsolutePath().resolve("spec.html");
    TextFiles.write(page, SpecPage.html());
    return page.toUri() + "#" + rule.id();
  }

  /** Where the files about one subject go. */
  public Path folderOf(String subject) {
    return folder.resolve(subject.replaceAll("[^\\w.-]+", "-"));
  }

  /** Saves a failure's scenario, script and trace, and returns its whole message. */
  public String report(String subject, Failure failure) {
    Rule rule = failure.rule();
    boolean isRulesOwn = failure.fixture().filter(id -> id.startsWith(rule.id() + "/")).isPresent();
    String name =
        rule.id() + (isRulesOwn ? "" : "-" + Fixture.digestOf(failure.script()).substring(0, 6));
    Path saved = folderOf(subject).resolve(name + ".json");
    TextFiles.write(
        saved,
        FixtureJson.format(
            new Fixture(
                "",
                List.of(new Fixture.Variant(failure.trace().scenario(), List.of())),
                List.of())));
    TextFiles.write(
        saved.resolveSibling(name + ".trace.txt"), failure.script() + "\n" + listing(failure));
    String alone =
        failure.goesAwayAlone()
            ? "It did not fail again when played alone. If your loops share state, use: "
                + command.apply("parallelism", "1")
                + "\n"
            : "";
    return FailureText.of(failure)
        + alone
        + failure.fixture().map(id -> "Fixture: " + Plain.text(id) + "\n").orElse("")
        + "Rule:  "
        + link(folder, rule)
        + "\n"
        + "Saved: "
        + Plain.text(saved.toString())
        + "\n"
        + "Again: "
        + (isRulesOwn
            ? command.apply("only", rule.id())
            : command.apply("replay", saved.toString()))
        + "\n";
  }

  private static String listing(Failure failure) {
    Trace trace = failure.trace();
    StringBuilder out = new StringBuilder();
    for (int index = 0; index < trace.events().size(); index++) {
      Event event = trace.events().get(index);
      out.append(
          String.format(
              Locale.ROOT,
              "%s %9.3f ms  %-9s %s\n",
              index == failure.violation().event() ? ">>" : "  ",
              (event.from() - trace.events().get(0).from()) / 1e6,
              ScenarioJson.nameOf(event.type()),
              Names.withKind(trace.scenario(), event.callback())));
    }
    return out + ScenarioJson.nameOf(trace.ending()) + "\n" + trace.detail();
  }
}
