package dev.loopspec.internal.conformance.plan.random;

import dev.loopspec.internal.spec.edits.Edits;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.spi.Capability;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Generates one random scenario. Each scenario uses only a few randomly chosen features, so that
 * those features often interact. Features that end the process are rare, because a JavaScript
 * runtime then needs a new process.
 */
final class Generator {
  private static final int DEEPEST = 3;
  private static final int MOST_CALLBACKS = 24;
  private static final List<Double> DELAYS =
      List.of(1.0, 1.0, 1.0, 2.0, 2.0, 5.0, 5.0, 5.0, 10.0, 10.0);
  private static final List<Double> ODD_DELAYS =
      List.of(0.0, 0.0, -3.0, 0.5, 1.9, 5.5, 2147483648.0);
  private static final List<Integer> BLOCKS = List.of(1, 2, 4, 6, 6, 9, 13);

  private static final class Draft {
    final Kind kind;
    final int depth;
    final List<List<Step>> runs = new ArrayList<>();
    double delay;

    /**
     * A timeout is either refreshed or cancelled, never both. Node has a bug that keeps the loop
     * alive if a timeout fires, is cleared and is then refreshed.
     */
    boolean refreshable;

    int refreshes;

    Draft(Kind kind, int depth) {
      this.kind = kind;
      this.depth = depth;
    }
  }

  private final Random random;
  private final Set<Capability> has;
  private final List<Draft> drafts = new ArrayList<>(List.of(new Draft(Kind.MAIN, 0)));
  private final List<Kind> kinds = new ArrayList<>();
  private final List<Step.Op> changes = new ArrayList<>();
  private final boolean ends;
  private final boolean handlesErrors;
  private final boolean handlesRejections;
  private final boolean throwsErrors;
  private final boolean oddDelays;

  Generator(Random random, Set<Capability> has) {
    this.random = random;
    this.has = has;
    ends = has.contains(Capability.ENDS_WHEN_IDLE);
    handlesErrors = has.contains(Capability.ERRORS) && oneIn(6);
    throwsErrors = handlesErrors || (ends && has.contains(Capability.ERRORS) && oneIn(60));
    handlesRejections = has.contains(Capability.REJECTIONS) && oneIn(10);
    oddDelays = oneIn(8);
    List<Kind> possible =
        Stream.of(
                Kind.TIMEOUT,
                Kind.TIMEOUT,
                Kind.TIMEOUT,
                Kind.INTERVAL,
                Kind.IMMEDIATE,
                Kind.IMMEDIATE,
                Kind.TICK,
                Kind.TICK,
                Kind.MICROTASK,
                Kind.REACTION,
                Kind.AWAIT,
                Kind.READY,
                Kind.IO,
                Kind.PENDING,
                Kind.CLOSE)
            .filter(
                kind ->
                    has.contains(kind.capability().orElseThrow())
                        && (kind != Kind.INTERVAL || has.contains(Capability.CANCEL_TIMER)))
            .toList();
    while (kinds.isEmpty() && !possible.isEmpty()) {
      possible.stream().filter(kind -> oneIn(2)).forEach(kinds::add);
    }
    if (handlesRejections || (throwsErrors && has.contains(Capability.REJECTIONS) && oneIn(3))) {
      kinds.add(Kind.REJECTION);
    }
    Stream.of(Step.Op.CANCEL, Step.Op.REFRESH, Step.Op.UNREF)
        .filter(op -> oneIn(3))
        .forEach(changes::add);
    if (changes.contains(Step.Op.UNREF) && oneIn(2)) {
      changes.add(Step.Op.REF);
    }
  }

  private boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }

  private <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  Scenario scenario() {
    List<Step> hooks = new ArrayList<>();
    if (ends && has.contains(Capability.BEFORE_EXIT) && oneIn(60)) {
      hooks.add(schedule(Kind.BEFORE_EXIT, 1));
    }
    // Fill in the callbacks breadth first. A step can cancel, refresh or unref only a callback that
    // has already been generated. With this order, all the callbacks that one parent schedules
    // exist before any of them gets its steps. So a callback can also change one that was scheduled
    // after it.
    for (int id = 0; id < drafts.size(); id++) {
      fill(id);
    }
    if (ends && has.contains(Capability.EXIT) && oneIn(handlesErrors || !throwsErrors ? 50 : 2)) {
      hooks.add(exitHandler());
    }
    drafts.get(0).runs.get(0).addAll(0, hooks);
    drafts.forEach(
        draft ->
            draft.runs.addAll(
                Collections.nCopies(draft.kind == Kind.TIMEOUT ? draft.refreshes : 0, List.of())));
    if (handlesRejections && has.contains(Capability.REJECTION_HANDLED) && oneIn(2)) {
      drafts.stream()
          .filter(draft -> draft.kind == Kind.REJECTION)
          .forEach(draft -> draft.runs.add(List.of()));
    }
    return Edits.labelled(
        new Scenario(
            drafts.stream()
                .map(draft -> new Callback(draft.kind, draft.delay, draft.runs))
                .toList(),
            handlesErrors,
            handlesRejections));
  }

  private void fill(int id) {
    Draft draft = drafts.get(id);
    int runs = draft.kind == Kind.INTERVAL ? 1 + random.nextInt(3) : 1;
    for (int run = 1; run <= runs; run++) {
      List<Step> steps = steps(draft);
      if (draft.kind == Kind.INTERVAL && run == runs) {
        steps.add(random.nextInt(steps.size() + 1), Step.of(Step.Op.CANCEL, id));
      }
      if (throwsErrors && draft.kind.canThrow() && oneIn(id == 0 ? 20 : 5)) {
        steps.add(schedule(Kind.ERROR, draft.depth + 1));
      } else if (ends && has.contains(Capability.EXIT) && oneIn(1500)) {
        steps.add(Step.of(Step.Op.EXIT, 0));
      }
      draft.runs.add(steps);
    }
    if (draft.kind == Kind.BEFORE_EXIT) {
      draft.runs.add(List.of());
    }
  }

  private List<Step> steps(Draft draft) {
    List<Step> steps = new ArrayList<>();
    int count =
        draft.depth == 0 ? 3 + random.nextInt(5) : random.nextInt(Math.max(2, 6 - draft.depth));
    for (int step = 0; step < count; step++) {
      if (oneIn(6)) {
        steps.add(Step.of(Step.Op.BLOCK, pick(BLOCKS)));
      } else if (!changes.isEmpty() && oneIn(3)) {
        change(draft, pick(changes)).ifPresent(steps::add);
      } else if (draft.depth < DEEPEST && drafts.size() < MOST_CALLBACKS && !kinds.isEmpty()) {
        steps.add(schedule(pick(kinds), draft.depth + 1));
      }
    }
    return steps;
  }

  private Step schedule(Kind kind, int depth) {
    Draft draft = new Draft(kind, depth);
    draft.delay = !kind.isTimer() ? 0 : pick(oddDelays && oneIn(2) ? ODD_DELAYS : DELAYS);
    draft.refreshable =
        changes.contains(Step.Op.REFRESH) && (!changes.contains(Step.Op.CANCEL) || oneIn(2));
    drafts.add(draft);
    return Step.of(Step.Op.SCHEDULE, drafts.size() - 1);
  }

  private Optional<Step> change(Draft by, Step.Op op) {
    List<Integer> targets =
        IntStream.range(1, drafts.size())
            .filter(id -> allows(by, op, drafts.get(id)))
            .boxed()
            .toList();
    if (targets.isEmpty()) {
      return Optional.empty();
    }
    int target = pick(targets);
    drafts.get(target).refreshes += op == Step.Op.REFRESH ? 1 : 0;
    return Optional.of(Step.of(op, target));
  }

  private boolean allows(Draft by, Step.Op op, Draft target) {
    boolean byHandler = by.kind == Kind.ERROR || by.kind == Kind.REJECTION;
    boolean inDrain = byHandler || by.kind == Kind.TICK || by.kind.queue() == Kind.MICROTASK;
    if (target.kind.isTimer()) {
      return switch (op) {
        case CANCEL ->
            has.contains(Capability.CANCEL_TIMER)
                && (target.kind == Kind.INTERVAL || !target.refreshable);
        case REFRESH ->
            has.contains(Capability.REFRESH)
                && (target.kind == Kind.INTERVAL || target.refreshable);
        default -> ends && has.contains(Capability.UNREF_TIMER);
      };
    }
    if (target.kind == Kind.IMMEDIATE) {
      // Avoid a bug in Node. If an immediate throws, the error is handled, and the next immediate
      // is cleared before it has run, then Node throws errors endlessly.
      return op == Step.Op.CANCEL
          ? has.contains(Capability.CANCEL_IMMEDIATE) && !(handlesErrors && inDrain)
          : op != Step.Op.REFRESH && ends && has.contains(Capability.UNREF_IMMEDIATE);
    }
    return target.kind == Kind.REJECTION && op == Step.Op.CANCEL && !byHandler;
  }

  private Step exitHandler() {
    Step handler = schedule(Kind.EXIT, DEEPEST);
    List<Step> steps = new ArrayList<>();
    drafts.get(handler.value()).runs.add(steps);
    for (Kind kind :
        List.of(Kind.TICK, Kind.MICROTASK, Kind.REACTION, Kind.IMMEDIATE, Kind.TIMEOUT)) {
      if (has.contains(kind.capability().orElseThrow()) && oneIn(2)) {
        steps.add(schedule(kind, DEEPEST));
        drafts.get(drafts.size() - 1).runs.add(List.of());
      }
    }
    return handler;
  }
}
