package dev.loopspec.internal.reference.world;

import dev.loopspec.internal.reference.search.Frontier;
import dev.loopspec.scenario.Kind;
import dev.loopspec.spi.LoopClock;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/**
 * A simulated environment for the reference loop, in which nothing really waits. It lets a search
 * try every way in which a run can go.
 *
 * <p>Whatever could go more than one way is a choice: which of two times is earlier, which I/O
 * completes next, and each behaviour that the spec leaves optional (a MAY rule). A {@link Branch}
 * lists the non-default choices of one run. This class first follows its branch. After that it
 * takes the default option at each choice, and queues every other option as a new branch.
 */
public abstract class ChosenWorld implements World, LoopClock {
  /** The clock readings of this run, and what is known about their values. */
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

  /**
   * A number that describes the run's progress. It is stored in each branch that is created at the
   * current choice.
   */
  protected abstract int mark();

  /** Whether alternatives to the current choice should be explored. */
  protected abstract boolean wantsOtherWays();

  /**
   * Whether the poll phase should be woken at once by some event from outside the program, instead
   * of waiting.
   */
  protected boolean wakesEarly() {
    return false;
  }

  /** Chooses, for one MAY rule, whether to do the opposite of Node 24. */
  protected boolean departsFromNode24(Choice choice) {
    return choose(2) == 1;
  }

  /**
   * Whether this run now queues new branches. It does so only after it has followed its own branch
   * to the end.
   */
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

  /**
   * Adds an I/O callback. I/O of kind {@code READY} is complete at once. Any other kind completes
   * at some later time.
   */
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

  /**
   * Called when a callback begins. Any ticks and microtasks that an error has postponed will run
   * after that callback.
   */
  protected final void callbackBegins() {
    drain.callbackBegins();
  }

  @Override
  public void close() {}
}
