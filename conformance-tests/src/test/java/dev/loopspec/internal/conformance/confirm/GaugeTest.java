package dev.loopspec.internal.conformance.confirm;

import static dev.loopspec.internal.conformance.confirm.Controls.MS;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class GaugeTest {
  @Test
  void loadExplainsLatenessThatIsShorterThanTheWaitForACpu() {
    assertTrue(Gauge.LATENESS.loadExplains(10 * MS, () -> 76 * MS));
    assertTrue(Gauge.STALE_CLOCK.loadExplains(160 * MS, () -> 300 * MS));
  }

  @Test
  void loadDoesNotExplainLatenessThatIsLongerThanTheWaitForACpu() {
    assertFalse(Gauge.LATENESS.loadExplains(8 * MS, () -> 4 * MS));
    assertFalse(Gauge.STALE_CLOCK.loadExplains(200 * MS, () -> 76 * MS));
  }

  @Test
  void loadNeverExplainsTooMuchCpuTime() {
    assertFalse(Gauge.CPU_TIME.loadExplains(8 * MS, () -> 76 * MS));
  }
}
