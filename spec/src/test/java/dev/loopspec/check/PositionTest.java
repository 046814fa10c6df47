package dev.loopspec.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class PositionTest {
  private static Deadline deadline(long reading, int delayMs) {
    return new Deadline(reading, delayMs, delayMs * Deadline.MS, delayMs * Deadline.MS);
  }

  private static Deadline merged(Deadline one, Deadline other) {
    return new Position.Pass(0, 0, one, 0, 0)
        .widenedBy(new Position.Pass(0, 0, other, 0, 0))
        .furthest();
  }

  @Test
  void aMergedPassHasGoneOnlyAsFarAsBothSurelyHave() {
    Deadline early = deadline(1, 10);
    Deadline late = deadline(2, 20);
    assertEquals(early, merged(early, late));
    assertEquals(early, merged(late, early));
    assertNull(merged(null, null));
    Deadline neither = merged(early, deadline(2, 9));
    assertFalse(deadline(0, 1).surelyPrecedes(neither));
  }

  @Test
  void deadlinesExactlyTheSlackApartAreInNoOrder() {
    assertFalse(deadline(2, 10).surelyPrecedes(deadline(1, 12)));
    assertTrue(deadline(2, 10).surelyPrecedes(deadline(1, 13)));
  }
}
