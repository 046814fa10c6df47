package dev.loopspec.internal.spec.edits;

import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Makes modified copies of a {@link Scenario}, which is a test program in the form of data. */
public final class Edits {
  private Edits() {}

  /**
   * Builds a valid scenario from a list that starts with the main script, and has the other
   * callbacks in any order. The callbacks are renumbered breadth first, starting from the main
   * script. Callbacks that nothing schedules are dropped, together with any steps that refer to
   * them. The result installs the same handlers as {@code like}.
   */
  public static Scenario tidy(Scenario like, List<Callback> callbacks) {
    List<Integer> kept = new ArrayList<>(List.of(0));
    int[] number = new int[callbacks.size()];
    for (int next = 0; next < kept.size(); next++) {
      for (List<Step> run : callbacks.get(kept.get(next)).runs()) {
        for (Step step : run) {
          if (step.op() == Step.Op.SCHEDULE) {
            number[step.value()] = kept.size();
            kept.add(step.value());
          }
        }
      }
    }
    UnaryOperator<List<Step>> renumber =
        run ->
            run.stream()
                .filter(step -> !step.op().hasTarget() || number[step.value()] > 0)
                .map(
                    step -> step.op().hasTarget() ? Step.of(step.op(), number[step.value()]) : step)
                .toList();
    return like.with(kept.stream().map(id -> callbacks.get(id).mapRuns(renumber)).toList());
  }

  /**
   * A copy in which each callback prints only its own label, when it starts. The main script prints
   * nothing.
   */
  public static Scenario labelled(Scenario scenario) {
    List<Callback> callbacks = new ArrayList<>();
    for (int id = 0; id < scenario.size(); id++) {
      List<Step> label = id == 0 ? List.of() : List.of(Step.log(label(id)));
      Callback callback = scenario.callback(id);
      // A callback that Node never ran has no steps. It gets a label anyway, so that we can see if
      // a loop does run it.
      List<List<Step>> runs = callback.runs().isEmpty() ? List.of(List.of()) : callback.runs();
      callbacks.add(
          new Callback(callback.kind(), callback.delayMs(), runs)
              .mapRuns(
                  run ->
                      Stream.concat(
                              label.stream(),
                              run.stream()
                                  .filter(
                                      step ->
                                          step.op() != Step.Op.LOG && step.op() != Step.Op.WRITE))
                          .toList()));
    }
    return scenario.with(callbacks);
  }

  /**
   * Returns a slower copy. The duration of each blocking step is multiplied by {@code times}, and
   * so is each timer delay between 1 and 2^31-1 ms.
   */
  public static Scenario slowed(Scenario scenario, int times) {
    return scenario.with(
        scenario.callbacks().stream()
            .map(
                one ->
                    new Callback(
                            one.kind(),
                            one.delayMs() >= 1 && one.delayMs() <= Integer.MAX_VALUE
                                ? one.delayMs() * times
                                : one.delayMs(),
                            one.runs())
                        .mapRuns(
                            run ->
                                run.stream()
                                    .map(
                                        step ->
                                            step.op() == Step.Op.BLOCK
                                                ? Step.of(Step.Op.BLOCK, step.value() * times)
                                                : step)
                                    .toList()))
            .toList());
  }

  /** The label of a callback: a to z for 1 to 26, then aa, ab and so on. */
  public static String label(int id) {
    StringBuilder label = new StringBuilder();
    for (int rest = id; rest > 0; rest = (rest - 1) / 26) {
      label.insert(0, (char) ('a' + (rest - 1) % 26));
    }
    return label.toString();
  }

  /**
   * Returns a copy in which each promise reaction and each resumption after an {@code await} is a
   * plain microtask.
   */
  public static Scenario withoutPromises(Scenario scenario) {
    return scenario.with(
        scenario.callbacks().stream()
            .map(
                one ->
                    one.kind().isPromiseJob() ? new Callback(Kind.MICROTASK, 0, one.runs()) : one)
            .toList());
  }
}
