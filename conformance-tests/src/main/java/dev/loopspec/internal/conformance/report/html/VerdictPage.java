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
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The HTML page for the verdict of a check. It shows the outcome, each failure with its timeline,
 * and every rule.
 */
public final class VerdictPage {
  private final Verdict verdict;

  /** The name of the loop under test, without its Java package. */
  private final String shortName;

  private final Function<FailureReport, String> again;

  private VerdictPage(Verdict verdict, Function<FailureReport, String> again) {
    this.again = again;
    this.verdict = verdict;
    this.shortName = verdict.subject().replaceFirst("\\b([a-z]\\w*\\.)+(?=[A-Z])", "");
  }

  /**
   * Writes the page, and returns the link to it.
   *
   * @param again returns the command that reproduces a failure
   */
  public static URI write(Path file, Verdict verdict, Function<FailureReport, String> again) {
    VerdictPage page = new VerdictPage(verdict, again);
    return Page.write(
        file,
        page.shortName + " " + Summary.outcome(verdict),
        Html.join(
            Stream.of(
                page.header(),
                page.failures(),
                page.fixtures(),
                page.reach(),
                RuleList.of(verdict))));
  }

  private Html header() {
    List<Status> found =
        Arrays.stream(Status.values()).filter(status -> !verdict.with(status).isEmpty()).toList();
    return Html.of(
        """
        <header><h1>%s <span class="%s">%s</span></h1>
        <div class="bar" aria-hidden="true">%s</div>
        <p class="counts">%s <a href="#rules">All rules</a></p>
        %s</header>
        """,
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
                .map(fault -> Html.of("<p class=\"broken\">Fault: %s.</p>", fault))));
  }

  private Html reach() {
    return Html.of(
        "<h2>How far the check went</h2><ul><li>%s scenarios on %s</li>%s</ul>%s\n",
        String.format(Locale.ROOT, "%,d", verdict.scenarios()),
        verdict.subject(),
        Html.join(ReachText.of(verdict.reach()).stream().map(far -> Html.of("<li>%s</li>", far))),
        Html.join(verdict.notes().stream().map(note -> Html.of("<p>Note: %s.</p>", note))));
  }

  /** The failures, with those that fail the check before those that do not. */
  private Html failures() {
    return Html.join(
        verdict.failed().stream()
            .filter(result -> result.followsFrom().isEmpty())
            .sorted(Comparator.comparing(result -> !result.fails()))
            .map(
                result ->
                    failure(
                        "failure-" + result.rule(),
                        RuleList.badge(result),
                        result.failure().orElseThrow())));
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
    return Html.of(
        """
        <article id="%s"><h2>%s <a href="#%s"><code>%s</code></a></h2>
        <p>%s</p>
        <p class="what"><i aria-hidden="true">✗</i> %s</p>
        %s%s%s%s%s%s<p class="quiet">From %s.</p></article>
        """,
        anchor,
        badge,
        anchor,
        failure.rule(),
        Html.prose(Spec.of(failure.rule()).sentence()),
        failure.what(),
        Html.join(failure.remarks().stream().map(remark -> Html.of("<p>%s</p>", remark))),
        failure
            .traced()
            .map(traced -> Comparison.draw(failure, traced, shortName))
            .orElseGet(() -> outputs(failure)),
        Page.code("Script", failure.script()),
        Page.again(again.apply(failure)),
        failure.ending().isEmpty()
            ? Html.NOTHING
            : Page.code("How the run ended", failure.ending()),
        Html.when(
            !failure.usualCause().isEmpty(),
            "<p><b>Usual cause:</b> %s</p>",
            Html.prose(failure.usualCause())),
        failure.fixture().map(id -> "the fixture " + id).orElse("a generated scenario"));
  }

  private Html outputs(FailureReport failure) {
    return Html.of(
        "<div class=\"columns\"><figure><figcaption>Node</figcaption>%s</figure><figure><figcaption>%s</figcaption>%s</figure></div>",
        Timeline.lines(failure.outputs().node().get(0)),
        shortName,
        Timeline.lines(failure.outputs().got()));
  }
}
