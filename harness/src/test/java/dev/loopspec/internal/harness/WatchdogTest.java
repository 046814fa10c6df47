package dev.loopspec.internal.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The watchdog counts time slices instead of reading a clock, so these tests need not wait. */
class WatchdogTest {
  private static final Scenario EMPTY = Scenario.of(Callback.of(Kind.MAIN));
  private static final Patience USUAL = Patience.of(EMPTY, Conditions.PLAIN);

  /** A run that makes progress for some slices, and is then silent. */
  private static final class Fake implements Watchdog.Watched {
    final int busySlices;
    final double share;
    int slices;

    Fake(int busySlices, double share) {
      this.busySlices = busySlices;
      this.share = share;
    }

    @Override
    public boolean awaitEnd(Duration time) {
      slices++;
      return false;
    }

    @Override
    public long progress() {
      return Math.min(slices, busySlices);
    }

    @Override
    public double cpuShare() {
      return share;
    }
  }

  private static int slicesUntilSilent(Fake run, Patience patience) {
    assertEquals(Watchdog.Result.SILENT, Watchdog.watch(run, patience));
    return run.slices;
  }

  @Test
  void silenceIsCountedFromTheLastProgress() {
    assertEquals(100 + 30, slicesUntilSilent(new Fake(100, 1), USUAL));
  }

  @Test
  void aRunHasLongerToStart() {
    assertEquals(300, slicesUntilSilent(new Fake(0, 1), USUAL));
    assertEquals(30, slicesUntilSilent(new Fake(0, 1), USUAL.withoutTimeToStart()));
  }

  @Test
  void waitingForACpuIsNoSilenceIfThePatienceAllowsForLoad() {
    assertEquals(1 + 30, slicesUntilSilent(new Fake(1, 0.25), USUAL));
    assertEquals(1 + 120, slicesUntilSilent(new Fake(1, 0.25), USUAL.allowingForLoad()));
  }

  @Test
  void itOutwaitsTheSlowestIo() {
    Variation slowIo =
        new Variation.CompletedByThreads(1, Variation.Meanwhile.GOES_ON, Duration.ofSeconds(18), 1);
    assertEquals(
        1 + 210, slicesUntilSilent(new Fake(1, 1), Patience.of(EMPTY, Conditions.of(slowIo))));
  }

  @Test
  void onlyARunThatMakesProgressIsCutAtItsLimit() {
    Patience limited =
        Patience.of(EMPTY, new Conditions(Variation.Simple.NONE, Duration.ofNanos(1)));
    assertEquals(Watchdog.Result.CUT, Watchdog.watch(new Fake(Integer.MAX_VALUE, 1), limited));
    Fake silent = new Fake(1, 1);
    silent.slices = 1;
    assertEquals(Watchdog.Result.SILENT, Watchdog.watch(silent, limited));
  }
}
