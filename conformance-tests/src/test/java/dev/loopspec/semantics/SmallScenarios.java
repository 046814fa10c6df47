package dev.loopspec.semantics;

import dev.loopspec.internal.spec.edits.Edits;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Lists every scenario up to a size. The delays are so far apart that the checker's tolerance of 2
 * ms cannot affect the result.
 */
final class SmallScenarios {
  private static final int BLOCK_MS = 3571;

  private static final List<Callback> CALLBACKS =
      Stream.concat(
              Stream.of(
                  timer(Kind.TIMEOUT, 1000), timer(Kind.TIMEOUT, 2311), timer(Kind.INTERVAL, 1000)),
              Stream.of(
                      Kind.IMMEDIATE,
                      Kind.TICK,
                      Kind.MICROTASK,
                      Kind.READY,
                      Kind.IO,
                      Kind.PENDING,
                      Kind.CLOSE,
                      Kind.ERROR,
                      Kind.REJECTION,
                      Kind.BEFORE_EXIT,
                      Kind.EXIT)
                  .map(
                      kind ->
                          new Callback(
                              kind,
                              0,
                              Collections.nCopies(kind == Kind.BEFORE_EXIT ? 2 : 1, List.of()))))
          .toList();

  private SmallScenarios() {}

  /** A second run lets an interval repeat, and a timeout be refreshed. */
  private static Callback timer(Kind kind, int delay) {
    return new Callback(kind, delay, List.of(List.of(), List.of()));
  }

  /**
   * Lists the scenarios with this many callbacks besides the main script, and this many other
   * steps. Such a step is a block, a cancel, a refresh, an unref or an exit.
   */
  static Stream<Scenario> of(int callbacks, int steps) {
    Stream<List<Callback>> drafts = Stream.of(List.of(Callback.of(Kind.MAIN)));
    for (int count = 0; count < callbacks; count++) {
      drafts = drafts.flatMap(SmallScenarios::withOneMoreCallback);
    }
    drafts = drafts.filter(draft -> scenario(draft, false, false).isPresent());
    for (int count = 0; count < steps; count++) {
      drafts = drafts.flatMap(SmallScenarios::withOneMoreStep);
    }
    return drafts.flatMap(
        draft -> {
          boolean rejects = draft.stream().anyMatch(callback -> callback.kind() == Kind.REJECTION);
          boolean fails =
              rejects || draft.stream().anyMatch(callback -> callback.kind() == Kind.ERROR);
          return Stream.of(
                  scenario(draft, false, false),
                  scenario(draft, true, false).filter(any -> fails),
                  scenario(draft, false, true).filter(any -> rejects),
                  scenario(draft, true, true).filter(any -> rejects))
              .flatMap(Optional::stream);
        });
  }

  private static Optional<Scenario> scenario(
      List<Callback> draft, boolean handlesErrors, boolean handlesRejections) {
    try {
      return Optional.of(Edits.labelled(new Scenario(draft, handlesErrors, handlesRejections)));
    } catch (IllegalArgumentException illFormed) {
      return Optional.empty();
    }
  }

  /**
   * A new callback's parent is never earlier than the previous callback's parent, so each tree is
   * generated only once.
   */
  private static Stream<List<Callback>> withOneMoreCallback(List<Callback> draft) {
    int id = draft.size();
    int lastParent =
        IntStream.range(0, id)
            .filter(parent -> !draft.get(parent).steps(0).isEmpty())
            .max()
            .orElse(0);
    return IntStream.range(lastParent, id)
        .boxed()
        .flatMap(
            parent ->
                CALLBACKS.stream()
                    .map(
                        callback -> {
                          List<Callback> more =
                              with(
                                  draft,
                                  parent,
                                  draft.get(parent).steps(0).size(),
                                  Step.of(Step.Op.SCHEDULE, id));
                          List<Step> last =
                              callback.kind() == Kind.INTERVAL
                                  ? List.of(Step.of(Step.Op.CANCEL, id))
                                  : List.of();
                          more.add(
                              last.isEmpty()
                                  ? callback
                                  : new Callback(
                                      callback.kind(),
                                      callback.delayMs(),
                                      List.of(List.of(), last)));
                          return more;
                        }));
  }

  private static Stream<List<Callback>> withOneMoreStep(List<Callback> draft) {
    List<Step> steps =
        new ArrayList<>(List.of(Step.of(Step.Op.BLOCK, BLOCK_MS), Step.of(Step.Op.EXIT, 0)));
    for (int id = 1; id < draft.size(); id++) {
      Kind kind = draft.get(id).kind();
      boolean hasHandle = kind.isTimer() || kind == Kind.IMMEDIATE;
      steps.addAll(
          hasHandle || kind == Kind.REJECTION ? List.of(Step.of(Step.Op.CANCEL, id)) : List.of());
      steps.addAll(hasHandle ? List.of(Step.of(Step.Op.UNREF, id)) : List.of());
      steps.addAll(kind.isTimer() ? List.of(Step.of(Step.Op.REFRESH, id)) : List.of());
    }
    return IntStream.range(0, draft.size())
        .boxed()
        .flatMap(
            id ->
                IntStream.rangeClosed(0, draft.get(id).steps(0).size())
                    .boxed()
                    .flatMap(at -> steps.stream().map(step -> with(draft, id, at, step))));
  }

  private static List<Callback> with(List<Callback> draft, int id, int at, Step step) {
    Callback callback = draft.get(id);
    List<Step> first = new ArrayList<>(callback.steps(0));
    first.add(at, step);
    List<List<Step>> runs = new ArrayList<>(callback.runs());
    runs.set(0, first);
    List<Callback> changed = new ArrayList<>(draft);
    changed.set(id, new Callback(callback.kind(), callback.delayMs(), runs));
    return changed;
  }
}
