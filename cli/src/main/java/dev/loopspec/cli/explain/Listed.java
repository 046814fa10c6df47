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
 * One possible output of a script or fixture, with everything that {@code explain} shows about it.
 *
 * @param lines the printed lines
 * @param ending how the script ends; absent for a fixture
 * @param needs the delays in the simplest run that prints this output, if such a run is known
 * @param seen how often real Node printed this output when loopspec did not control the order
 * @param varies whether some numbers in the output differ from run to run
 * @param runtimes the names of the runtimes that printed this output
 * @param race why this output differs from another one; absent for the most common output
 * @param order the callbacks of the run, each with its loop iteration, phase and rule; absent if
 *     those were not worked out
 * @param lift the callbacks as they were observed in the real run of the script; absent for a
 *     fixture
 * @param replay how to run the script again so that it prints this output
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
   * @param outOf how many runs there were in all
   * @param runs what to call those runs in a message, such as "recordings"
   */
  record Seen(long times, long outOf, String runs) {}

  /**
   * How to replay an output.
   *
   * @param text the value for the option {@code --replay}
   * @param command the whole command
   */
  record Again(String text, String command) {}

  String command() {
    return replay.map(Again::command).orElse("");
  }

  /**
   * Describes the delays that this output needs, as in "needs a pause of 1 ms". A pause is a time
   * during which the loop's thread does not run. Returns the empty string if the delays are not
   * known.
   */
  String needsInWords() {
    return needs
        .map(
            known -> {
              Stream<String> slack =
                  order.filter(Order::needsSlack).stream()
                      .map(
                          one ->
                              "Node's clock to be up to 2 ms behind, or its event loop to wake up before any timer or I/O is ready ("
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
