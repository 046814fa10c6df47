package dev.loopspec.explore;

import dev.loopspec.internal.reference.story.Story;
import dev.loopspec.internal.reference.world.Branch;
import java.util.Optional;
import java.util.function.Function;

/** Finds the two tasks or callbacks whose order makes a program fail. */
final class FailureStory {
  /** Each attempt runs the whole program, so their number is limited. */
  private static final int MOST_TRIES = 16;

  private final Function<Branch, ProgramRun<?>> play;

  /**
   * Takes a function that runs the program with the given choices, and records the run's timeline.
   */
  FailureStory(Function<Branch, ProgramRun<?>> play) {
    this.play = play;
  }

  /**
   * Looks for a run with the same failure in which the last reordered task overtakes fewer other
   * tasks. For example, if task C overtakes both A and B, it may be enough for C to overtake B.
   * Returns the given run if there is no such simpler run.
   */
  ProgramRun<?> withFewestOvertaken(ProgramRun<?> failing) {
    Branch last = failing.choices.taken();
    Branch parent = last.parent();
    int overtaken = last.option();
    for (int fewer = 1; parent != null && fewer < Math.min(overtaken, MOST_TRIES); fewer++) {
      ProgramRun<?> run = play.apply(parent.then(last.choice() + overtaken - fewer, fewer, 0, 0));
      if (run.choices.hasFollowedItsBranch() && failsAlike(run, failing)) {
        return run;
      }
    }
    return failing;
  }

  private static boolean failsAlike(ProgramRun<?> one, ProgramRun<?> other) {
    return String.valueOf(one.failure()).equals(String.valueOf(other.failure()));
  }

  /**
   * Describes the race by comparing the failing run with a similar passing run. To find the passing
   * run, it undoes the failing run's non-default choices, the last one first. Returns empty if no
   * passing run is found.
   */
  Optional<Story> of(ProgramRun<?> failing) {
    Branch parent = failing.choices.taken().parent();
    for (int tries = 1; parent != null; tries++) {
      ProgramRun<?> run = play.apply(parent);
      if (run.failure() == null) {
        return Story.atFirstDifference(run.operations(), failing.operations());
      }
      parent = tries == MOST_TRIES ? Branch.ROOT : parent.parent();
    }
    return Optional.empty();
  }
}
