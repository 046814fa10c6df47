package dev.loopspec.cli.explain;

import dev.loopspec.internal.reference.story.Narration;
import dev.loopspec.internal.reference.story.Story;
import java.util.Optional;

/**
 * The race condition that makes one output of a script differ from another output.
 *
 * @param other the number of the other output in the list that the user sees, from 1
 * @param dependsOn what decides which of the two outputs is printed, as a part of a sentence, such
 *     as "when the stat completes"
 * @param story the runs behind the two outputs, with the operations that swap places marked. It is
 *     empty if both runs do the same things in the same order
 */
record Race(int other, String dependsOn, Optional<Story> story) {
  /**
   * Returns a race whose two runs are titled "output N" and "output M", where N is {@code other}
   * and M is {@code own}.
   */
  static Race between(int other, int own, String dependsOn, Optional<Story> story) {
    return new Race(
        other, dependsOn, story.map(one -> one.titled("output " + other, "output " + own)));
  }

  /** Describes the race in two or three sentences. */
  String sentences() {
    return (lead() + story.map(one -> new Narration(one).sentences()).orElse("")).strip();
  }

  /**
   * Describes the race in full: the explanation, both runs side by side, and the source code with
   * the racing operations marked.
   */
  String inFull() {
    return lead() + story.map(one -> new Narration(one).asText()).orElse("");
  }

  /**
   * Returns a line that says what the output depends on. Returns the empty string if the story
   * already shows the cause, as two swapped operations with a line of source code.
   */
  String lead() {
    return story.filter(one -> one.isSwap() && one.quotesSource()).isPresent()
        ? ""
        : "Whether Node prints this or output " + other + " depends on " + dependsOn + ".\n";
  }
}
