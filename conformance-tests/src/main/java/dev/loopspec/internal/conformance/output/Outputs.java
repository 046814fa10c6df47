package dev.loopspec.internal.conformance.output;

import dev.loopspec.explore.ScheduleFailure;
import dev.loopspec.internal.conformance.report.FailureReport;
import dev.loopspec.internal.conformance.report.FailureText;
import dev.loopspec.internal.conformance.report.Verdict;
import dev.loopspec.internal.conformance.report.html.SchedulePage;
import dev.loopspec.internal.conformance.report.html.VerdictPage;
import dev.loopspec.internal.conformance.text.Escape;
import dev.loopspec.internal.conformance.text.Names;
import dev.loopspec.internal.fixtures.BadInputException;
import dev.loopspec.internal.fixtures.Fixture;
import dev.loopspec.internal.fixtures.FixtureJson;
import dev.loopspec.internal.fixtures.ScenarioJson;
import dev.loopspec.internal.fixtures.TextFiles;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Trace;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/**
 * Writes the output files of a check, such as the HTML report and the failing scenarios, and builds
 * the messages that point to those files.
 */
public final class Outputs {
  /** Where files go unless the caller says otherwise. */
  public static final Path DEFAULT_FOLDER = Path.of("target", "loopspec");

  private static final int EVENTS_AROUND = 1000;

  private final Path folder;
  private final Function<Map<String, String>, String> command;

  /**
   * Prepares to write files below a folder.
   *
   * @param command builds the command that repeats the check, given new values for the settings
   *     {@code only} and {@code replay}
   */
  public Outputs(Path folder, Function<Map<String, String>, String> command) {
    this.folder = folder.toAbsolutePath();
    this.command = command;
  }

  /**
   * Writes the verdict as an HTML page. Returns a line for the user that links to the page, or that
   * says why the page could not be written.
   */
  public String page(Verdict verdict) {
    try {
      return "Report: " + writePage(folderOf(verdict.subject()).resolve("report.html"), verdict);
    } catch (BadInputException unwritable) {
      return "No report: " + Escape.text(String.valueOf(unwritable.getMessage()));
    }
  }

  /** Writes the verdict as an HTML page into the given file, and returns the link to the page. */
  public URI writePage(Path file, Verdict verdict) {
    return VerdictPage.write(file, verdict, failure -> save(verdict.subject(), failure).again());
  }

  /**
   * Writes the HTML page for a Java program that has failed in one of the callback orders that were
   * tried. Returns a line for the user that links to the page, or that says why the page could not
   * be written.
   */
  public String page(String program, ScheduleFailure failure) {
    try {
      return "Report: "
          + SchedulePage.write(folderOf(program).resolve("report.html"), program, failure);
    } catch (BadInputException unwritable) {
      return "No report: " + Escape.text(String.valueOf(unwritable.getMessage()));
    }
  }

  private Path folderOf(String subject) {
    return folder.resolve(subject.replaceAll("[^\\w.-]+", "-"));
  }

  /**
   * Returns the full message for a failure. It also saves the failing scenario, its script and its
   * recorded events, if the files can be written.
   */
  public String report(String subject, FailureReport failure) {
    Saved saved = save(subject, failure);
    return FailureText.of(failure)
        + failure.fixture().map(id -> "Fixture: " + Escape.text(id) + "\n").orElse("")
        + saved.pointers()
        + "\nAgain: "
        + saved.again()
        + "\n";
  }

  /**
   * A failure that has been saved.
   *
   * @param pointers the lines that point to the rule and to the saved files
   * @param again the command that reproduces the failure
   */
  private record Saved(String pointers, String again) {}

  private Saved save(String subject, FailureReport failure) {
    Rule rule = failure.rule();
    boolean isScript = failure.axis().isPresent() || failure.traced().isEmpty();
    boolean isRulesOwn = failure.fixture().filter(id -> id.startsWith(rule.id() + "/")).isPresent();
    String name =
        rule.id() + (isRulesOwn ? "" : "-" + Fixture.digestOf(failure.script()).substring(0, 6));
    // A large stress program is saved as a script, because its scenario may be huge as JSON.
    Path saved = folderOf(subject).resolve(name + (isScript ? ".js" : ".json"));
    Path spec = folder.resolve("spec.html");
    String files;
    Map<String, String> again;
    try {
      TextFiles.write(
          saved,
          isScript
              ? failure.script()
              : FixtureJson.format(
                  new Fixture(
                      "",
                      List.of(
                          new Fixture.Variant(
                              failure.traced().orElseThrow().trace().scenario(), List.of())),
                      List.of())));
      TextFiles.write(
          saved.resolveSibling(name + ".trace.txt"), failure.script() + "\n" + listing(failure));
      TextFiles.write(spec, SpecPage.html());
      files =
          "Rule:  " + spec.toUri() + "#" + rule.id() + "\nSaved: " + Escape.text(saved.toString());
      again = Map.of("replay", saved.toString());
    } catch (BadInputException unwritable) {
      files = "Not saved: " + Escape.text(String.valueOf(unwritable.getMessage()));
      again = Map.of();
    }
    return new Saved(
        files,
        command.apply(
            isRulesOwn
                ? Map.of("only", rule.id())
                : failure.traced().isEmpty()
                    ? Map.of("only", failure.fixture().orElseThrow())
                    : failure.axis().map(axis -> Map.of("only", axis.toString())).orElse(again)));
  }

  /**
   * Returns the events before and after the one that broke the rule, with their times. If no events
   * were recorded, it returns the script's output.
   */
  private static String listing(FailureReport failure) {
    if (failure.traced().isEmpty()) {
      return String.join("\n", failure.outputs().got()) + "\n";
    }
    Trace trace = failure.traced().get().trace();
    int wrong = failure.traced().get().event();
    StringBuilder out = new StringBuilder();
    for (int index = Math.max(0, wrong - EVENTS_AROUND);
        index < Math.min(trace.events().size(), wrong + EVENTS_AROUND);
        index++) {
      Event event = trace.events().get(index);
      out.append(
          String.format(
              Locale.ROOT,
              "%s %9.3f ms  %-9s %s\n",
              index == wrong ? ">>" : "  ",
              (event.from() - trace.events().get(0).from()) / 1e6,
              ScenarioJson.nameOf(event.type()),
              Names.withKind(trace.scenario(), event.callback())));
    }
    return out + ScenarioJson.nameOf(trace.ending()) + "\n" + trace.detail();
  }
}
