package dev.loopspec.internal.reference.world;

import dev.loopspec.internal.reference.search.Frontier;
import dev.loopspec.internal.reference.search.Schedule;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A run, named by where it departs from the default choices.
 *
 * @param parent the departures before this one
 * @param count how many departures there are
 * @param choice which choice of the run this is, counted from 0
 * @param option what is chosen there
 * @param pause the pause needed up to there
 * @param mark what the run had come to there, in the terms of its world
 */
public record Branch(
    @Nullable Branch parent, int count, int choice, int option, long pause, int mark)
    implements Frontier.Fork {
  /** The run that departs nowhere. */
  public static final Branch ROOT = new Branch(null, 0, -1, 0, 0, 0);

  /** The branch that makes the choices of a schedule. */
  public static Branch of(Schedule schedule) {
    SortedMap<Integer, Long> options = new TreeMap<>();
    schedule
        .items()
        .forEach((key, option) -> options.put(Schedule.numberOfChoice(key) - 1, option));
    Branch branch = ROOT;
    for (Map.Entry<Integer, Long> one : options.entrySet()) {
      branch = branch.then(one.getKey(), one.getValue().intValue(), 0, 0);
    }
    return branch;
  }

  /** The text by which a user replays it. */
  public String replayText() {
    SortedMap<String, Long> items = new TreeMap<>();
    path().forEach(one -> items.put(Schedule.choice(one.choice + 1), (long) one.option));
    return new Schedule(items).toString();
  }

  /** With one more departure. */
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
