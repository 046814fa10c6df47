package dev.loopspec.internal.spec.check;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Prints how fast the checker reads long traces, and how that scales. */
@Tag("benchmark")
class CheckerBenchmarkTest {
  private static final long MICRO = 1000;

  /**
   * Builds a long trace. It has either chains of immediates that each queue a tick, or timers of
   * many delays of which {@code liveTimers} are always pending.
   */
  private static Trace trace(int callbacks, int liveTimers) {
    List<Callback> all = new ArrayList<>(List.of(Callback.of(Kind.MAIN)));
    List<Step> schedules = new ArrayList<>();
    List<Event> events = new ArrayList<>(List.of(Event.at(Event.Type.BEGIN, 0, 0)));
    Queue<long[]> waiting =
        new PriorityQueue<>(
            Comparator.<long[]>comparingLong(entry -> entry[0])
                .thenComparingLong(entry -> entry[1]));
    Random random = new Random(1);
    long now = 0;
    for (int running = 0; ; ) {
      for (int count = running == 0 ? Math.max(1, liveTimers) : 1;
          count > 0 && all.size() <= callbacks;
          count--) {
        int delay = liveTimers == 0 ? 0 : 200 + random.nextInt(1000);
        schedules.add(Step.of(Step.Op.SCHEDULE, all.size()));
        events.add(Event.at(Event.Type.SCHEDULE, all.size(), now += MICRO));
        waiting.add(new long[] {now + delay * 1_000_000L, all.size()});
        all.add(
            new Callback(
                liveTimers > 0 ? Kind.TIMEOUT : all.size() % 2 == 0 ? Kind.TICK : Kind.IMMEDIATE,
                delay,
                List.of()));
      }
      events.add(Event.at(Event.Type.END, running, now));
      if (waiting.isEmpty()) {
        return new Trace(Traces.holding(all, schedules), events, Trace.Ending.ENDED);
      }
      now = Math.max(now + MICRO, waiting.peek()[0]);
      running = (int) waiting.remove()[1];
      events.add(Event.at(Event.Type.BEGIN, running, now));
    }
  }

  private static double bestSeconds(Trace trace) {
    long best = Long.MAX_VALUE;
    for (int run = 0; run < 5; run++) {
      long start = System.nanoTime();
      assertEquals(Optional.empty(), Checker.check(trace));
      best = Math.min(best, System.nanoTime() - start);
    }
    return best / 1e9;
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100_000})
  void callbacksPerSecond(int liveTimers) {
    double small = bestSeconds(trace(200_000, liveTimers));
    double large = bestSeconds(trace(2_000_000, liveTimers));
    System.out.printf(
        "Checker, %d timers live: %.2f million callbacks a second; ten times the trace takes %.1f times as long%n",
        liveTimers, 2 / large, large / small);
  }
}
