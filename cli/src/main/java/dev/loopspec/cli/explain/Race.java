package dev.loopspec.cli.explain;

import dev.loopspec.internal.reference.story.Narration;
import dev.loopspec.internal.reference.story.Story;
import java.util.Optional;

/**
 * Why one output differs from another.
 *
 * @param other the number of that other output, from 1
 * @param dependsOn what decides between the two, as a clause such as "when the stat completes"
 * @param story the two runs, unless they do the same things in the same order
 */
record Race(int other, String dependsOn, Optional<Story> story) {
  /** A race whose two runs are named after their outputs. */
  static Race between(int other, int own, String dependsOn, Optional<Story> story) {
    return new Race(
        other, dependsOn, story.map(one -> one.titled("output " + other, "output " + own)));
  }

  /** The race in two or three sentences. */
  String sentences() {
    return (lead() + story.map(one -> new Narration(one).sentences()).orElse("")).strip();
  }

  /** The sentences, both runs side by side, and the marked source. */
  String inFull() {
    return lead() + story.map(one -> new Narration(one).asText()).orElse("");
  }

  /** A sentence with a line end that names the cause, unless the story already does. */
  String lead() {
    return story.filter(one -> one.isSwap() && one.quotesSource()).isPresent()
        ? ""
        : "Whether Node prints this or output " + other + " depends on " + dependsOn + ".\n";
  }
}
