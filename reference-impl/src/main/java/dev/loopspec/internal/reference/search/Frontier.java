package dev.loopspec.internal.reference.search;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * The queue of a search over runs. Each run adds the ways in which it could have gone differently,
 * and the most promising of those is run next.
 */
public final class Frontier<T extends Frontier.Fork> {
  /** A run that has yet to be made. */
  public interface Fork {
    /** In how many choices it differs from the default run. */
    int count();

    /** The pause that it needs up to its last non-default choice, in milliseconds. */
    long pause();
  }

  /** Why a search is over. */
  public enum End {
    /** Every run was made. */
    EXHAUSTED,
    /** A run said that the search need not go on. */
    STOPPED,
    OUT_OF_BUDGET,
    /** Some runs were dropped, because too many were waiting. */
    OVERFLOWED;

    /** Whether no run that was wanted has been left out. */
    public boolean missedNothing() {
      return this == EXHAUSTED || this == STOPPED;
    }
  }

  /** The longest pause that a run may need, in milliseconds. */
  public final long mostPause;

  private final Queue<T> open;
  private final int mostOpen;
  private boolean droppedSome;

  /** Starts with no run to make. */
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

  /** Adds a run, unless it needs too long a pause. */
  public void offer(T fork) {
    if (fork.pause() <= mostPause) {
      droppedSome |= open.size() >= mostOpen;
      if (open.size() < mostOpen) {
        open.add(fork);
      }
    }
  }

  /**
   * Takes runs from the queue and makes them, until one returns false or the budget is used up.
   * Each run may add further ones.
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
