package dev.loopspec.internal.reference.story;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoryTest {
  private static List<Operation> run(String names) {
    return names.chars().mapToObj(name -> Operation.named(name, Character.toString(name))).toList();
  }

  private static String told(Optional<Story> story) {
    return story.map(one -> new Narration(one).sentences().replace('\n', ' ')).orElse("none");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          wxyz | wyzx | In the failing run, [A] x comes after [B] z. In the passing run, A comes before B.
          wxy  | wy   | In the failing run, [B] y happens, but [A] x never does. In the passing run, A comes before B.
          wx   | wyx  | In the failing run, [A] x comes after [B] y. In the passing run, A happens, and B does not.
          wxy  | wx   | none
          """)
  void theFirstDifferenceIsTold(String usual, String other, String sentences) {
    assertEquals(sentences, told(Story.atFirstDifference(run(usual), run(other))));
  }

  @Test
  void aLateOperationIsToldDespiteOtherDifferences() {
    assertEquals(
        "In the failing run, [A] x comes after [B] y. In the passing run, A comes before B.",
        told(Story.ofLate('x', run("vwxy"), run("wvyx"))));
    assertEquals("none", told(Story.ofLate('x', run("vwxy"), run("wvxy"))));
  }

  @Test
  void aReversedStoryTellsTheSameSwapFromTheOtherSide() {
    assertEquals(
        "In the passing run, [A] z comes after [B] x. In the failing run, A comes before B.",
        told(Story.atFirstDifference(run("xyz"), run("yzx")).map(Story::reversed)));
  }

  @Test
  void aLongRunIsCutDownToTheTwoOperations() {
    Story story =
        Story.atFirstDifference(
                run("abcdefghijklmnopqrstuvwxyz"), run("abcefghijklmnopqrstudvwxyz"))
            .orElseThrow();
    assertEquals(
        "... c Ad e ... t Bu v ...",
        new Narration(story)
            .rows(story.usual()).stream()
                .map(row -> row.mark() + row.text())
                .collect(Collectors.joining(" ")));
  }
}
