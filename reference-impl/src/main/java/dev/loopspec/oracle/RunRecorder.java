package dev.loopspec.oracle;

import dev.loopspec.rules.Phase;
import dev.loopspec.rules.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Records the loop iteration (turn) and the phase in which each callback runs. It is used when a
 * simulated run is repeated, so the values of the clock readings are already known.
 */
final class RunRecorder {
  private record Begun(int callback, int run, int turn, Phase phase) {}

  private final List<Begun> runs = new ArrayList<>();

  private final long[] readings;
  private Phase phase = Phase.MAIN;
  private int turn;

  private long nowMs;
  private long ticks;

  RunRecorder(long[] readings) {

    this.readings = readings;
  }

  /**
   * Each read of the clock is a nanosecond later than the previous one, so that the times in the
   * trace always increase.
   */
  long nanoTime() {
    return nowMs * 1_000_000 + ticks++;
  }

  void blocks(long ms) {
    nowMs += ms;
  }

  void readsClock(int number) {
    nowMs = Math.max(nowMs, readings[number]);
  }

  void enters(Phase next) {
    turn += next == Phase.PENDING && phase == Phase.TIMERS ? 1 : 0;

    phase = next;
  }

  void begins(int callback, int run) {
    runs.add(new Begun(callback, run, turn, phase));
  }

  /**
   * Lists each execution of a callback, in order. For each execution, {@code reasons} has the rule
   * of the spec that explains why it ran at that point.
   */
  List<Order.Run> runs(List<Rule> reasons) {
    return IntStream.range(0, runs.size())
        .mapToObj(
            index -> {
              Begun begun = runs.get(index);
              return new Order.Run(
                  begun.callback, begun.run, begun.turn, begun.phase, reasons.get(index));
            })
        .toList();
  }
}
