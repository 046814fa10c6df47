package dev.loopspec.internal.recorder;

import dev.loopspec.internal.spec.edits.Edits;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Merges the scenarios from two runs of one script. A scenario describes a run as data: its
 * callbacks, and the steps that each callback takes. Two scenarios can be merged if every callback
 * that ran in both runs took the same steps in each.
 */
final class Union {
  private final Scenario other;
  private final List<Callback> joined;

  /** For each callback of the second scenario, its id in the merged scenario. */
  private final int[] numbers;

  private Union(Scenario base, Scenario other) {
    this.other = other;
    this.joined = new ArrayList<>(base.callbacks());
    this.numbers = new int[other.size()];
  }

  /**
   * Returns the first scenario, extended by the callbacks that ran only in the second, or empty if
   * the two conflict. Steps that block the thread are not compared, because their durations are
   * measured and vary from run to run.
   */
  static Optional<Scenario> of(Scenario base, Scenario other) {
    Union union = new Union(base, other);
    if (!IntStream.range(0, other.size()).allMatch(union::pairChildren)
        || !IntStream.range(0, other.size()).allMatch(union::joinRuns)) {
      return Optional.empty();
    }
    Scenario handlers =
        new Scenario(
            base.callbacks(),
            base.handlesErrors() || other.handlesErrors(),
            base.handlesRejections() || other.handlesRejections());
    return Optional.of(
        union.joined.equals(base.callbacks()) ? handlers : Edits.tidy(handlers, union.joined));
  }

  private boolean pairChildren(int id) {
    Callback theirs = other.callback(id);
    Callback ours = joined.get(numbers[id]);
    for (int run = 0; run < theirs.runs().size(); run++) {
      List<Integer> children = children(theirs.steps(run));
      List<Integer> known = children(ours.steps(run));
      if (run < ours.runs().size() && children.size() != known.size()) {
        return false;
      }
      for (int index = 0; index < children.size(); index++) {
        Callback child = other.callback(children.get(index));
        numbers[children.get(index)] = index < known.size() ? known.get(index) : joined.size();
        if (index >= known.size()) {
          joined.add(new Callback(child.kind(), child.delayMs(), List.of()));
        }
      }
    }
    return ours.kind().queue() == theirs.kind().queue() && ours.delayMs() == theirs.delayMs();
  }

  private boolean joinRuns(int id) {
    Callback theirs =
        other
            .callback(id)
            .mapRuns(
                run ->
                    run.stream()
                        .map(
                            step ->
                                step.op().hasTarget()
                                    ? Step.of(step.op(), numbers[step.value()])
                                    : step)
                        .toList());
    Callback ours = joined.get(numbers[id]);
    List<List<Step>> runs = new ArrayList<>(ours.runs());
    for (int run = 0; run < theirs.runs().size(); run++) {
      if (run == runs.size()) {
        runs.add(theirs.steps(run));
      } else if (!withoutBlocks(runs.get(run)).equals(withoutBlocks(theirs.steps(run)))) {
        return false;
      }
    }
    joined.set(numbers[id], new Callback(ours.kind(), ours.delayMs(), runs));
    return true;
  }

  private static List<Integer> children(List<Step> run) {
    return run.stream().filter(step -> step.op() == Step.Op.SCHEDULE).map(Step::value).toList();
  }

  private static List<Step> withoutBlocks(List<Step> run) {
    return run.stream().filter(step -> step.op() != Step.Op.BLOCK).toList();
  }
}
