package dev.loopspec.internal.reference.search;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.junit.jupiter.api.Test;

class ScheduleTest {
  private static final Schedule SOME = Schedule.USUAL.with("c3", 1).with("t12", 250).with("r", 4);

  @Test
  void aScheduleIsReadBackFromItsText() {
    for (Schedule schedule : List.of(Schedule.USUAL, SOME)) {
      assertEquals(schedule, Schedule.parse(schedule + "\n"));
    }
  }

  @Test
  void aTextWithOneCharacterWrongOrMissingIsRefused() {
    String text = SOME.toString();
    for (int at = 0; at < text.length(); at++) {
      for (String wrong : List.of("", "0", "1", "7", "c", "x", "-")) {
        String mistyped = text.substring(0, at) + wrong + text.substring(at + 1);
        if (!mistyped.equals(text)) {
          assertThrows(IllegalArgumentException.class, () -> Schedule.parse(mistyped), mistyped);
        }
      }
    }
  }
}
