package dev.loopspec.internal.recorder.flaky;

import java.util.List;
import java.util.stream.Stream;

/**
 * One run of a test command that repeats earlier delays. The user names the delays by the replay
 * text that {@code flaky} printed for them.
 *
 * @param status the command's exit status
 * @param applied the delays that were applied, because the run reached the calls that they delay
 * @param missed how many delays were not applied, because the run never reached their calls
 */
public record DelayReplay(int status, List<Finding.Cause> applied, int missed) {
  /**
   * Runs the command on the user's terminal, with the delays that the text names.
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
