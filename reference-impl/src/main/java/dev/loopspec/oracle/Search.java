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

/** Replays the reference loop over its choices, the most promising branch first. */
final class Search {
  static final long ANY_PAUSE = Long.MAX_VALUE;

  /** Counted in steps and not in time, so that the answer is the same on every machine. */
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
   * The MAYs in which to differ from Node 24. It is set only by the test that compares the oracle
   * with one particular version of Node.
   */
  @Nullable Set<World.Choice> onOneVersion;

  /**
   * Whether runs that reach the same state are merged. It is false only in the test which checks
   * that merging loses no order.
   */
  boolean mergesStates = true;

  /**
   * Prepares to search the runs that need at most the given pause. If a text is wanted, a run is
   * abandoned as soon as it prints something else.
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

  /** Runs branches until the visitor returns false. Returns false if the budget ran out first. */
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
   * Gives a number to a text, so that equal texts get equal numbers. The text is the one numbered
   * {@code before}, followed by {@code more}.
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
