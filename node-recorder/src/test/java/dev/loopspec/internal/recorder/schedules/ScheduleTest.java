package dev.loopspec.internal.recorder.schedules;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
  @Test
  void aScheduleIsReadBackFromItsText() {
    for (Schedule schedule :
        List.of(
            Schedule.USUAL,
            Schedule.USUAL.with("c3", 1).with("t12", 250).with(Schedule.RANDOM_SEED, 4))) {
      assertEquals(schedule, Schedule.parse(schedule + "\n"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "c3", "c3x1-", "c3x1 t2x5", "q1x1"})
  void anythingElseIsRefused(String text) {
    assertThrows(IllegalArgumentException.class, () -> Schedule.parse(text));
  }
}
