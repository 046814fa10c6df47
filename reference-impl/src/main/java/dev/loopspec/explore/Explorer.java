package dev.loopspec.explore;

import static java.util.Objects.requireNonNull;

import dev.loopspec.api.PublicApi;
import dev.loopspec.oracle.Oracle;
import dev.loopspec.reference.ReferenceLoop;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds race conditions by running a program under every schedule. A schedule is one order of the
 * program's tasks, blocking calls and callbacks, with its timing. Schedules also differ in where
 * the thread stalls (a "pause"), and in the behaviours that Node leaves open. Time is simulated, so
 * nothing really waits, and everything runs on the caller's thread.
 *
 * <pre>{@code
 * Explorer.defaults().explore(loop -> {
 *   Executor pool = Explorer.newExecutor(loop);
 *   List<String> order = new ArrayList<>();
 *   pool.execute(() -> order.add("a"));
 *   pool.execute(() -> order.add("b"));
 *   return () -> order;
 * });
 * }</pre>
 */
@PublicApi
public final class Explorer {
  private Duration pause = Oracle.DEFAULT_PAUSE;
  private int budget = 100_000;
  private long seed = 1;
  private Duration timeLimit = Duration.ofSeconds(20);
  private Consumer<String> progress = line -> System.err.println("loopspec: " + line);
  private boolean reduces = true;
  private @Nullable ReplayText replayed;

  private Explorer() {}

  /**
   * An explorer with the default settings: pauses of up to 5 ms, at most 100,000 schedules, a time
   * limit of 20 s, and random seed 1.
   */
  public static Explorer defaults() {
    return new Explorer();
  }

  /** Returns a changed copy of this explorer, which is itself immutable. */
  private Explorer with(Consumer<Explorer> change) {
    Explorer copy = new Explorer();
    copy.pause = pause;
    copy.budget = budget;
    copy.seed = seed;
    copy.timeLimit = timeLimit;
    copy.progress = progress;
    copy.reduces = reduces;
    copy.replayed = replayed;
    change.accept(copy);
    return copy;
  }

  /**
   * A new executor for one run of a program. Its tasks run one at a time. The explorer tries them
   * in every order, and assumes that each may take any length of time. The run lasts until all the
   * tasks have run.
   *
   * @param loop the loop that the program was given
   */
  public static ScheduledExecutorService newExecutor(ReferenceLoop loop) {
    return worldOf(loop).newExecutor();
  }

  /**
   * The clock of one run of a program, in UTC. Its time is simulated, and advances with the time
   * that tasks and timers take in that run.
   *
   * @param loop the loop that the program was given
   */
  public static Clock clock(ReferenceLoop loop) {
    return new ProgramClock(worldOf(loop), ZoneOffset.UTC);
  }

  private static RunWorld worldOf(ReferenceLoop loop) {
    if (loop.clock() instanceof RunWorld world) {
      return world;
    }
    throw new IllegalArgumentException(
        "This loop was not created by the explorer. Pass the loop that Explorer.explore gives to your program.");
  }

  /**
   * Sets the longest pause to simulate. A pause is a stall of the thread, which delays a timer or a
   * reading of the clock. This setting does not limit tasks and blocking calls, which may take any
   * length of time.
   */
  public Explorer pause(Duration most) {
    if (most.isNegative() || most.compareTo(Duration.ofDays(1)) > 0) {
      throw new IllegalArgumentException("a pause must be from zero to a day, not " + most);
    }
    return with(copy -> copy.pause = most);
  }

  /**
   * Sets the maximum number of schedules that are run systematically. If the program has more, the
   * explorer also runs random schedules, up to a fifth of this number.
   */
  public Explorer schedules(int most) {
    if (most < 1) {
      throw new IllegalArgumentException("schedules must be at least 1, not " + most);
    }
    return with(copy -> copy.budget = most);
  }

  /** Sets the seed for choosing random schedules. */
  public Explorer seed(long value) {
    return with(copy -> copy.seed = value);
  }

  /** Sets the real time after which no further schedule is started. */
  public Explorer timeLimit(Duration limit) {
    if (limit.isNegative() || limit.isZero()) {
      throw new IllegalArgumentException("a time limit must be positive, not " + limit);
    }
    return with(copy -> copy.timeLimit = limit);
  }

  /**
   * Sends the progress reports, one every five seconds, to the listener instead of to standard
   * error.
   */
  public Explorer progress(Consumer<String> listener) {
    return with(copy -> copy.progress = requireNonNull(listener, "listener"));
  }

  /**
   * Makes the explorer run just one schedule, once, which is useful in a debugger. The schedule is
   * given by its replay text, from {@link ScheduleFailure#replay} or {@link Exploration#results}.
   *
   * @throws IllegalArgumentException if the text is mistyped
   */
  public Explorer replay(String schedule) {
    return with(copy -> copy.replayed = ReplayText.parse(schedule));
  }

  /**
   * Turns off the shortcuts that skip choices which cannot change a result. Tests use this to check
   * that the shortcuts lose no result.
   */
  Explorer withoutReductions() {
    return with(copy -> copy.reduces = false);
  }

  /**
   * Runs the program under each schedule, the simplest first.
   *
   * @throws ScheduleFailure if the program throws, fails an assertion, uses another thread or
   *     cannot end. The failure describes the simplest such schedule that was found.
   * @throws IllegalStateException if the program behaves differently between runs with the same
   *     schedule
   * @throws IllegalArgumentException if a replay text does not fit the program
   */
  public <T extends @Nullable Object> Exploration<T> explore(LoopProgram<T> program) {
    long pauseMs = replayed == null ? pause.toMillis() : replayed.pauseMs();
    ProgramSearch<T> search =
        new ProgramSearch<>(
            program,
            new ProgramSearch.Settings(pauseMs, budget, seed, timeLimit, progress, reduces));
    return replayed == null ? search.run() : search.replay(replayed);
  }
}
