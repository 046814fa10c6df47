package dev.loopspec.internal.conformance.confirm;

import dev.loopspec.internal.conformance.evidence.Evidence;
import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.conformance.play.Runner;
import dev.loopspec.internal.conformance.text.Names;
import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Trace;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds out whether runs fail only because other instances of the loop are running at the same
 * time. In that case no rule is blamed. The cause is that the instances share state, such as a
 * static queue.
 */
final class SharedState {
  private static final int RUNS_ALONE = 12;
  private static final int RUNS_TOGETHER = 64;

  /**
   * The loops are taken to share state if at least a quarter of the parallel runs fail, while none
   * of the twelve solo runs does. That is unlikely to happen by chance.
   */
  private static final int FEWEST_FAILING = RUNS_TOGETHER / 4;

  private final Runner runner;
  private final Set<Rule> tolerated;

  SharedState(Runner runner, Set<Rule> tolerated) {
    this.runner = runner;
    this.tolerated = tolerated;
  }

  /** Returns evidence that the loops share state, or empty if that is not why these runs fail. */
  Optional<Evidence> find(List<Run> runs) {
    List<Run> failing =
        runs.stream()
            .filter(run -> !run.source().isLarge() && run.breaksAMustBeyond(tolerated))
            .sorted(Comparator.comparing(Run::hung))
            .toList();
    if (failing.isEmpty()
        || runner.lanes().limit() == 1
        || repeated(failing, RUNS_ALONE).anyMatch(run -> failsAgain(run).isPresent())) {
      return Optional.empty();
    }
    List<Run> together = runner.lanes().map(repeated(failing, RUNS_TOGETHER), this::failsAgain);
    if (together.size() < FEWEST_FAILING) {
      return Optional.empty();
    }
    Trace example = together.get(0).trace();
    String what =
        Checker.check(example, Rulebook.withEveryShould(tolerated))
            .orElseThrow()
            .describe(id -> Names.withKind(example.scenario(), id));
    return Optional.of(
        Evidence.ofSharedState(
            String.format(
                Locale.ROOT,
                "the loops share state. The same test programs failed in %d of %d runs while other loops were running, and in none of %d runs alone. In one failing run, %s. Look for a static field, or set parallelism to 1 if the sharing is intended",
                together.size(),
                RUNS_TOGETHER,
                RUNS_ALONE,
                what)));
  }

  /**
   * Picks the given number of runs, spread evenly over the list. If the list is shorter than that,
   * some are picked more than once.
   */
  private static Stream<Run> repeated(List<Run> runs, int count) {
    return IntStream.range(0, count).mapToObj(index -> runs.get(index * runs.size() / count));
  }

  private Optional<Run> failsAgain(Run run) {
    return runner
        .playInSearchOf(run, run.source())
        .filter(again -> again.breaksAMustBeyond(tolerated));
  }
}
