package dev.loopspec.internal.reference.world;

import dev.loopspec.internal.reference.search.Frontier;
import dev.loopspec.scenario.Kind;
import dev.loopspec.spi.LoopClock;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/**
 * A world in which nothing really waits. Every open question is a choice: which of two times is
 * earlier, which I/O completes, and each MAY of the spec. It follows the choices of one branch.
 * After those it takes the default, and offers each alternative as a new branch.
 */
public abstract class ChosenWorld implements World, LoopClock {
  /** The clock. */
  public final ClockReadings readings = new ClockReadings();

  private final Frontier<Branch> branches;
  private final Branch branch;
  private final Deque<Branch> departures;
  private final PollQueue<Runnable> io = new PollQueue<>();
  private final DeferredDrain drain = new DeferredDrain();
  private int choices;

  /** Prepares to follow a branch. */
  protected ChosenWorld(Frontier<Branch> branches, Branch branch) {
    this.branches = branches;
    this.branch = branch;
    this.departures = branch.path();
  }

  /** A number that describes the run's progress. It is stored in each branch that starts here. */
  protected abstract int mark();

  /** Whether alternatives to the current choice should be explored. */
  protected abstract boolean wantsOtherWays();

  /** Whether an event that the scenario does not describe wakes a waiting poll phase. */
  protected boolean wakesEarly() {
    return false;
  }

  /** Chooses, for one MAY of the spec, whether to do the opposite of Node 24. */
  protected boolean departsFromNode24(Choice choice) {
    return choose(2) == 1;
  }

  /** Whether the run offers branches now. */
  protected final boolean isExploring() {
    return departures.isEmpty() && wantsOtherWays();
  }

  /** The option that the branch dictates for the next choice, or else 0. */
  private int nextOption() {
    int choice = choices++;
    if (departures.isEmpty() || departures.getFirst().choice() != choice) {
      return 0;
    }
    return departures.removeFirst().option();
  }

  /** Chooses one of the options, and returns its index. */
  protected final int choose(int options) {
    if (options < 2) {
      return 0;
    }
    long pause = isExploring() ? readings.pause() : -1;
    for (int option = 1; option < options && pause >= 0; option++) {
      branches.offer(branch.then(choices, option, pause, mark()));
    }
    return nextOption();
  }

  @Override
  public long now() {
    return readings.read();
  }

  @Override
  public final boolean isBefore(long moment, long other) {
    boolean asItStands = readings.valueOf(moment) < readings.valueOf(other);
    if (ClockReadings.numberOf(moment) == ClockReadings.numberOf(other)) {
      return asItStands;
    }
    long pause = isExploring() ? readings.pauseIf(moment, other, !asItStands) : -1;
    if (pause >= 0) {
      branches.offer(branch.then(choices, 1, pause, mark()));
    }
    boolean before = asItStands != (nextOption() == 1);
    readings.decide(moment, other, before);
    return before;
  }

  @Override
  public final LoopClock clock() {
    return this;
  }

  /** Adds I/O. Its kind says whether it is complete at once or completes at some later time. */
  protected final void addIo(Kind kind, Runnable body) {
    io.add(kind, body);
  }

  /** How many I/O callbacks have not run yet. */
  protected final int ioCount() {
    return io.size();
  }

  @Override
  public boolean hasIo() {
    return io.size() > 0;
  }

  @Override
  public void poll(long until, Consumer<Runnable> run) {
    io.beginPoll();
    boolean waits = until != NO_WAIT && !io.hasReady() && !wakesEarly();
    drain.mayResumeInPoll(this, run);
    for (boolean first = true; ; first = false) {
      List<PollQueue.Entry<Runnable>> candidates = io.candidates();
      boolean mustRunOne = (first && waits && until == FOR_EVER) || io.mustGoOn();
      int option = choose(candidates.size() + (mustRunOne ? 0 : 1));
      boolean ends = option == candidates.size();
      if (first && waits && until != FOR_EVER) {
        readings.waitFor(until, ends);
      }
      if (ends) {
        io.endPoll();
        return;
      }
      run.accept(io.take(candidates.get(option)));
    }
  }

  @Override
  public boolean may(Choice choice, boolean onNode24) {
    return drain.decided(choice, onNode24 != departsFromNode24(choice));
  }

  /** Called when a callback begins. A postponed drain will run after it. */
  protected final void callbackBegins() {
    drain.callbackBegins();
  }

  @Override
  public void close() {}
}
