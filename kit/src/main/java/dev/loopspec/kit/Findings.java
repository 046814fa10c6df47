package dev.loopspec.kit;

import dev.loopspec.internal.conformance.Check;
import dev.loopspec.internal.conformance.output.Outputs;
import dev.loopspec.internal.conformance.report.FailureReport;
import dev.loopspec.internal.conformance.report.FailureText;
import dev.loopspec.internal.conformance.report.Status;
import dev.loopspec.internal.conformance.report.Summary;
import dev.loopspec.internal.conformance.report.Verdict;
import dev.loopspec.internal.fixtures.BadInputException;
import dev.loopspec.internal.harness.Errors;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.UnusableSubjectException;
import dev.loopspec.verdict.Settings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs the conformance check, and turns its outcome into test results: one for each rule, one for
 * each of the user's fixtures (scripts recorded from Node), and one named "overall" for anything
 * else.
 */
final class Findings {
  private Findings() {}

  /** Checks a loop or an engine, and prints the summary and a link to the report. */
  static List<Finding> of(Supplier<Subject> subject, Supplier<Settings> settings, Build build) {
    Verdict verdict;
    try {
      verdict =
          Check.run(
              subject,
              PropertySettings.apply(settings.get(), System.getProperties()),
              played -> {});
    } catch (BadInputException | IllegalArgumentException | UnusableSubjectException unusable) {
      throw withoutStack("loopspec: " + unusable.getMessage());
    } catch (OutOfMemoryError full) {
      throw withoutStack(Errors.OUT_OF_MEMORY);
    }
    Outputs outputs = new Outputs(build.outputFolder(), build::again);
    System.out.print("loopspec: " + Summary.forABuild(verdict));
    System.out.println(outputs.page(verdict));
    Function<FailureReport, String> message = failure -> outputs.report(verdict.subject(), failure);
    List<Finding> findings =
        Stream.of(
                Stream.concat(
                        verdict.failed().stream(),
                        verdict.rules().stream().filter(result -> result.failure().isEmpty()))
                    .map(result -> of(result, message)),
                verdict.ownFixtures().stream().map(result -> of(result, message)),
                Stream.of(overall(verdict)))
            .flatMap(Function.identity())
            .collect(Collectors.toCollection(ArrayList::new));
    // Maven ends its output with a list of the failures, sorted by name. Append the advice on known
    // broken rules to the failure that sorts last, so that the advice is printed at the end.
    IntStream.range(0, findings.size())
        .filter(index -> findings.get(index).fails())
        .boxed()
        .max(Comparator.comparing(index -> findings.get(index).name()))
        .ifPresent(last -> findings.set(last, findings.get(last).followedBy(howToAdopt(verdict))));
    return findings;
  }

  private static String howToAdopt(Verdict verdict) {
    List<String> ids = verdict.idsToListAsKnown();
    return ids.isEmpty()
        ? ""
        : "\n\nTo let the build pass until these rules are fixed, add this method to your test class, or add its knownBroken call to your own configure method:\n"
            + "  @Override protected dev.loopspec.verdict.Settings configure(dev.loopspec.verdict.Settings defaults) {\n"
            + ids.stream()
                .collect(
                    Collectors.joining("\", \"", "    return defaults.knownBroken(\"", "\");\n"))
            + "  }";
  }

  private static Finding of(Verdict.RuleResult result, Function<FailureReport, String> message) {
    String id = result.rule().id();
    if (result.followsFrom().isPresent()) {
      return new Finding(
          id,
          false,
          false,
          id + " is broken too, and is reported under " + result.followsFrom().get());
    }
    return result
        .failure()
        .map(
            failure ->
                new Finding(
                    id,
                    false,
                    result.fails(),
                    FailureText.oneLine(failure),
                    message.apply(failure)))
        .orElse(
            new Finding(
                id,
                result.status() == Status.HELD,
                false,
                id + " " + result.status() + ": " + result.reason()));
  }

  private static Finding of(Verdict.FixtureResult result, Function<FailureReport, String> message) {
    String name = "fixture " + result.id();
    return result
        .failure()
        .map(
            failure ->
                new Finding(
                    name, false, true, FailureText.oneLine(failure), message.apply(failure)))
        .orElse(
            new Finding(
                name, result.skipped().isEmpty(), false, result.id() + ": " + result.skipped()));
  }

  private static Finding overall(Verdict verdict) {
    boolean fails = !verdict.faults().isEmpty() || verdict.isEmpty();
    return new Finding(
        "overall",
        !fails && !verdict.leftOpen(),
        fails,
        Summary.headline(verdict),
        Summary.of(verdict));
  }

  /**
   * Creates an error with no stack trace. The trace would have only the kit's frames, which say
   * nothing about the user's loop.
   */
  static AssertionError withoutStack(String message) {
    AssertionError error = new AssertionError(message);
    error.setStackTrace(new StackTraceElement[0]);
    return error;
  }
}
