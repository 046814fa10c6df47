package dev.loopspec.explore;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.reference.hooks.EscapeException;
import dev.loopspec.internal.reference.search.Frontier;
import dev.loopspec.internal.reference.story.Story;
import dev.loopspec.internal.reference.world.Branch;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs one program under many schedules. A schedule is one order of the program's tasks and
 * callbacks, with its timing.
 *
 * <p>The search first tries the different orders systematically, and then the different times that
 * the program could read from the clock. If it had to leave out any schedules, it ends with a
 * random sample.
 */
final class ProgramSearch<T extends @Nullable Object> {
  /**
   * The limits of a search.
   *
   * @param reduces whether to skip choices that cannot change a result. It is false only in the
   *     test which checks that skipping them loses no result.
   */
  record Settings(
      long pauseMs,
      int budget,
      long seed,
      Duration timeLimit,
      Consumer<String> progress,
      boolean reduces) {}

  private static final Comparator<Branch> SIMPLEST_FIRST =
      Frontier.<Branch>simplestFirst()
          .thenComparingInt(Branch::choice)
          .thenComparingInt(Branch::option);

  /** The random sample has at most {@code budget / BUDGET_PER_SAMPLE} schedules. */
  private static final int BUDGET_PER_SAMPLE = 5;

  /**
   * The random sample has as many schedules as the systematic search ran, but at least this many.
   * The limit above takes precedence.
   */
  private static final int SMALL_SAMPLE = 5000;

  /**
   * The share of the time limit that the systematic search may use. The rest is kept for sampling.
   */
  private static final double SYSTEMATIC_SHARE_OF_TIME = 0.7;

  private static final Duration PROGRESS_EVERY = Duration.ofSeconds(5);

  private final LoopProgram<T> program;
  private final Settings settings;
  private final Map<T, String> results = new LinkedHashMap<>();
  private final Set<Omission> omissions = EnumSet.noneOf(Omission.class);
  private long start;
  private Duration nextProgress = PROGRESS_EVERY;
  private int runs;

  ProgramSearch(LoopProgram<T> program, Settings settings) {
    this.program = program;
    this.settings = settings;
  }

  Exploration<T> run() {
    Frontier<Branch> orders = new Frontier<>(0, settings.budget, SIMPLEST_FIRST);
    Frontier<Branch> times = new Frontier<>(0, settings.budget, SIMPLEST_FIRST);
    // The first run loads classes and attaches the Java agent that adds our hooks to the JDK. That
    // time does not count toward the time limit.
    follow(Branch.ROOT, new Branching(orders, times));
    start = System.nanoTime();
    search(orders, new Branching(orders, times));
    search(times, new Branching(times, times));
    int systematic = runs;
    if (!omissions.isEmpty()) {
      sample(Math.min(settings.budget / BUDGET_PER_SAMPLE, Math.max(SMALL_SAMPLE, systematic)));
    }
    return new Exploration<>(
        Collections.unmodifiableMap(results),
        omissions.isEmpty(),
        systematic,
        runs - systematic,
        omissions.stream().map(omission -> omission.sentence).toList());
  }

  Exploration<T> replay(ReplayText text) {
    ProgramRun<T> run = play(text.branch(), Strategy.USUAL, true);
    if (!text.fits(run.choices)) {
      throw new IllegalArgumentException(
          "The replay text \""
              + text
              + "\" does not fit this program: it was made for a run with other tasks or callbacks. A replay would prove nothing, so remove the text and search again.",
          run.failure());
    }
    Throwable failure = run.failure();
    if (failure != null) {
      throw failureOf(run, failure, "The program fails under this schedule.", Optional.empty());
    }
    return new Exploration<>(
        Collections.singletonMap(run.result(), text.toString()),
        false,
        1,
        0,
        List.of("One schedule was replayed."));
  }

  private void search(Frontier<Branch> branches, Strategy strategy) {
    Frontier.End end =
        branches.search(
            () -> runs < settings.budget && hasTime(SYSTEMATIC_SHARE_OF_TIME),
            branch -> {
              follow(branch, strategy);
              return true;
            });
    if (!end.missedNothing()) {
      omissions.add(
          end == Frontier.End.OUT_OF_BUDGET && runs < settings.budget
              ? Omission.TIME
              : Omission.BUDGET);
    }
  }

  private void follow(Branch branch, Strategy strategy) {
    ProgramRun<T> run = play(branch, strategy, false);
    if (!run.choices.hasFollowedItsBranch() || run.choices.taken().mark() != branch.mark()) {
      throw notRepeatable(run.failure());
    }
    take(run, "This is the simplest schedule that makes it fail.");
  }

  private void sample(int size) {
    SplittableRandom random = new SplittableRandom(settings.seed);
    int picks = 0;
    for (int left = size; left > 0 && hasTime(1); left--) {
      Sampling strategy = new Sampling(random, picks);
      take(
          play(Branch.ROOT, strategy, false),
          "This schedule was sampled at random, with seed " + settings.seed + ".");
      picks = strategy.picks();
    }
  }

  private ProgramRun<T> play(Branch branch, Strategy strategy, boolean keepsTimeline) {
    return new ProgramRun<T>(
            new Choices(branch, strategy), settings.pauseMs, settings.reduces, keepsTimeline)
        .run(program);
  }

  /**
   * Records the result of a run. A failure or a new result is first confirmed by running the same
   * schedule again.
   */
  private void take(ProgramRun<T> run, String whichSchedule) {
    runs++;
    omissions.addAll(run.choices.omissions);
    Throwable failure = run.failure();
    if (failure == null && results.containsKey(run.result())) {
      return;
    }
    ProgramRun<T> again = play(run.choices.taken(), Strategy.USUAL, true);
    // Do not require this failure to repeat. A library may start its thread only on first use, so
    // the second run would not show it.
    if (failure instanceof EscapeException) {
      throw failureOf(
          again,
          again.failure() instanceof EscapeException escape ? escape : failure,
          "The program cannot be explored.",
          Optional.empty());
    }
    if (again.choices.history() != run.choices.history()
        || (again.failure() == null) != (failure == null)
        || !Objects.equals(again.result(), run.result())) {
      throw notRepeatable(failure == null ? again.failure() : failure);
    }
    if (failure != null) {
      FailureStory stories = new FailureStory(branch -> play(branch, Strategy.USUAL, true));
      ProgramRun<?> simplest = stories.withFewestOvertaken(again);
      throw failureOf(
          simplest,
          requireNonNull(simplest.failure()),
          "The program fails. " + whichSchedule,
          stories.of(simplest));
    }
    results.put(run.result(), ReplayText.of(again.choices, settings.pauseMs).toString());
  }

  private ScheduleFailure failureOf(
      ProgramRun<?> run, Throwable failure, String heading, Optional<Story> story) {
    return new ScheduleFailure(
        heading,
        failure,
        ReplayText.of(run.choices, settings.pauseMs).toString(),
        run.timeline(),
        story);
  }

  private static IllegalStateException notRepeatable(@Nullable Throwable cause) {
    return new IllegalStateException(
        "The program is not repeatable: two runs with the same schedule did different things. Each run must start from fresh state, so look for static fields, files and shared mocks. It must use no random numbers and no clock but the explorer's, and its result must implement equals."
            + (cause == null ? "" : " One of the two runs failed with " + cause),
        cause);
  }

  /**
   * Whether less than the given share of the time limit has passed. This method also sends a
   * progress report when one is due.
   */
  private boolean hasTime(double share) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("The search was interrupted.");
    }
    Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
    if (elapsed.compareTo(nextProgress) >= 0) {
      nextProgress = elapsed.plus(PROGRESS_EVERY);
      settings.progress.accept(
          String.format(
              Locale.ROOT,
              "%,d schedules in %d s, and none has failed; the time limit is %d s.",
              runs,
              elapsed.toSeconds(),
              settings.timeLimit.toSeconds()));
    }
    return elapsed.toNanos() < share * TimeUnit.NANOSECONDS.convert(settings.timeLimit);
  }
}
