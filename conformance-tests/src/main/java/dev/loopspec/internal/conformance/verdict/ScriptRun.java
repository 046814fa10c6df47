package dev.loopspec.internal.conformance.verdict;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.conformance.text.Names;
import dev.loopspec.internal.fixtures.Fixture;
import dev.loopspec.internal.fixtures.StoredFixture;
import dev.loopspec.internal.harness.Scripts;
import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.oracle.Judgement;
import dev.loopspec.oracle.Oracle;
import dev.loopspec.rules.Rule;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What came of running a fixture as the script that it is.
 *
 * @param fixture the fixture
 * @param outcome how it went
 * @param remark what to say of that, or nothing
 * @param failure the evidence, if its order was wrong
 */
record ScriptRun(StoredFixture fixture, Outcome outcome, String remark, Optional<Failure> failure) {
  private static final int ERROR_LINES = 6;

  enum Outcome {
    PASSED,
    WRONG_ORDER,
    OTHER_TEXT,
    /** It failed, or printed what cannot be judged. */
    UNDECIDED,
    NOT_RUN
  }

  static ScriptRun of(StoredFixture fixture, Outcome outcome, String remark) {
    return new ScriptRun(fixture, outcome, remark, Optional.empty());
  }

  /**
   * No rule says how many ticks a module such as {@code stream} takes, so none is blamed for it.
   */
  ScriptRun withModulesExcused() {
    return outcome == Outcome.WRONG_ORDER
            && fixture.rule().isEmpty()
            && fixture.script().contains("require(")
        ? of(
            fixture,
            Outcome.UNDECIDED,
            "its script prints another order than on Node, which may lie in a module that it uses")
        : this;
  }

  /** Judges what the script of a case printed, given a sound run of its scenario. */
  static ScriptRun judge(CaseRun sound, Scripts.Printed printed) {
    StoredFixture stored = requireNonNull(sound.source().fixture());
    List<Fixture.Variant> variants = stored.fixture().variants();
    List<List<String>> recorded = variants.stream().flatMap(one -> one.orders().stream()).toList();
    List<String> got = printed.lines();
    if (recorded.contains(got)) {
      return of(stored, Outcome.PASSED, "");
    }
    Set<String> known = recorded.stream().flatMap(List::stream).collect(Collectors.toSet());
    Optional<String> otherText =
        recorded.stream().flatMap(order -> textApart(order, got, known).stream()).findFirst();
    List<Judgement> judgements =
        variants.stream().map(one -> Oracle.judge(one.scenario(), got)).toList();
    if (judgements.stream().anyMatch(Judgement.Permitted.class::isInstance)) {
      return of(stored, Outcome.PASSED, "");
    }
    if (otherText.isPresent()) {
      return of(
          stored, Outcome.OTHER_TEXT, "its output differs only in its text: " + otherText.get());
    }
    if (!stored.fixture().incomplete().isEmpty()
        || !judgements.stream().allMatch(Judgement.Forbidden.class::isInstance)) {
      return of(stored, Outcome.UNDECIDED, "its script printed an order that was never recorded");
    }
    Judgement.Forbidden forbidden =
        judgements.stream()
            .map(Judgement.Forbidden.class::cast)
            .max(Comparator.comparingInt(Judgement.Forbidden::line))
            .orElseThrow();
    int wrong = forbidden.line() - 1;
    if (wrong == got.size() && !printed.error().isEmpty()) {
      return of(
          stored,
          Outcome.UNDECIDED,
          "its script failed: "
              + printed
                  .error()
                  .lines()
                  .filter(line -> !line.isBlank())
                  .limit(ERROR_LINES)
                  .map(String::strip)
                  .collect(Collectors.joining(" | ")));
    }
    // A line that Node never prints is a matter of text, unless a callback printed it that Node
    // never runs.
    Optional<String> unknown = got.stream().filter(line -> !known.contains(line)).findFirst();
    if (unknown.isPresent()
        && (got.indexOf(unknown.get()) != wrong
            || sound.source().scenario().callbacks().stream()
                .noneMatch(one -> one.runs().isEmpty()))) {
      return of(
          stored,
          Outcome.UNDECIDED,
          "its script printed '"
              + Names.shortened(unknown.get())
              + "', which it never does on Node");
    }
    // The oracle cannot see which step of a promise was left out, or added.
    Rule rule =
        stored.rule().filter(own -> own.id().startsWith("promises.")).orElse(forbidden.rule());
    String what =
        (wrong < got.size() ? "at '" + Names.shortened(got.get(wrong)) + "', " : "")
            + forbidden.why();
    return new ScriptRun(
        stored,
        Outcome.WRONG_ORDER,
        "it parts from Node on " + rule,
        Optional.of(
            new Failure(
                rule,
                sound.trace(),
                new Violation(rule, sound.trace().events().size(), -1, -1, what.replace("%", "%%")),
                stored.script(),
                recorded,
                Optional.of(stored.id()),
                Optional.empty(),
                List.of(
                    "The script itself was run. Its scenario passes, so look at what else it relies on."),
                Optional.of(new Failure.Output(got, wrong)),
                false)));
  }

  /**
   * The first difference, if the lines are Node's but for some that it never prints in their place.
   */
  private static Optional<String> textApart(
      List<String> node, List<String> got, Set<String> known) {
    if (node.size() != got.size()
        || IntStream.range(0, got.size())
            .anyMatch(at -> !got.get(at).equals(node.get(at)) && known.contains(got.get(at)))) {
      return Optional.empty();
    }
    int at = Arrays.mismatch(node.toArray(), got.toArray());
    return Optional.of(
        "'"
            + Names.shortened(got.get(at))
            + "' where Node prints '"
            + Names.shortened(node.get(at))
            + "'");
  }
}
