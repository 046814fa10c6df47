package dev.loopspec.internal.conformance.minimise;

import dev.loopspec.internal.conformance.blame.Witnesses;
import dev.loopspec.internal.conformance.evidence.Failure;
import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.conformance.plan.Case;
import dev.loopspec.internal.conformance.play.Runner;
import dev.loopspec.internal.conformance.play.SizeSearch;
import dev.loopspec.internal.conformance.programs.Program;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Looks for the smallest program that shows a failure. It tries simpler versions of the program,
 * and continues from the first version that still fails in the same way. For a large stress
 * program, which repeats something N times, it also finds the smallest size that fails.
 */
public final class Minimiser {
  private static final Duration TIME = Duration.ofSeconds(3);
  private static final int LARGEST_SMALL_SCENARIO = 200;
  private static final int MOST_ROUNDS = 100_000;

  /**
   * A failure may not show in every run. So while the script is still long, each simpler version is
   * tried this many times.
   */
  private static final int TRIES_WHILE_LONG = 8;

  /** How many more times the smallest failing size must fail before it is called a limit. */
  private static final int REPEATS_AT_A_LIMIT = 5;

  private final Runner runner;
  private final long end = System.nanoTime() + TIME.toNanos();
  private Failure.WrongTrace best;

  private Minimiser(Failure.WrongTrace failure, Runner runner) {
    this.runner = runner;
    this.best = failure;
  }

  /**
   * Returns the same failure with a smaller program, if one is found. Only a {@link
   * Failure.WrongTrace} can be minimised, and any other failure is returned unchanged.
   */
  public static Failure minimise(Failure failure, Runner runner) {
    if (!(failure instanceof Failure.WrongTrace found) || !isWorthMinimising(found)) {
      return failure;
    }
    Minimiser minimiser = new Minimiser(found, runner);
    if (found.run().source().isLarge()) {
      return minimiser.shrinkAndResize();
    }
    minimiser.shrink();
    return lines(minimiser.best) < lines(found) ? minimiser.best : found;
  }

  /**
   * Whether to try minimising. A short fixture that was written for the broken rule is already a
   * good example. A hang in a small scenario is minimised only if the script is long, because each
   * attempt has to wait for the hang.
   */
  private static boolean isWorthMinimising(Failure.WrongTrace failure) {
    Run run = failure.run();
    if (run.source().isLarge()) {
      return run.hung() ? run.source().canBeResized() : !run.source().isRace();
    }
    return run.trace().scenario().size() <= LARGEST_SMALL_SCENARIO
        && (isLong(failure) || !(run.hung() || run.source().isFor(failure.rule())));
  }

  private static long lines(Failure.WrongTrace failure) {
    return failure.run().source().script().lines().count();
  }

  private static boolean isLong(Failure.WrongTrace failure) {
    return lines(failure) > Witnesses.SHORT_SCRIPT_LINES;
  }

  private Failure.WrongTrace shrinkAndResize() {
    // The first simplification does the most to shorten the script. So try it now, before the
    // search for the smallest failing size can use up the time limit.
    boolean overflowed = best.run().trace().ending() == Trace.Ending.FAILED;
    for (Program first : simpler().limit(1).toList()) {
      // Once the JIT has compiled the loop, its stack frames are smaller, and it takes a larger
      // size to overflow the stack.
      if (!tryAll(List.of(first)) && overflowed) {
        tryAll(List.of(first.resized(Math.min(4 * first.size(), MOST_ROUNDS))));
      }
    }
    int holdsFor = resize();
    if (shrink()) {
      holdsFor = resize();
    }
    return holdsFor == 0 ? best : best.with(remarkOnSize(holdsFor));
  }

  /**
   * Says what the smallest failing size means. A race makes runs of one size pass or fail by luck,
   * and the search then ends at an arbitrary size. So the size is called a limit only if it fails
   * every time.
   */
  private String remarkOnSize(int holdsFor) {
    Case source = best.run().source();
    // A repeat has no result if the machine ran out of a resource, such as memory. Such a repeat
    // does not show that this size can pass, so it is ignored.
    boolean failsEveryTime =
        Stream.generate(() -> runner.playInSearchOf(best.run(), source))
            .limit(REPEATS_AT_A_LIMIT)
            .allMatch(again -> again.map(best::isShownBy).orElse(true));
    if (failsEveryTime) {
      return String.format(
          Locale.ROOT,
          "The rule holds for N = %,d, and breaks at N = %,d. Look for a limit of that size, such as a budget or a fixed capacity.",
          holdsFor,
          source.program().size());
    }
    Scenario scenario = best.run().trace().scenario();
    return "At this value of N the program fails in only some runs, so the fault depends on more than the size."
        + (scenario.has(Kind.IO) || scenario.has(Kind.SOCKET)
            ? " In this run other threads completed the I/O, so a race between threads is one possible cause."
            : "");
  }

  /** Finds the smallest size that fails. Returns the largest size that was seen to pass, or 0. */
  private int resize() {
    SizeSearch.Result found =
        SizeSearch.from(
            best.run(), best.violation().event(), best::isShownBy, this::hasTime, runner);
    best = best.shownBy(found.least());
    return found.holdsFor();
  }

  /**
   * Keeps simplifying the program while a simpler version still fails and there is time. Returns
   * whether it found a simpler version that fails.
   */
  private boolean shrink() {
    boolean changed = false;
    Deque<Program> untried = candidates();
    while (!untried.isEmpty() && hasTime()) {
      int atOnce = best.run().source().isLarge() ? 1 : runner.lanes().limit();
      if (tryAll(Stream.generate(untried::poll).limit(Math.min(atOnce, untried.size())).toList())) {
        changed = true;
        untried = candidates();
      }
    }
    return changed;
  }

  private Deque<Program> candidates() {
    boolean mayNeedLuck = !best.run().source().isLarge() && !best.run().hung() && isLong(best);
    return Collections.nCopies(mayNeedLuck ? TRIES_WHILE_LONG : 1, simpler().toList()).stream()
        .flatMap(List::stream)
        .collect(Collectors.toCollection(ArrayDeque::new));
  }

  private Stream<Program> simpler() {
    return best.run().source().program().simpler(best.run().trace(), best.violation());
  }

  /**
   * Runs the programs in parallel, and returns whether any still fails in the same way. The first
   * such program becomes the best example so far.
   */
  private boolean tryAll(List<Program> programs) {
    Failure.WrongTrace failure = best;
    List<Run> failing =
        runner
            .lanes()
            .map(
                programs.stream(),
                program ->
                    runner
                        .playInSearchOf(failure.run(), failure.run().source().with(program))
                        .filter(failure::isShownBy));
    best = failing.isEmpty() ? failure : failure.shownBy(failing.get(0));
    return !failing.isEmpty();
  }

  private boolean hasTime() {
    return System.nanoTime() - end < 0;
  }
}
