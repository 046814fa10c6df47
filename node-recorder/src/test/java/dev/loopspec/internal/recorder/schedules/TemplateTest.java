package dev.loopspec.internal.recorder.schedules;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class TemplateTest {
  private static Template probed(String base, String first, String second) {
    Template template = new Template(List.of(base));
    template.addTimes(List.of(first), List.of(second));
    return template;
  }

  @Test
  void onlyANumberThatMovesWithTheClockIsATime() {
    Template template = probed("200 after 10 ms", "504 after 13 ms", "504 after 16 ms");
    assertTrue(template.fits(List.of("200 after 70 ms")));
    assertFalse(template.fits(List.of("504 after 10 ms")));
  }

  @Test
  void aCountThatRisesByOneIsNoTime() {
    assertFalse(probed("try 1", "try 2", "try 3").varies());
  }

  @Test
  void aPauseCanOnlyMoveATimeOneWay() {
    Template template = probed("0.100 s left", "0.097 s left", "0.094 s left");
    assertEquals(OptionalLong.of(50), template.gainFor(List.of("0.0505 s left")));
    assertEquals(OptionalLong.empty(), template.gainFor(List.of("0.150 s left")));
  }

  @Test
  void aDateThatDoesNotMoveIsText() {
    Template template =
        probed("2020-01-01 on 2024-05-05", "2020-01-01 on 2024-05-06", "2020-01-01 on 2024-05-06");
    assertTrue(template.fits(List.of("2020-01-01 on 1999-12-31")));
    assertFalse(template.fits(List.of("2020-01-02 on 2024-05-05")));
  }

  @Test
  void noValueOfNoiseIsVouchedFor() {
    Template template = new Template(List.of("port 40000"));
    template.addNoise(List.of("port 40007"));
    assertTrue(template.fits(List.of("port 1")));
    assertEquals(OptionalLong.empty(), template.gainFor(List.of("port 1")));
  }
}
