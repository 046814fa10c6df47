package dev.loopspec.oracle;

import dev.loopspec.api.PublicApi;
import dev.loopspec.rules.Phase;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.util.ArrayList;
import java.util.List;

/**
 * One order of output that Node permits for a scenario (a small program), with a simulated run that
 * produces it. Some orders need the loop's thread to stall, or "pause". The run is the one that
 * needs the least pause.
 *
 * @param lines the lines that are printed
 * @param pauseMs the total pause that the run needs. A pause of 1 ms often means only that the
 *     clock happened to reach its next millisecond.
 * @param runs each execution of a callback, in order
 * @param trace the events of the run, with their times on the virtual clock
 * @param needsSlack whether the order needs the loop's clock to lag behind real time, or an outside
 *     event to wake the poll phase early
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
   * One execution of a callback.
   *
   * @param callback the callback's number in the scenario
   * @param run which execution of that callback this is, counted from 0
   * @param turn the iteration of the loop, counted from 1; 0 before the first iteration
   * @param phase the phase in which the callback ran
   * @param rule the rule of the spec that explains why the callback ran at this point
   */
  public record Run(int callback, int run, int turn, Phase phase, Rule rule) {}
}
