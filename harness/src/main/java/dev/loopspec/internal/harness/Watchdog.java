package dev.loopspec.internal.harness;

import java.time.Duration;
import java.util.concurrent.CancellationException;

/**
 * Waits for a run, and gives up on one that falls silent or goes on for too long. Every wait for a
 * loop, an engine or a process goes through this class.
 */
public final class Watchdog {
  /**
   * The watchdog waits in slices of this length and counts them, instead of reading the clock. If
   * the whole machine freezes, that uses up only one slice, and does not look like a hang.
   */
  public static final Duration SLICE = Duration.ofMillis(100);

  /**
   * When time spent waiting for a CPU is not counted, each slice still counts for at least this
   * share, so that the wait always ends.
   */
  private static final double LEAST_SHARE = 0.1;

  /** Something that is running. */
  @FunctionalInterface
  public interface Watched {
    /** Waits for at most the given time, and says whether the run is over. */
    boolean awaitEnd(Duration time) throws InterruptedException;

    /** A count that is 0 until the run has started, and grows whenever it shows a sign of life. */
    default long progress() {
      return 0;
    }

    /** Whether the run has done far more than it should, and looks as if it would never stop. */
    default boolean isRunaway() {
      return false;
    }

    /**
     * The share of the last slice in which the run was not waiting for a CPU: 1 if it slept or had
     * a core to itself, and less if other threads crowded it out.
     */
    default double cpuShare() {
      return 1;
    }
  }

  /** Why the watchdog stopped waiting. */
  public enum Result {
    ENDED,
    /**
     * The run was still making progress, but was past its time limit or would never have stopped.
     */
    CUT,
    /** The run showed no sign of life for too long. It has not been stopped. */
    SILENT
  }

  private Watchdog() {}

  /**
   * Waits until the run is over, or one of its timeouts expires.
   *
   * @throws CancellationException if this thread is interrupted
   */
  public static Result watch(Watched run, Patience patience) {
    long began = System.nanoTime();
    long seen = run.progress();
    double silentSlices = 0;
    while (silentSlices < (seen == 0 ? patience.start() : patience.silence()).dividedBy(SLICE)) {
      if (awaitSlice(run)) {
        return Result.ENDED;
      }
      long progress = run.progress();
      boolean isSilent = progress == seen;
      seen = progress;
      began = progress == 0 ? System.nanoTime() : began;
      if (run.isRunaway() || patience.cuts(Duration.ofNanos(System.nanoTime() - began), isSilent)) {
        return Result.CUT;
      }
      double share = patience.allowsForLoad() ? Math.max(LEAST_SHARE, run.cpuShare()) : 1;
      silentSlices = isSilent ? silentSlices + share : 0;
    }
    return Result.SILENT;
  }

  private static boolean awaitSlice(Watched run) {
    try {
      return run.awaitEnd(SLICE);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new CancellationException("stopped");
    }
  }
}
