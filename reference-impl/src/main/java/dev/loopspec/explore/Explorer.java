package dev.loopspec.explore;

import dev.loopspec.api.PublicApi;
import dev.loopspec.internal.reference.search.Frontier;
import dev.loopspec.internal.reference.search.Schedule;
import dev.loopspec.internal.reference.world.Branch;
import dev.loopspec.oracle.Oracle;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Runs a program under each schedule: each pause, each order of its blocking calls and of their
 * callbacks, and each MAY of the spec. Nothing really waits, and all runs on the caller's thread.
 *
 * <pre>{@code
 * Explorer.defaults().explore(loop -> {
 *   List<String> order = new ArrayList<>();
 *   loop.setTimeout(() -> order.add("timeout"), Duration.ZERO);
 *   loop.setImmediate(() -> order.add("immediate"));
 *   return () -> order;
 * });
 * }</pre>
 */
@PublicApi
public final class Explorer {
  private static final Comparator<Branch> SIMPLEST_FIRST =
      Frontier.<Branch>simplestFirst().thenComparingInt(Branch::choice);
  private static final int SAMPLED_SHARE = 5;

  private final Duration pause;
  private final int budget;
  private final long seed;
  private final @Nullable Branch replayed;

  private Explorer(Duration pause, int budget, long seed, @Nullable Branch replayed) {
    this.pause = pause;
    this.budget = budget;
    this.seed = seed;
    this.replayed = replayed;
  }

  /** Pauses of up to 5 ms in all, 100,000 schedules, and seed 1. */
  public static Explorer defaults() {
    return new Explorer(Oracle.DEFAULT_PAUSE, 100_000, 1, null);
  }

  /**
   * How long the loop's thread may stand still in one run, in all. A blocking call may take any
   * time.
   */
  public Explorer pause(Duration most) {
    if (most.isNegative() || most.compareTo(Duration.ofDays(1)) > 0) {
      throw new IllegalArgumentException("a pause must be from zero to a day, not " + most);
    }
    return new Explorer(most, budget, seed, replayed);
  }

  /**
   * How many schedules to run in order. If there are more, a fifth as many are then drawn by
   * chance.
   */
  public Explorer schedules(int most) {
    if (most < 1) {
      throw new IllegalArgumentException("schedules must be at least 1, not " + most);
    }
    return new Explorer(pause, most, seed, replayed);
  }

  /** The seed of those that are drawn by chance. */
  public Explorer seed(long value) {
    return new Explorer(pause, budget, value, replayed);
  }

  /** Runs just the schedule that a failure or a result names, once, as for a debugger. */
  public Explorer replay(String schedule) {
    return new Explorer(pause, budget, seed, Branch.of(Schedule.parse(schedule)));
  }

  /**
   * Runs the program under each schedule, the simplest first.
   *
   * @throws ScheduleFailure with the simplest schedule under which it throws or cannot end
   * @throws IllegalStateException if it does not do the same each time under one schedule
   */
  public <T extends @Nullable Object> Exploration<T> explore(LoopProgram<T> program) {
    return new Exploring<>(program).run();
  }

  private final class Exploring<T extends @Nullable Object> {
    private final LoopProgram<T> program;
    private final Frontier<Branch> branches =
        new Frontier<>(pause.toMillis(), budget, SIMPLEST_FIRST);
    private final SplittableRandom chance = new SplittableRandom(seed);
    private final Map<T, String> results = new LinkedHashMap<>();
    private int runs;
    private boolean leapt;

    Exploring(LoopProgram<T> program) {
      this.program = program;
    }

    private ProgramRun<T> play(Branch branch, ProgramRun.Purpose purpose) {
      return new ProgramRun<T>(branches, branch, purpose, chance).run(program);
    }

    Exploration<T> run() {
      if (replayed != null) {
        ProgramRun<T> run = play(replayed, ProgramRun.Purpose.TELL);
        if (run.strayed) {
          throw new IllegalArgumentException(
              "the program ends before the schedule does; has it changed since?", run.failure);
        }
        throwIfFailed(run, "The program fails under this schedule.");
        return new Exploration<>(
            Collections.singletonMap(resultOf(run), replayed.replayText()), false, 1, 0);
      }
      branches.offer(Branch.ROOT);
      boolean ended =
          branches
              .search(
                  () -> runs < budget,
                  branch ->
                      take(
                          play(branch, ProgramRun.Purpose.SEARCH),
                          "This is the simplest schedule under which it does."))
              .missedNothing();
      int inOrder = runs;
      while (!ended && runs < inOrder + budget / SAMPLED_SHARE) {
        take(
            play(Branch.ROOT, ProgramRun.Purpose.SAMPLE),
            "This schedule was drawn by chance, with seed " + seed + ".");
      }
      return new Exploration<>(
          Collections.unmodifiableMap(results), ended && !leapt, inOrder, runs - inOrder);
    }

    @SuppressWarnings("NullAway") // It is null only if T allows that.
    private T resultOf(ProgramRun<T> run) {
      return run.result;
    }

    /** A run is believed to fail, or to give something new, only if it does so again. */
    private boolean take(ProgramRun<T> run, String which) {
      runs++;
      leapt |= run.leapt;
      if (run.strayed) {
        throw notRepeatable(run, run.failure);
      }
      if (run.failure != null || !results.containsKey(resultOf(run))) {
        ProgramRun<T> again = play(run.taken, ProgramRun.Purpose.TELL);
        if (again.mark() != run.mark()
            || (again.failure == null) != (run.failure == null)
            || !Objects.equals(again.result, run.result)) {
          throw notRepeatable(run, run.failure == null ? again.failure : run.failure);
        }
        throwIfFailed(again, "The program fails. " + which);
        results.put(resultOf(run), run.taken.replayText());
      }
      return true;
    }

    private void throwIfFailed(ProgramRun<T> told, String heading) {
      if (told.failure != null) {
        throw new ScheduleFailure(heading, told.failure, told.taken.replayText(), told.timeline);
      }
    }

    private IllegalStateException notRepeatable(ProgramRun<T> run, @Nullable Throwable cause) {
      return new IllegalStateException(
          "The program is not repeatable: it did two things under the schedule \""
              + run.taken.replayText()
              + "\". It must make its state anew in each run, give a result that has equals, and use no thread, random number or clock but the loop's.",
          cause);
    }
  }
}
