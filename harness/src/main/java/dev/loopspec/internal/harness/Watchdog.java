package dev.loopspec.internal.harness;

import java.time.Duration;
import java.util.concurrent.CancellationException;

/**
 * Waits for a run of a test program. It gives up if the run is silent (makes no progress) for too
 * long, or exceeds its time limit. Every wait for a loop, an engine or a process goes through this
 * class.
 */
public final class Watchdog {
  /**
   * The watchdog waits in slices of this length. It measures silence by counting slices, and not by
   * reading the clock. So a freeze of the whole machine uses up only one slice, and does not look
   * like a hang.
   */
  public static final Duration SLICE = Duration.ofMillis(100);

  /**
   * On a busy machine, only the part of a slice in which the run was not waiting for a CPU may
   * count as silence (see {@link Watched#cpuShare}). At least this fraction of each silent slice
   * counts, so that the watchdog gives up in the end even on a run that gets no CPU time.
   */
  private static final double LEAST_SHARE = 0.1;

  /** Something that is running. */
  @FunctionalInterface
  public interface Watched {
    /** Waits for at most the given time, and says whether the run is over. */
    boolean awaitEnd(Duration time) throws InterruptedException;

    /** A counter that is 0 until the run has started, and grows whenever the run makes progress. */
    default long progress() {
      return 0;
    }

    /** Whether the run has done far more than it should, and looks as if it would never stop. */
    default boolean isRunaway() {
      return false;
    }

    /**
     * How much of the CPU time that the run wanted it really got, since the watchdog last looked.
     * It is 1 if the run slept or had a core to itself, and less if it had to wait for a core.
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
    /** The run made no progress for too long. The watchdog has not stopped the run. */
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
