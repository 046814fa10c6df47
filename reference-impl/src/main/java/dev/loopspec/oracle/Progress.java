package dev.loopspec.oracle;

import dev.loopspec.internal.reference.world.StateKey;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Tracks how far a run of a scenario (a small program) has got, so that the search can tell when
 * two runs have reached the same state.
 */
final class Progress {
  private final Search search;
  private final Scenario scenario;
  private final Set<Integer> waiting = new LinkedHashSet<>();
  private final BitSet begun = new BitSet();
  private final SortedMap<Integer, Integer> laterRuns = new TreeMap<>();
  private final BitSet cancelled = new BitSet();
  private final BitSet unrefed = new BitSet();
  private final BitSet scheduled = new BitSet();
  private int printed;

  /**
   * The part of the state that records errors since the last check phase began. It lists each error
   * handler and rejection handler that ran, and the choices among Node's optional behaviours.
   */
  StateKey errors = new StateKey();

  Progress(Search search) {
    this.search = search;
    this.scenario = search.scenario;
  }

  void began(int callback, int run) {
    waiting.remove(callback);
    begun.set(callback);
    if (run > 0) {
      laterRuns.put(callback, run);
    }
    if (scenario.kind(callback) == Kind.ERROR || scenario.kind(callback) == Kind.REJECTION) {
      errors.add(callback).addAll(waiting.stream().mapToLong(id -> id).toArray());
    }
  }

  void ended(int callback) {
    if (scenario.kind(callback) == Kind.INTERVAL) {
      queue(callback);
    }
  }

  void did(Step step) {
    int target = step.value();
    if (step.op() == Step.Op.SCHEDULE) {
      scheduled.set(target);
    } else if (step.op().hasTarget() && !scheduled.get(target)) {
      return;
    }
    switch (step.op()) {
      case SCHEDULE, REFRESH -> queue(target);
      case CANCEL -> {
        cancelled.set(target);
        waiting.remove(target);
      }
      case UNREF -> unrefed.set(target);
      case REF -> unrefed.clear(target);
      case LOG, WRITE -> printed = search.numberOfText(printed, step.printed());
      case BLOCK, EXIT -> {}
    }
  }

  private void queue(int callback) {
    waiting.remove(callback);
    if (!cancelled.get(callback)) {
      waiting.add(callback);
    }
  }

  StateKey key() {
    StateKey key =
        new StateKey()
            .add(printed)
            .addAll(errors.toArray())
            .addAll(begun.toLongArray())
            .addAll(cancelled.toLongArray())
            .addAll(unrefed.toLongArray())
            .add(laterRuns.size());
    laterRuns.forEach((callback, run) -> key.add(callback).add(run));
    // Sort the waiting callbacks by kind, so that the key records the order within each queue but
    // not between queues. Leave out I/O callbacks, which can complete in any order.
    return key.addAll(
        waiting.stream()
            .filter(
                callback ->
                    Stream.of(Kind.IO, Kind.SOCKET, Kind.READY)
                        .noneMatch(scenario.kind(callback)::equals))
            .sorted(
                Comparator.comparing(
                    callback ->
                        scenario.kind(callback).isTimer() ? Kind.TIMEOUT : scenario.kind(callback)))
            .mapToLong(id -> id)
            .toArray());
  }
}
