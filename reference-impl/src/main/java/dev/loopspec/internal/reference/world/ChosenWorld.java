package dev.loopspec.internal.reference.world;

import dev.loopspec.internal.reference.search.Frontier;
import dev.loopspec.scenario.Kind;
import dev.loopspec.spi.LoopClock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A world in which nothing waits and all is a choice: how two moments compare, which I/O completes,
 * and each MAY. It follows one branch, and past its end offers each way that it does not take.
 */
public abstract class ChosenWorld implements World, LoopClock {
  /** Two may be alike in all, and are still two. */
  private static final class Io {
    final Kind kind;
    final boolean chained;
    final Runnable body;

    Io(Kind kind, boolean chained, Runnable body) {
      this.kind = kind;
      this.chained = chained;
      this.body = body;
    }
  }

  /** The clock. */
  public final ClockReadings readings = new ClockReadings();

  private final Frontier<Branch> branches;
  private final Branch branch;
  private final Deque<Branch> departures;
  private final List<Io> io = new ArrayList<>();
  private @Nullable Io polled;
  private int choices;
  private boolean drainDeferred;

  /** Prepares to follow a branch. */
  protected ChosenWorld(Frontier<Branch> branches, Branch branch) {
    this.branches = branches;
    this.branch = branch;
    this.departures = branch.path();
  }

  /** What the run has come to, for the branches that leave it here. */
  protected abstract int mark();

  /** Whether other ways are of interest now. */
  protected abstract boolean wantsOtherWays();

  /** Hears of a way that is not taken, and says whether to take it after all. */
  protected boolean offer(Branch other) {
    branches.offer(other);
    return false;
  }

  /** Hears that the run departs here, as its branch says. */
  protected void departs(Branch departure) {}

  /** Whether something unseen wakes a poll that would wait. */
  protected boolean wakesEarly() {
    return false;
  }

  /** Decides a MAY. */
  protected boolean departsFromNode24(Choice choice) {
    return choose(2) == 1;
  }

  /** Whether every departure of the branch has been made. */
  protected final boolean isPastItsBranch() {
    return departures.isEmpty();
  }

  /** Whether the run offers branches now. */
  protected final boolean isExploring() {
    return departures.isEmpty() && wantsOtherWays();
  }

  /** The option that the branch dictates for the next choice, or else the given one. */
  private int nextOption(int otherwise) {
    int choice = choices++;
    if (departures.isEmpty() || departures.getFirst().choice() != choice) {
      return otherwise;
    }
    departs(departures.getFirst());
    return departures.removeFirst().option();
  }

  /** One of so many options, from 0. */
  protected final int choose(int options) {
    if (options < 2) {
      return 0;
    }
    int taken = 0;
    long pause = isExploring() ? readings.pause() : -1;
    for (int option = 1; option < options && pause >= 0 && taken == 0; option++) {
      taken = offer(branch.then(choices, option, pause, mark())) ? option : 0;
    }
    return Math.min(nextOption(taken), options - 1);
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
    boolean isTaken =
        pause >= 0 && pause <= branches.mostPause && offer(branch.then(choices, 1, pause, mark()));
    boolean before = asItStands != (nextOption(isTaken ? 1 : 0) == 1);
    readings.decide(moment, other, before);
    return before;
  }

  @Override
  public final LoopClock clock() {
    return this;
  }

  /** Adds I/O that is complete, or that completes some time, as its kind says. */
  protected final void addIo(Kind kind, Runnable body) {
    io.add(new Io(kind, kind == Kind.IO && polled != null && polled.kind == Kind.IO, body));
  }

  /** How much I/O has not been handed over. */
  protected final int ioCount() {
    return io.size();
  }

  @Override
  public boolean hasIo() {
    return !io.isEmpty();
  }

  @Override
  public void poll(long until, Consumer<Runnable> run) {
    Set<Io> older = Collections.newSetFromMap(new IdentityHashMap<>(io.size()));
    older.addAll(io);
    boolean waits =
        until != NO_WAIT && io.stream().noneMatch(work -> work.kind == Kind.READY) && !wakesEarly();
    if (drainDeferred && may(Choice.RESUME_DRAIN, false)) {
      // A callback of Node's own comes first, and the drain follows it.
      run.accept(() -> {});
    }
    for (boolean first = true; ; first = false) {
      List<Io> candidates =
          io.stream().filter(work -> !work.chained || older.contains(work)).toList();
      boolean mustRunOne =
          (first && waits && until == FOR_EVER)
              || io.stream().anyMatch(work -> work.kind == Kind.READY && older.contains(work));
      int option = choose(candidates.size() + (mustRunOne ? 0 : 1));
      boolean ends = option == candidates.size();
      if (first && waits && until != FOR_EVER) {
        readings.waitFor(until, ends);
      }
      if (ends) {
        polled = null;
        return;
      }
      Io next = candidates.get(option);
      polled = next;
      io.remove(next);
      run.accept(next.body);
    }
  }

  @Override
  public boolean may(Choice choice, boolean onNode24) {
    boolean chosen = onNode24 != departsFromNode24(choice);
    drainDeferred =
        choice == Choice.DEFER_DRAIN
            ? chosen
            : drainDeferred && !(chosen && choice == Choice.RESUME_DRAIN);
    return chosen;
  }

  /** Says that a callback begins, which ends any drain's delay. */
  protected final void callbackBegins() {
    drainDeferred = false;
  }

  @Override
  public void close() {}
}
