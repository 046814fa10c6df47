package dev.loopspec.oracle;

import dev.loopspec.internal.reference.search.Frontier;
import dev.loopspec.internal.reference.world.Branch;
import dev.loopspec.internal.reference.world.ClockReadings;
import dev.loopspec.internal.reference.world.StateKey;
import dev.loopspec.internal.reference.world.World;
import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.Capability;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs a scenario (a small program) many times on the reference loop, to find every order that it
 * can produce. Each run follows one {@link Branch}, which is a list of non-default choices. The
 * most promising branch runs first.
 *
 * <p>A "pause" is time for which the loop's thread must stall to make a run possible.
 */
final class Search {
  static final long ANY_PAUSE = Long.MAX_VALUE;

  /**
   * The limit on the work of one search. It is counted in computation steps and not in time, so
   * that the answer is the same on every machine.
   */
  private static final long BUDGET = 60_000_000;

  private static final int MOST_OPEN_BRANCHES = 2_000_000;

  final Scenario scenario;
  final boolean withSlack;
  final boolean unrefsImmediates;
  final Set<Integer> unknownRuns = new TreeSet<>();
  long work;

  private final long mostPause;
  private final @Nullable String wanted;
  final Frontier<Branch> branches;
  private final Map<StateKey, Long> leastPauseByState = new HashMap<>();
  private final Map<Map.Entry<Integer, String>, Integer> texts = new HashMap<>();

  /**
   * If set, the optional behaviours are not explored. The loop does the opposite of Node 24 for
   * those in this set, and follows Node 24 for the rest. It is set only by the test that compares
   * the search with one particular version of Node.
   */
  @Nullable Set<World.Choice> onOneVersion;

  /**
   * Whether a run is abandoned when it reaches a state that the search has already explored. It is
   * false only in the test which checks that this shortcut loses no order.
   */
  boolean mergesStates = true;

  /**
   * Prepares to search the runs that need at most the given pause. If {@code wanted} is not null, a
   * run is abandoned as soon as its output differs from that text.
   */
  Search(Scenario scenario, long mostPause, @Nullable String wanted, boolean withSlack) {
    this.scenario = scenario;
    this.mostPause = mostPause;
    this.wanted = wanted;
    this.withSlack = withSlack;
    this.unrefsImmediates = scenario.needs().contains(Capability.UNREF_IMMEDIATE);
    Comparator<Branch> cheapest = Comparator.comparingLong(Branch::pause);
    Comparator<Branch> furthest =
        Comparator.comparingInt(Branch::mark).thenComparingInt(Branch::choice).reversed();
    this.branches =
        new Frontier<>(
            mostPause,
            MOST_OPEN_BRANCHES,
            countsPause() ? cheapest.thenComparing(furthest) : furthest.thenComparing(cheapest));
    branches.offer(Branch.ROOT);
  }

  /**
   * Runs branches and passes each to {@code goOn}, until that returns false or no branch is left.
   * Returns false if a limit made the search leave out some branches.
   */
  boolean run(BiPredicate<Branch, Replay> goOn) {
    return branches
        .search(
            () -> work <= BUDGET,
            branch -> {
              Replay replay = new Replay(this, branch, null).run();
              work += replay.readings.work + 200;
              if (replay.outcome == Replay.Outcome.UNKNOWN_RUN) {
                unknownRuns.add(replay.lastBegun);
              }
              return goOn.test(branch, replay);
            })
        .missedNothing();
  }

  /** Runs a branch once more with its clock readings known, in order to record it. */
  Order tell(Branch branch, ClockReadings solved) {
    RunRecorder recorder = new RunRecorder(solved.values());
    Replay replay = new Replay(this, branch, recorder).run();
    Trace trace =
        new Trace(
            scenario,
            replay.events,
            replay.outcome == Replay.Outcome.FINISHED ? Trace.Ending.ENDED : Trace.Ending.CUT);
    return new Order(
        replay.text.toString().lines().toList(),
        (int) Math.min(solved.pause(), Integer.MAX_VALUE),
        recorder.runs(
            Checker.review(trace, Set.of())
                .orElseThrow(
                    () ->
                        new IllegalStateException(
                            "the checker refuses a run of the oracle: " + Checker.check(trace)))
                .reasons()),
        trace,
        withSlack);
  }

  boolean countsPause() {
    return mostPause != ANY_PAUSE;
  }

  /**
   * Returns an id for the output so far, so that a state key can hold the id instead of the text.
   * The output is the text with the id {@code before}, followed by {@code more}. The same arguments
   * always give the same id.
   */
  int numberOfText(int before, String more) {
    return texts.computeIfAbsent(Map.entry(before, more), text -> texts.size() + 1);
  }

  boolean isNew(StateKey state, long pause) {
    // Charge the key's size to the budget, so that the budget also limits memory.
    work += 4L * state.size();
    Long least = leastPauseByState.get(state);
    if (mergesStates && least != null && (least <= pause || !countsPause())) {
      return false;
    }
    leastPauseByState.put(state, pause);
    return true;
  }

  boolean allows(int offset, String printed) {
    return wanted == null || wanted.startsWith(printed, offset);
  }
}
