package dev.loopspec.rules;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class SpecTest {
  @Test
  void everyRuleIsWordedOnceAtItsLevel() {
    assertEquals(
        Rule.values().length,
        Spec.markdown().lines().filter(line -> line.startsWith("### ")).count());
    for (Rule rule : Rule.values()) {
      Spec.Text text = Spec.of(rule);
      assertEquals(
          List.of(rule.level()),
          Arrays.stream(Level.values())
              .filter(level -> text.sentence().contains(level.name()))
              .toList(),
          rule.id());
      assertFalse(
          text.why().isEmpty() || text.source().isEmpty() || text.example().isEmpty(), rule.id());
    }
  }

  @Test
  void anUnknownIdSuggestsTheNearest() {
    assertEquals(
        "unknown rule 'close.newest'; did you mean 'close.newest-first'?",
        assertThrows(IllegalArgumentException.class, () -> Rule.byId("close.newest")).getMessage());
    assertEquals(
        "unknown rule 'timer.frist-pass'; did you mean 'timers.first-pass'?",
        assertThrows(IllegalArgumentException.class, () -> Rule.byId("timer.frist-pass"))
            .getMessage());
  }
}
