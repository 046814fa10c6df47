package dev.loopspec.internal.recorder.flaky;

import java.util.List;
import java.util.stream.Stream;

/**
 * One run of a test command with the delays of a replay text.
 *
 * @param status the command's exit status
 * @param applied the delays whose places the run has come to
 * @param missed how many delays found no place
 */
public record DelayReplay(int status, List<Finding.Cause> applied, int missed) {
  /**
   * Makes the run, on the user's terminal.
   *
   * @throws IllegalArgumentException if the text is mistyped
   */
  public static DelayReplay run(TestCommand command, String text) {
    List<Delay> delays = Delay.parse(text);
    TestRun run = command.runInTheOpen(delays);
    List<Finding.Cause> applied =
        run.appliedOf(delays).stream()
            .flatMap(
                delay ->
                    Stream.ofNullable(run.places.get(delay.place()))
                        .map(place -> new Finding.Cause(place, delay.ms())))
            .toList();
    return new DelayReplay(run.status, applied, delays.size() - applied.size());
  }
}
