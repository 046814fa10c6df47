package dev.loopspec.internal.conformance.verdict;

import dev.loopspec.internal.conformance.axes.Program;
import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Trace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Narrows a failing run of a probe to the least size and the simplest program that show it. */
final class Narrowing {
  private static final Duration TIME = Duration.ofSeconds(3);

  /** Enough to come within a tenth of the least size, however long each takes. */
  private static final int SURE_STEPS = 7;

  private static final int MOST_ROUNDS = 100_000;
  private static final int REPLAYS_OF_A_RACE = 4;

  /**
   * What is left.
   *
   * @param run the run that shows it
   * @param remark what the search has found out, or nothing
   */
  record Result(ProbeRun run, String remark) {}

  private final CasePlayer player;
  private final Set<Rule> excused;
  private final long end = System.nanoTime() + TIME.toNanos();
  private final boolean hangs;
  private ProbeRun least;
  private int holdsFor;

  Narrowing(Series.Failed failed, Set<Rule> excused, CasePlayer player) {
    this.player = player;
    this.excused = excused;
    this.least = failed.run();
    this.holdsFor = failed.holdsFor();
    this.hangs = least.hung();
  }

  /** Empty if what seemed a hang was only a loop that is slow at that size. */
  Optional<Result> result() {
    if (least.probe().isRace()) {
      return Optional.of(race());
    }
    // Each try would wait for the slow I/O again.
    if (hangs && least.probe().completers().filter(some -> some.get().isSlow()).isPresent()) {
      return Optional.of(
          new Result(least, "Another thread completed the I/O late, the oldest last."));
    }
    ProbeRun first = least;
    // The most promising edit is what makes a script short, so it comes before time can run out.
    // Where a stack overflows moves as the loop's code is compiled, so it gets a larger size too.
    if (least
        .program()
        .simpler(least.trace(), violation())
        .limit(1)
        .anyMatch(
            simpler ->
                fails(simpler)
                    || (first.trace().ending() == Trace.Ending.FAILED
                        && fails(simpler.resized(Math.min(4 * simpler.size(), MOST_ROUNDS)))))) {
      holdsFor = 0;
    }
    findLeastSize();
    if (simplify()) {
      holdsFor = 0;
      tryAt(least.program().size() - 1);
      findLeastSize();
    }
    int size = least.program().size();
    if (hangs && !least.equals(first)) {
      least = ProbeRun.of(least.probe(), least.program(), false, player);
    }
    // A true hang sets in at once, at a size where the one before took no time.
    if (hangs && (least.violation(excused).isEmpty() || holdsFor < (size - 1) * 9L / 10)) {
      return Optional.empty();
    }
    return Optional.of(
        new Result(
            least,
            holdsFor == 0
                ? ""
                : String.format(
                    Locale.ROOT, "It holds for N = %,d, and breaks at %,d.", holdsFor, size)));
  }

  private boolean hasTime() {
    return System.nanoTime() - end < 0;
  }

  private boolean fails(Program program) {
    ProbeRun run = ProbeRun.of(least.probe(), program, hangs, player);
    // A hasty run that hangs is no evidence, and one that was cut shows nothing either way.
    boolean fails = run.violation(excused).isPresent() && (hangs || !run.hung());
    least = fails ? run : least;
    return fails;
  }

  private void tryAt(int size) {
    if (size > holdsFor && size < least.program().size() && !fails(least.program().resized(size))) {
      holdsFor = size;
    }
  }

  /** A budget shows as soon as it is used up, so the place of the violation is a good guess. */
  private void findLeastSize() {
    int progress = least.program().progress(least.trace(), violation().event());
    tryAt(progress + 1);
    tryAt(progress);
    for (int step = 0;
        least.program().size() - holdsFor > 1 && (step < SURE_STEPS || hasTime());
        step++) {
      int size = least.program().size();
      // Sizes far apart are halved on a log scale, since small runs are cheap.
      tryAt(
          size > 4L * holdsFor
              ? (int) Math.max(holdsFor + 1, Math.sqrt((holdsFor + 1.0) * size) - 1)
              : (holdsFor + size) / 2);
    }
  }

  private Violation violation() {
    return least.violation(excused).orElseThrow();
  }

  private boolean simplify() {
    boolean changed = false;
    Iterator<Program> simpler = least.program().simpler(least.trace(), violation()).iterator();
    while (simpler.hasNext() && hasTime()) {
      if (fails(simpler.next())) {
        changed = true;
        simpler = least.program().simpler(least.trace(), violation()).iterator();
      }
    }
    return changed;
  }

  private Result race() {
    List<ProbeRun> runs = new ArrayList<>(List.of(least));
    for (int count = 0; count < REPLAYS_OF_A_RACE; count++) {
      runs.add(ProbeRun.of(least.probe(), least.program(), true, player));
    }
    List<Integer> handOvers =
        runs.stream()
            .flatMap(
                run ->
                    run
                        .violation(excused)
                        .map(found -> run.program().progress(run.trace(), found.event()))
                        .stream())
            .toList();
    return new Result(
        least,
        String.format(
            Locale.ROOT,
            "Other threads completed the I/O. It showed in %d of %d runs, after %s callbacks.",
            handOvers.size(),
            runs.size(),
            handOvers.stream()
                .map(count -> String.format(Locale.ROOT, "%,d", count))
                .collect(Collectors.joining("; "))));
  }
}
