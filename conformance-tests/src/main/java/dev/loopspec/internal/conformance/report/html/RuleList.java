package dev.loopspec.internal.conformance.report.html;

import dev.loopspec.internal.conformance.report.Status;
import dev.loopspec.internal.conformance.report.Verdict;
import dev.loopspec.internal.conformance.spec.Spec;
import java.util.Arrays;

/**
 * Draws the list of all rules in the HTML report, each with its status. A rule can be expanded to
 * show its text from the spec.
 */
final class RuleList {
  private RuleList() {}

  static Html of(Verdict verdict) {
    return Html.when(
        !verdict.rules().isEmpty(),
        """
        <section id="rules"><h2>Rules</h2>
        <fieldset><legend>Show</legend>
        <label><input type="radio" name="show" checked> all</label> %s</fieldset>
        %s</section>
        """,
        Html.join(
            Arrays.stream(Status.values())
                .filter(status -> !verdict.with(status).isEmpty())
                .map(
                    status ->
                        Html.of(
                            "<label><input type=\"radio\" name=\"show\" value=\"%s\"> %s</label> ",
                            status, status))),
        Html.join(verdict.rules().stream().map(RuleList::entry)));
  }

  static Html badge(Verdict.RuleResult result) {
    return Html.of(
        "<span class=\"badge %s\">%s%s</span>",
        result.status(), result.status(), result.known() ? " (known)" : "");
  }

  private static Html entry(Verdict.RuleResult result) {
    Spec.Text text = Spec.of(result.rule());
    return Html.of(
        """
        <details id="%s" data-status="%s"><summary>%s <code>%s</code> <span class="quiet">%s%s</span></summary>
        <p>%s</p>%s<p><b>Why:</b> %s</p>%s%s</details>
        """,
        result.rule(),
        result.status(),
        badge(result),
        result.rule(),
        result.rule().level(),
        result.reason().isEmpty() ? "" : " · " + result.reason(),
        Html.prose(text.sentence()),
        Html.when(
            !text.whatYouSee().isEmpty(),
            "<p><b>What you see:</b> %s</p>",
            Html.prose(text.whatYouSee())),
        Html.prose(text.why()),
        Page.code("Example", text.example()),
        Html.when(
            result.failure().isPresent(),
            "<p><a href=\"#failure-%s\">See the failure</a></p>",
            result.followsFrom().orElse(result.rule())));
  }
}
