package dev.loopspec.internal.reference.search;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * The work queue of a search that runs a program many times with different choices. Each run adds
 * the alternatives to the choices that it made, and the most promising alternative is run next.
 *
 * <p>A "pause" is time for which the program's thread must stall, for example in garbage
 * collection, to make a run possible.
 */
public final class Frontier<T extends Frontier.Fork> {
  /** A run that the search has not tried yet. */
  public interface Fork {
    /** The number of choices in which this run does not take the default option. */
    int count();

    /** The total pause that this run needs up to its last non-default choice, in milliseconds. */
    long pause();
  }

  /** Why a search is over. */
  public enum End {
    /** Every queued run was tried. */
    EXHAUSTED,
    /** The caller stopped the search after one of the runs. */
    STOPPED,
    OUT_OF_BUDGET,
    /** Some runs were dropped, because too many were waiting. */
    OVERFLOWED;

    /**
     * Whether the search tried every run, or was stopped by its caller. It is false if a limit cut
     * the search short.
     */
    public boolean missedNothing() {
      return this == EXHAUSTED || this == STOPPED;
    }
  }

  /** The longest pause that a run may need, in milliseconds. */
  public final long mostPause;

  private final Queue<T> open;
  private final int mostOpen;
  private boolean droppedSome;

  /** Creates an empty queue that holds at most {@code mostOpen} runs. */
  public Frontier(long mostPause, int mostOpen, Comparator<? super T> order) {
    this.mostPause = mostPause;
    this.mostOpen = mostOpen;
    this.open = new PriorityQueue<>(order);
  }

  /**
   * Sorts the simplest runs first, so that the first run to show a result is also the easiest to
   * understand.
   */
  public static <T extends Fork> Comparator<T> simplestFirst() {
    return Comparator.<T>comparingInt(Fork::count).thenComparingLong(Fork::pause);
  }

  /** Adds a run, unless it needs a pause longer than {@link #mostPause} or the queue is full. */
  public void offer(T fork) {
    if (fork.pause() <= mostPause) {
      droppedSome |= open.size() >= mostOpen;
      if (open.size() < mostOpen) {
        open.add(fork);
      }
    }
  }

  /**
   * Takes runs from the queue and passes each to {@code runAndGoOn}, which may add further runs.
   * Stops when the queue is empty, {@code runAndGoOn} returns false, or the budget is used up.
   */
  public End search(BooleanSupplier hasBudget, Predicate<T> runAndGoOn) {
    for (T fork = open.poll(); fork != null; fork = open.poll()) {
      if (!hasBudget.getAsBoolean()) {
        return End.OUT_OF_BUDGET;
      }
      if (!runAndGoOn.test(fork)) {
        return End.STOPPED;
      }
    }
    return droppedSome ? End.OVERFLOWED : End.EXHAUSTED;
  }
}
