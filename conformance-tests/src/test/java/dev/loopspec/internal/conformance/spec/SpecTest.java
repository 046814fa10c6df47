package dev.loopspec.internal.conformance.spec;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class SpecTest {
  @Test
  void everyRuleIsWordedOnceAtItsLevel() {
    assertEquals(Rulebook.all(), Spec.rules().stream().map(Spec.Text::rule).toList());
    for (Rule rule : Rulebook.all()) {
      Spec.Text text = Spec.of(rule);
      assertEquals(
          List.of(rule.level()),
          Arrays.stream(Level.values())
              .filter(level -> text.sentence().contains(level.name()))
              .toList(),
          rule.id());
      assertFalse(
          text.why().isEmpty() || text.source().isEmpty() || text.example().isEmpty(), rule.id());
      assertEquals(rule.level() == Level.MUST, text.whatYouSee().isEmpty(), rule.id());
    }
  }

  @Test
  void anUnknownIdSuggestsTheNearest() {
    assertEquals(
        "unknown rule 'close.newest'; did you mean 'close.newest-first'?",
        assertThrows(IllegalArgumentException.class, () -> Rulebook.byId("close.newest"))
            .getMessage());
    assertEquals(
        "unknown rule 'timer.frist-pass'; did you mean 'timers.first-pass'?",
        assertThrows(IllegalArgumentException.class, () -> Rulebook.byId("timer.frist-pass"))
            .getMessage());
  }
}
