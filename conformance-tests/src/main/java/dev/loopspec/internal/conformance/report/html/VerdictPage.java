package dev.loopspec.internal.conformance.report.html;

import dev.loopspec.internal.conformance.report.FailureReport;
import dev.loopspec.internal.conformance.report.ReachText;
import dev.loopspec.internal.conformance.report.Status;
import dev.loopspec.internal.conformance.report.Summary;
import dev.loopspec.internal.conformance.report.Verdict;
import dev.loopspec.internal.conformance.spec.Spec;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A verdict as a page: the outcome, each failure with its timeline, and every rule. */
public final class VerdictPage {
  private final Verdict verdict;

  /** The subject without its package. */
  private final String shortName;

  private VerdictPage(Verdict verdict) {
    this.verdict = verdict;
    this.shortName = verdict.subject().replaceFirst("^([a-z]\\w*\\.)+(?=[A-Z])", "");
  }

  /** Writes the page, and returns the link to it. */
  public static URI write(Path file, Verdict verdict) {
    VerdictPage page = new VerdictPage(verdict);
    return Page.write(
        file,
        page.shortName + " " + Summary.outcome(verdict),
        Html.join(
            Stream.of(page.header(), page.failures(), page.fixtures(), RuleList.of(verdict))));
  }

  private Html header() {
    List<Status> found =
        Arrays.stream(Status.values()).filter(status -> !verdict.with(status).isEmpty()).toList();
    return Html.of(
        """
        <header><p class="quiet">loopspec check · %s · %s scenarios</p>
        <h1>%s <span class="%s">%s</span></h1>
        <div class="bar" aria-hidden="true">%s</div>
        <p class="counts">%s <a href="#rules">All rules</a></p>
        %s%s%s</header>
        """,
        verdict.subject(),
        String.format(Locale.ROOT, "%,d", verdict.scenarios()),
        shortName,
        verdict.fails() ? Status.BROKEN : verdict.conforms() ? Status.HELD : Status.INCONCLUSIVE,
        Summary.outcome(verdict),
        Html.join(
            found.stream()
                .flatMap(
                    status ->
                        verdict.with(status).stream()
                            .map(
                                rule ->
                                    Html.of("<i class=\"%s\" title=\"%s\"></i>", status, rule)))),
        Html.join(
            found.stream()
                .map(
                    status ->
                        Html.of(
                            "<span class=\"badge %s\">%s %s</span> ",
                            status, verdict.with(status).size(), status))),
        Html.join(
            verdict.faults().stream()
                .map(fault -> Html.of("<p class=\"broken\">Fault: %s.</p>", fault))),
        Html.when(
            !ReachText.of(verdict.reach()).isEmpty(),
            "<p class=\"quiet\">Reached: %s.</p>",
            String.join("; ", ReachText.of(verdict.reach()))),
        Html.join(verdict.notes().stream().map(note -> Html.of("<p>Note: %s.</p>", note))));
  }

  /** What fails the check comes first. */
  private Html failures() {
    List<Verdict.RuleResult> failed =
        verdict.failed().stream().sorted(Comparator.comparing(result -> !result.fails())).toList();
    return Html.when(
        !failed.isEmpty(),
        """
        <h2>Where it parts from Node</h2>
        <p class="quiet">Each callback is drawn in the phase that Node has for its kind. ✗ marks where the run went wrong,
        and a dashed line the other callback involved.</p>
        %s""",
        Html.join(
            failed.stream()
                .map(
                    result ->
                        failure(
                            "failure-" + result.rule(),
                            RuleList.badge(result),
                            result.failure().orElseThrow()))));
  }

  private Html fixtures() {
    List<Verdict.FixtureResult> own = verdict.ownFixtures();
    return Html.when(
        !own.isEmpty(),
        "<h2>Your fixtures</h2>\n%s",
        Html.join(
            IntStream.range(0, own.size()).mapToObj(index -> fixture(index, own.get(index)))));
  }

  private Html fixture(int index, Verdict.FixtureResult result) {
    if (result.failure().isPresent()) {
      Html badge = Html.of("<span class=\"badge broken\">failed</span>");
      return failure("fixture-" + index, badge, result.failure().get());
    }
    return result.skipped().isEmpty()
        ? Html.of("<p><span class=\"badge held\">passed</span> <code>%s</code></p>\n", result.id())
        : Html.of(
            "<p><span class=\"badge unsupported\">skipped</span> <code>%s</code>: %s</p>\n",
            result.id(), result.skipped());
  }

  private Html failure(String anchor, Html badge, FailureReport failure) {
    Spec.Text text = Spec.of(failure.rule());
    return Html.of(
        """
        <article id="%s"><h3>%s <a href="#%s"><code>%s</code></a></h3>
        <p>%s</p>
        %s<p class="what"><i aria-hidden="true">✗</i> %s</p>
        %s%s%s%s<p class="quiet">From %s.</p></article>
        """,
        anchor,
        badge,
        anchor,
        failure.rule(),
        Html.prose(text.sentence()),
        Page.code("Script", failure.script()),
        failure.what(),
        Html.join(failure.remarks().stream().map(remark -> Html.of("<p>%s</p>", remark))),
        failure
            .traced()
            .map(traced -> Comparison.draw(failure, traced, shortName))
            .orElseGet(
                () ->
                    Html.join(
                        Stream.of(
                            Page.code(
                                "Node prints", String.join("\n", failure.outputs().node().get(0))),
                            Page.code("It printed", String.join("\n", failure.outputs().got()))))),
        failure.ending().isEmpty()
            ? Html.NOTHING
            : Page.code("How the run ended", failure.ending()),
        Html.when(
            !text.usualCause().isEmpty(),
            "<p><b>Usual cause:</b> %s</p>",
            Html.prose(text.usualCause())),
        failure.fixture().map(id -> "the fixture " + id).orElse("a generated scenario"));
  }
}
