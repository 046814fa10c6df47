package dev.loopspec.oracle;

import dev.loopspec.api.PublicApi;
import dev.loopspec.rules.Phase;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.util.ArrayList;
import java.util.List;

/**
 * An order that Node permits, and the run with the least pause that gives it.
 *
 * @param lines what is printed
 * @param pauseMs the total pause that it needs; a pause of 1 ms often only means that the clock
 *     happened to tick
 * @param runs each callback as it ran
 * @param trace the run on the virtual clock
 * @param needsSlack whether it needs a clock that lags, or a poll phase that wakes early
 */
@PublicApi
public record Order(
    List<String> lines, int pauseMs, List<Run> runs, Trace trace, boolean needsSlack) {

  /** For each printed line, the callback that printed the end of that line. */
  public List<Run> printers() {
    List<Run> printers = new ArrayList<>();
    Run last = runs.get(0);
    for (Run run : runs) {
      for (Step step : trace.scenario().callback(run.callback()).steps(run.run())) {
        step.printed()
            .replace("\r\n", "\n")
            .chars()
            .filter(character -> character == '\n' || character == '\r')
            .forEach(end -> printers.add(run));
        last = step.printed().isEmpty() ? last : run;
      }
    }
    printers.add(last);
    return printers.subList(0, lines.size());
  }

  /**
   * One run of a callback.
   *
   * @param callback its number in the scenario
   * @param run which of its runs this is, from 0
   * @param turn the turn, from 1; 0 before the first
   * @param phase the phase
   * @param rule the rule that put it there
   */
  public record Run(int callback, int run, int turn, Phase phase, Rule rule) {}
}
