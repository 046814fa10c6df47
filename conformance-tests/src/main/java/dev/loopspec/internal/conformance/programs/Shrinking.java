package dev.loopspec.internal.conformance.programs;

import dev.loopspec.internal.spec.edits.Edits;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes a scenario (a test program in the form of data) simpler by one edit at a time.
 *
 * <p>One kind of edit keeps only one callback, with everything that it schedules. Another removes a
 * step, with everything that the step schedules. A third inlines a callback at the place where it
 * was scheduled. A fourth shortens a delay.
 */
public final class Shrinking {
  private final Scenario value;

  private final UnaryOperator<Scenario> relabel;

  private Shrinking(Scenario value, UnaryOperator<Scenario> relabel) {
    this.value = relabel.apply(value);
    this.relabel = relabel;
  }

  /** The scenarios that are one edit simpler, starting with the edits that remove the most. */
  public static Stream<Scenario> simpler(Scenario scenario) {
    return new Shrinking(scenario, Edits::labelled).shrink();
  }

  /** Like {@link #simpler}, but the lines that the callbacks print are not changed. */
  public static Stream<Scenario> simplerKeepingText(Scenario scenario) {
    return new Shrinking(scenario, UnaryOperator.identity()).shrink();
  }

  /**
   * Returns the size of a scenario as three numbers: its callbacks, its steps and handlers, and the
   * sum of its delays and blocking times. Sizes are compared in that order, and every edit must
   * make the size smaller.
   */
  public static long[] sizeOf(Scenario value) {
    long times =
        value.steps().filter(step -> step.op() == Step.Op.BLOCK).mapToLong(Step::value).sum()
            + value.callbacks().stream()
                .mapToLong(callback -> (long) Math.abs(callback.delayMs()))
                .sum();
    return new long[] {
      value.size(),
      value.steps().count() + (value.handlesErrors() ? 1 : 0) + (value.handlesRejections() ? 1 : 0),
      times
    };
  }

  private Stream<Scenario> shrink() {
    List<Supplier<Scenario>> edits = new ArrayList<>();
    for (int id = 1; id < value.size(); id++) {
      Callback asMain = new Callback(Kind.MAIN, 0, List.of(value.callback(id).steps(0)));
      edits.add(() -> replacing(0, asMain));
    }
    for (int id = 0; id < value.size(); id++) {
      addEdits(id, edits);
    }
    edits.add(
        () ->
            new Scenario(
                value.callbacks(),
                value.handlesErrors() && (value.has(Kind.ERROR) || value.has(Kind.REJECTION)),
                value.handlesRejections() && value.has(Kind.REJECTION)));
    return edits.stream()
        .flatMap(Shrinking::ifPlayable)
        .filter(simpler -> Arrays.compare(sizeOf(simpler), sizeOf(value)) < 0);
  }

  private void addEdits(int id, List<Supplier<Scenario>> edits) {
    Callback callback = value.callback(id);
    for (int run = 0; run < callback.runs().size(); run++) {
      for (int index = 0; index < callback.steps(run).size(); index++) {
        int inRun = run;
        int at = index;
        for (List<Step> simpler : insteadOf(callback.steps(run).get(index))) {
          edits.add(() -> replacing(id, withStep(callback, inRun, at, simpler)));
        }
      }
    }
    if (callback.kind() == Kind.INTERVAL) {
      List<Step> once =
          callback.steps(0).stream()
              .filter(step -> !step.equals(Step.of(Step.Op.CANCEL, id)))
              .toList();
      edits.add(() -> replacing(id, new Callback(Kind.TIMEOUT, callback.delayMs(), List.of(once))));
    }
    if (callback.runs().size() > 1) {
      edits.add(
          () ->
              replacing(
                  id,
                  new Callback(
                      callback.kind(),
                      callback.delayMs(),
                      callback.runs().subList(1, callback.runs().size()))));
    }
    if (callback.kind().isTimer()) {
      edits.add(() -> replacing(id, new Callback(callback.kind(), 1, callback.runs())));
    }
  }

  private List<List<Step>> insteadOf(Step step) {
    return switch (step.op()) {
      case LOG, WRITE -> List.of();
      case SCHEDULE -> List.of(List.of(), value.callback(step.value()).steps(0));
      default -> List.of(List.of());
    };
  }

  private static Callback withStep(Callback callback, int run, int index, List<Step> instead) {
    List<Step> steps = new ArrayList<>(callback.steps(run));
    steps.remove(index);
    steps.addAll(index, instead);
    List<List<Step>> runs = new ArrayList<>(callback.runs());
    runs.set(run, steps);
    return new Callback(callback.kind(), callback.delayMs(), runs);
  }

  private Scenario replacing(int id, Callback callback) {
    List<Callback> callbacks = new ArrayList<>(value.callbacks());
    callbacks.set(id, callback);
    return relabel.apply(Edits.tidy(value, callbacks));
  }

  private static Stream<Scenario> ifPlayable(Supplier<Scenario> edit) {
    try {
      return Stream.of(edit.get()).filter(Shrinking::comesToAnEnd);
    } catch (IllegalArgumentException illFormed) {
      return Stream.empty();
    }
  }

  /**
   * Whether the scenario is sure to end. The result is false if a timer could run more often than
   * the scenario describes. So an interval must cancel itself in its last run, and a timeout must
   * have one more run for each step that refreshes it.
   */
  private static boolean comesToAnEnd(Scenario scenario) {
    return IntStream.range(0, scenario.size())
        .allMatch(
            id -> {
              Callback callback = scenario.callback(id);
              int runs = callback.runs().size();
              return switch (callback.kind()) {
                case INTERVAL ->
                    runs > 0 && callback.steps(runs - 1).contains(Step.of(Step.Op.CANCEL, id));
                case TIMEOUT ->
                    runs > scenario.steps().filter(Step.of(Step.Op.REFRESH, id)::equals).count();
                default -> true;
              };
            });
  }
}
