package dev.loopspec.internal.conformance.confirm;

import dev.loopspec.internal.conformance.evidence.Failure;
import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.conformance.evidence.ScriptRun;
import dev.loopspec.internal.conformance.plan.Case;
import dev.loopspec.internal.conformance.play.Runner;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Runs a failing scenario again, with no other loop running, to tell the user how often it fails.
 * The failure is reported even if it never happens again.
 */
final class Recurrence {
  private static final int MOST_RUNS = 9;

  /** If a scenario fails in this many runs in a row, we assume that it fails every time. */
  private static final int STEADY_RUNS = 4;

  private static final int MOST_RUNS_OF_A_RACE = 5;

  /** How many runs there were, the first included, and how many of them failed. */
  private record Count(int failed, int runs) {
    static Count of(int mostRuns, BooleanSupplier failsAgain) {
      int failed = 1;
      int runs = 1;
      for (; runs < mostRuns && (failed < runs || runs < STEADY_RUNS); runs++) {
        failed += failsAgain.getAsBoolean() ? 1 : 0;
      }
      return new Count(failed, runs);
    }

    boolean isSteady() {
      return failed == runs;
    }

    String sentence() {
      return "It went wrong in " + failed + " of " + runs + " runs.";
    }
  }

  private final Runner runner;

  Recurrence(Runner runner) {
    this.runner = runner;
  }

  Failure of(Failure found, Failure minimised) {
    if (found instanceof Failure.WrongTrace first
        && minimised instanceof Failure.WrongTrace smallest) {
      return counted(sure(first, smallest));
    }
    return minimised instanceof Failure.WrongOutput output ? counted(output) : minimised;
  }

  /**
   * Chooses between the failure as first found and its minimised version. To save time, the
   * minimiser uses a short timeout to detect hangs, so a minimised program may only be slow. It is
   * therefore run again with the full timeout, and is chosen only if it still hangs.
   */
  private Failure.WrongTrace sure(Failure.WrongTrace first, Failure.WrongTrace smallest) {
    return !first.run().hung() || smallest.run().equals(first.run())
        ? smallest
        : Stream.generate(() -> runner.playPatiently(smallest.run().source()))
            .limit(MOST_RUNS)
            .flatMap(Optional::stream)
            .filter(smallest::isShownBy)
            .findFirst()
            .map(smallest::shownBy)
            .orElse(first);
  }

  private Failure counted(Failure.WrongTrace failure) {
    Run run = failure.run();
    Case source = run.source();
    if (source.isLarge() && !source.isRace()) {
      return failure;
    }
    Count count =
        Count.of(
            source.isRace() ? MOST_RUNS_OF_A_RACE : MOST_RUNS,
            () ->
                runner
                    .playInSearchOf(run, source)
                    .filter(again -> !again.passes(failure.excused()))
                    .isPresent());
    if (count.isSteady() && !source.isRace()) {
      return failure;
    }
    Failure.WrongTrace counted = failure.with(count.sentence());
    return count.failed == 1 && !source.isRace() && runner.lanes().limit() > 1
        ? counted.with(
            "The failure happened while the kit was running several instances of your loop at once. The kit then repeated the test with only one instance running, and it passed every time. The cause may be rare timing, code that runs only on first use, or state that the instances share.")
        : counted;
  }

  private Failure counted(Failure.WrongOutput failure) {
    ScriptRun run = failure.run();
    Count count =
        Count.of(
            run.outcome() == ScriptRun.Outcome.HUNG ? 1 : MOST_RUNS,
            () ->
                runner
                    .run(run.script())
                    .filter(again -> again.outcome() == run.outcome())
                    .isPresent());
    return new Failure.WrongOutput(
        failure.rule(), run, count.isSteady() ? List.of() : List.of(count.sentence()));
  }
}
