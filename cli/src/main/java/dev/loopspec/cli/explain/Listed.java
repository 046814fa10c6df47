package dev.loopspec.cli.explain;

import dev.loopspec.internal.recorder.schedules.Ending;
import dev.loopspec.internal.recorder.schedules.Lift;
import dev.loopspec.internal.recorder.schedules.Needs;
import dev.loopspec.internal.spec.check.RuleId;
import dev.loopspec.oracle.Order;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One output, of a script or of a fixture, as it is shown.
 *
 * @param lines what is printed
 * @param ending how the script ends; unknown for a fixture
 * @param needs what is slow in the simplest run that prints it, if such a run is known
 * @param seen how often real Node has printed it by itself
 * @param varies whether some of its numbers differ from run to run
 * @param runtimes the names of those that printed it
 * @param race why it differs from another output; absent for the most usual output
 * @param order its callbacks with their turns, phases and rules, if the oracle could tell them
 * @param lift its callbacks as they were watched; absent for a fixture
 * @param replay how to run it again
 */
record Listed(
    List<String> lines,
    Optional<Ending> ending,
    Optional<Needs> needs,
    Seen seen,
    boolean varies,
    List<String> runtimes,
    Optional<Race> race,
    Optional<Order> order,
    Optional<Lift> lift,
    Optional<Again> replay) {

  /**
   * How often an output was seen.
   *
   * @param times how many runs printed the output
   * @param outOf how many there were
   * @param runs what sort of runs they were, in the plural
   */
  record Seen(long times, long outOf, String runs) {}

  /**
   * How to replay an output.
   *
   * @param text what follows {@code --replay}
   * @param command the whole command
   */
  record Again(String text, String command) {}

  String command() {
    return replay.map(Again::command).orElse("");
  }

  /** A clause such as "needs a pause of 1 ms", or the empty string if that is not known. */
  String needsInWords() {
    return needs
        .map(
            known -> {
              Stream<String> slack =
                  order.filter(Order::needsSlack).stream()
                      .map(
                          one ->
                              "a clock that lags or a poll that wakes early ("
                                  + RuleId.TIMERS_CLOCK_SLACK.rule()
                                  + ")");
              String pause =
                  known.pauseMs() == 0
                      ? "needs no pause"
                      : "needs a pause of " + known.pauseMs() + " ms";
              return Stream.concat(
                      slack,
                      known
                          .slow()
                          .map(slow -> slow.what() + " to take " + slow.ms() + " ms")
                          .stream())
                  .map(more -> (known.pauseMs() == 0 ? ", but needs " : " and ") + more)
                  .collect(Collectors.joining("", pause, ""));
            })
        .orElse("");
  }
}
