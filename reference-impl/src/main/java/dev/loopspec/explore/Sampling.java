package dev.loopspec.explore;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/**
 * Makes the choices for one random run, by probabilistic concurrency testing, or PCT (Burckhardt
 * and others, ASPLOS 2010).
 *
 * <p>A "step" is a task or a callback, and a "chain" is a sequence of steps in which each has
 * submitted the next. Each chain gets a random priority, and the step whose chain has the highest
 * priority runs first. At a few random steps, the running chain drops to the lowest priority. That
 * lets one task be overtaken by all the others, which would almost never happen if each step were
 * picked at random.
 */
final class Sampling implements Strategy {
  private static final int MOST_DROPS = 2;

  /**
   * A chain always drops to the lowest priority after this many steps, because it may be
   * busy-waiting for another chain.
   */
  private static final int LONGEST_LEAD = 64;

  private static final int DEPARTS_ONE_IN = 3;

  private final SplittableRandom random;
  private final Map<Step.Chain, Double> priorities = new HashMap<>();
  private final Map<Step.Chain, Integer> wins = new HashMap<>();
  private final Set<Integer> drops = new HashSet<>();
  private int picks;
  private int departures;

  /**
   * Prepares for a run in which {@link #pick} is expected to be called about {@code expectedPicks}
   * times.
   */
  Sampling(SplittableRandom random, int expectedPicks) {
    this.random = random;
    for (int left = random.nextInt(MOST_DROPS + 1); left > 0; left--) {
      drops.add(1 + random.nextInt(Math.max(1, expectedPicks)));
    }
  }

  /** How many times {@link #pick} has been called. */
  int picks() {
    return picks;
  }

  @Override
  public int pick(List<Step> steps, Choices run) {
    int best = 0;
    for (int option = 1; option < steps.size(); option++) {
      best = priorityOf(steps.get(option)) > priorityOf(steps.get(best)) ? option : best;
    }
    Step.Chain chain = steps.get(best).chain();
    if (drops.contains(++picks) || wins.merge(chain, 1, Integer::sum) % LONGEST_LEAD == 0) {
      priorities.put(chain, (double) -picks);
    }
    return best;
  }

  private double priorityOf(Step step) {
    return priorities.computeIfAbsent(step.chain(), chain -> random.nextDouble());
  }

  @Override
  public boolean departs(BooleanSupplier isPossible, Choices run) {
    return isPossible.getAsBoolean() && drawsDeparture();
  }

  /** Draws a delay on a log scale, so that each order of magnitude is equally likely. */
  @Override
  public int lateness(IntSupplier most, Choices run) {
    int range = drawsDeparture() ? most.getAsInt() : 0;
    return Math.min(range, (int) Math.pow(range + 1.0, random.nextDouble()));
  }

  /**
   * Decides whether to take a non-default option. The chance shrinks each time one is taken.
   * Otherwise a long run would be full of non-default choices.
   */
  private boolean drawsDeparture() {
    boolean departs = random.nextInt(DEPARTS_ONE_IN + departures) == 0;
    departures += departs ? 1 : 0;
    return departs;
  }
}
