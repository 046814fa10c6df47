package dev.loopspec.internal.conformance.play;

import dev.loopspec.internal.conformance.evidence.ScriptRun;
import dev.loopspec.internal.conformance.plan.FixtureScript;
import dev.loopspec.internal.conformance.text.Names;
import dev.loopspec.internal.fixtures.Fixture;
import dev.loopspec.internal.fixtures.StoredFixture;
import dev.loopspec.internal.harness.Scripts;
import dev.loopspec.oracle.Judgement;
import dev.loopspec.oracle.Oracle;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Step;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Compares what a fixture's script printed with what Node can print. */
final class ScriptJudge {
  private final FixtureScript script;
  private final List<Fixture.Variant> variants;
  private final List<List<String>> recorded;
  private final Set<String> knownLines;
  private final Scripts.Printed printed;
  private final List<String> got;

  private ScriptJudge(FixtureScript script, Scripts.Printed printed) {
    this.script = script;
    this.variants = script.fixture().fixture().variants();
    this.recorded = script.fixture().fixture().orders();
    this.knownLines = recorded.stream().flatMap(List::stream).collect(Collectors.toSet());
    this.printed = printed;
    this.got = printed.lines();
  }

  /** The most lines that Node has printed for a fixture. */
  static int mostLines(StoredFixture stored) {
    return stored.fixture().orders().stream().mapToInt(List::size).max().orElse(0);
  }

  static ScriptRun judge(FixtureScript script, Scripts.Printed printed) {
    return new ScriptJudge(script, printed).judge();
  }

  private ScriptRun judge() {
    if (printed.end() == Scripts.End.HUNG) {
      return result(ScriptRun.Outcome.HUNG, got.size(), "the script did not end");
    }
    if (printed.end() == Scripts.End.CRASHED && !mayFailOnNode()) {
      return crashed();
    }
    if (recorded.contains(got)) {
      return result(ScriptRun.Outcome.PASSED, 0, "");
    }
    List<Judgement> judgements =
        variants.stream().map(one -> Oracle.judge(one.scenario(), got)).toList();
    if (judgements.stream().anyMatch(Judgement.Permitted.class::isInstance)) {
      return result(ScriptRun.Outcome.PASSED, 0, "");
    }
    return recorded.stream()
        .filter(this::differsOnlyInText)
        .findFirst()
        .map(this::wrongText)
        .orElseGet(() -> wrongOrder(judgements));
  }

  /** Whether the script can also end with an error or a nonzero exit status on Node. */
  private boolean mayFailOnNode() {
    return variants.stream()
        .map(Fixture.Variant::scenario)
        .anyMatch(
            scenario ->
                scenario.steps().anyMatch(step -> step.op() == Step.Op.EXIT)
                    || scenario.callbacks().stream()
                        .map(Callback::kind)
                        .anyMatch(scenario::isUnhandled));
  }

  private boolean differsOnlyInText(List<String> node) {
    return node.size() == got.size()
        && IntStream.range(0, got.size())
            .allMatch(at -> got.get(at).equals(node.get(at)) || !knownLines.contains(got.get(at)));
  }

  private ScriptRun wrongText(List<String> node) {
    int at = Arrays.mismatch(node.toArray(), got.toArray());
    return result(
        ScriptRun.Outcome.WRONG_TEXT,
        at,
        "the script printed " + quoted(got.get(at)) + " where Node prints " + quoted(node.get(at)));
  }

  private ScriptRun wrongOrder(List<Judgement> judgements) {
    if (!script.fixture().fixture().incomplete().isEmpty()
        || !judgements.stream().allMatch(Judgement.Forbidden.class::isInstance)) {
      return result(
          ScriptRun.Outcome.UNDECIDED,
          0,
          "the script printed its lines in an order that was never recorded from Node, and the kit cannot tell whether Node could print it");
    }
    Judgement.Forbidden forbidden =
        judgements.stream()
            .map(Judgement.Forbidden.class::cast)
            .max(Comparator.comparingInt(Judgement.Forbidden::line))
            .orElseThrow();
    int wrong = forbidden.line() - 1;
    if (wrong == got.size() && printed.end() == Scripts.End.CRASHED) {
      return crashed();
    }
    int unknown =
        IntStream.range(0, got.size())
            .filter(at -> !knownLines.contains(got.get(at)))
            .findFirst()
            .orElse(-1);
    // A line that Node never prints is normally reported as an unknown line. It is reported as a
    // wrong order only if it comes from a callback that Node never runs, such as a cancelled timer.
    if (unknown >= 0 && (unknown != wrong || !hasCallbackThatNeverRuns())) {
      return result(
          ScriptRun.Outcome.UNKNOWN_LINE,
          unknown,
          "the script printed " + quoted(got.get(unknown)) + ", which it never does on Node");
    }
    return new ScriptRun(
        script,
        got,
        ScriptRun.Outcome.WRONG_ORDER,
        wrong,
        (wrong < got.size() ? "at " + quoted(got.get(wrong)) + ", " : "") + forbidden.why(),
        Optional.of(forbidden.rule()));
  }

  private boolean hasCallbackThatNeverRuns() {
    return variants.stream()
        .flatMap(one -> one.scenario().callbacks().stream())
        .anyMatch(callback -> callback.runs().isEmpty());
  }

  private ScriptRun crashed() {
    return result(ScriptRun.Outcome.CRASHED, got.size(), "the script failed: " + printed.problem());
  }

  private ScriptRun result(ScriptRun.Outcome outcome, int wrongLine, String what) {
    return new ScriptRun(script, got, outcome, wrongLine, what, Optional.empty());
  }

  private static String quoted(String line) {
    return "'" + Names.shortened(line) + "'";
  }
}
