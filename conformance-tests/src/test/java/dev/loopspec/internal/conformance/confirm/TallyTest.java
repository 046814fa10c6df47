package dev.loopspec.internal.conformance.confirm;

import static dev.loopspec.internal.conformance.confirm.Controls.MS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class TallyTest {
  /**
   * Each letter is a try: g is good and h is too high. A capital means that the machine was busy.
   */
  private static Tally after(Gauge gauge, String tries) {
    Tally tally = new Tally(gauge);
    for (int index = 0; index < tries.length(); index++) {
      char one = tries.charAt(index);
      boolean wasCalm = Character.isLowerCase(one);
      if (Character.toLowerCase(one) == 'g') {
        tally.addGood(wasCalm);
      } else {
        tally.addTooHigh(8 * MS, wasCalm);
      }
    }
    return tally;
  }

  @Test
  void aLoopPassesOnceItWasPunctualAsOftenAsLate() {
    assertFalse(after(Gauge.LATENESS, "").passes());
    assertTrue(after(Gauge.LATENESS, "G").passes());
    assertTrue(after(Gauge.LATENESS, "hHgg").passes());
  }

  @Test
  void oneLuckyTryNeitherPassesALoopNorLetsItBeBlamed() {
    Tally tally = after(Gauge.LATENESS, "hhHgh");
    assertFalse(tally.passes());
    assertTrue(tally.wasEverPunctual());
  }

  @Test
  void aBusyMachineExcusesALateTryButNotTooMuchCpuTime() {
    assertEquals(2, after(Gauge.LATENESS, "hHh").bad());
    assertEquals(3, after(Gauge.CPU_TIME, "hHh").bad());
  }

  @Test
  void aLoopMustBeIdleInFourCalmTriesInARow() {
    assertFalse(after(Gauge.CPU_TIME, "ggghggg").passes());
    assertFalse(after(Gauge.CPU_TIME, "gggG").passes());
    assertTrue(after(Gauge.CPU_TIME, "hgggg").passes());
  }
}
