package dev.loopspec.internal.reference.world;

import dev.loopspec.internal.reference.search.Frontier;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * One run of a search, described by the choices in which it does not take the default option. Each
 * such choice is called a departure. A branch is a linked list: this record holds the last
 * departure, and {@code parent} holds the earlier ones.
 *
 * @param parent the branch without the last departure; null for the default run
 * @param count how many departures there are
 * @param choice the position of the last departure among all the run's choices, counted from 0
 * @param option the option that is taken at that choice
 * @param pause for how many milliseconds in total the thread must stall, up to that choice
 * @param mark a number that describes the run's state at that choice; each search defines its own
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
