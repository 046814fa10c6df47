package dev.loopspec.oracle;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A run, named by where it departs from the default choices.
 *
 * @param parent the departures before this one
 * @param choice which choice of the run this is, counted from 0
 * @param option what is chosen there
 * @param pause the pause needed up to there
 * @param printed how many characters had been printed there
 */
record Branch(@Nullable Branch parent, int choice, int option, long pause, int printed) {
  static final Branch ROOT = new Branch(null, -1, 0, 0, 0);

  /** The departures, first to last. */
  Deque<Branch> path() {
    Deque<Branch> path = new ArrayDeque<>();
    for (Branch branch = this; branch.parent != null; branch = branch.parent) {
      path.addFirst(branch);
    }
    return path;
  }
}
