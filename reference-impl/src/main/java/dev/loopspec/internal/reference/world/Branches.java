package dev.loopspec.internal.reference.world;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * The search over the reference loop's choices: the branches that have yet to be run, the most
 * promising first.
 */
public final class Branches {
  /** The pause that a branch may need. */
  public final long mostPause;

  private final Queue<Branch> open;
  private final int mostOpen;
  private boolean droppedSome;

  /** Starts from the run that departs nowhere. */
  public Branches(long mostPause, int mostOpen, Comparator<Branch> order) {
    this.mostPause = mostPause;
    this.mostOpen = mostOpen;
    this.open = new PriorityQueue<>(order);
    open.add(Branch.ROOT);
  }

  void offer(Branch branch) {
    if (branch.pause() <= mostPause) {
      droppedSome |= open.size() >= mostOpen;
      if (open.size() < mostOpen) {
        open.add(branch);
      }
    }
  }

  /**
   * Runs branches, which offer further ones, until a run says stop; false if the budget ran out
   * first.
   */
  public boolean search(BooleanSupplier hasBudget, Predicate<Branch> runAndGoOn) {
    for (Branch branch = open.poll(); branch != null; branch = open.poll()) {
      if (!hasBudget.getAsBoolean()) {
        return false;
      }
      if (!runAndGoOn.test(branch)) {
        return true;
      }
    }
    return !droppedSome;
  }
}
