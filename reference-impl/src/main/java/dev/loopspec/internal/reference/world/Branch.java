package dev.loopspec.internal.reference.world;

import dev.loopspec.internal.reference.search.Frontier;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A run, described by the choices in which it differs from the default run. Each such choice is
 * called a departure.
 *
 * @param parent the departures before this one
 * @param count how many departures there are
 * @param choice which choice of the run this is, counted from 0
 * @param option what is chosen there
 * @param pause the pause needed up to there
 * @param mark a number that the world uses to recognise the state of the run at that choice
 */
public record Branch(
    @Nullable Branch parent, int count, int choice, int option, long pause, int mark)
    implements Frontier.Fork {
  /** The default run, with no departure. */
  public static final Branch ROOT = new Branch(null, 0, -1, 0, 0, 0);

  /** This branch with one more departure. */
  public Branch then(int laterChoice, int itsOption, long pauseThere, int markThere) {
    return new Branch(this, count + 1, laterChoice, itsOption, pauseThere, markThere);
  }

  /** The departures, first to last. */
  public Deque<Branch> path() {
    Deque<Branch> path = new ArrayDeque<>();
    for (Branch branch = this; branch.parent != null; branch = branch.parent) {
      path.addFirst(branch);
    }
    return path;
  }
}
