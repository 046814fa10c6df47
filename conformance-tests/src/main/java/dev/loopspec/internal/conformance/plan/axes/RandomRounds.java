package dev.loopspec.internal.conformance.plan.axes;

import dev.loopspec.internal.conformance.programs.Draft;
import dev.loopspec.internal.conformance.programs.Growth;
import dev.loopspec.internal.conformance.programs.Rounds;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Step;
import dev.loopspec.spi.Capability;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Generates one large random program, to catch mistakes that the hand-written stress programs do
 * not target. The program repeats a small random scenario, and each repetition is called a round.
 * It uses only a few kinds of callback, and its size is chosen at random on a log scale.
 */
final class RandomRounds {
  private static final int MOST_PARTS = 4;
  private static final int FEWEST_CALLBACKS = 40;

  /** Timers that set further timers take real time, so such chains are kept short. */
  private static final int MOST_GENERATIONS_OF_TIMERS = 8;

  private static final List<Integer> DELAYS = List.of(1, 1, 2, 3, 5, 8);
  private static final List<Integer> SPREADS = List.of(1, 1, 2, 7, 20);

  private final Random random;
  private final Subject subject;
  private final Draft draft = new Draft();
  private final List<Integer> parents = new ArrayList<>(List.of(0));

  RandomRounds(Random random, Subject subject) {
    this.random = random;
    this.subject = subject;
  }

  private <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  private int onLogScale(int least, int most) {
    return (int)
        Math.round(least * Math.pow((double) Math.max(least, most) / least, random.nextDouble()));
  }

  private boolean can(Capability capability) {
    return subject.capabilities().contains(capability);
  }

  /** Generates the program. Returns empty if the loop has no queue that could be filled. */
  Optional<Rounds> rounds(int mostCallbacks) {
    List<Kind> all =
        Stream.concat(Draft.QUEUES.stream(), Stream.of(Kind.TIMEOUT, Kind.TIMEOUT, Kind.IMMEDIATE))
            .filter(kind -> subject.has(kind))
            .toList();
    if (all.isEmpty()) {
      return Optional.empty();
    }
    List<Kind> kinds = List.of(pick(all), pick(all));
    for (int part = 1 + random.nextInt(MOST_PARTS); part > 0; part--) {
      int parent = random.nextInt(parents.size());
      draft.add(parent, pick(kinds), pick(DELAYS));
      parents.add(parent);
    }
    int goesOn = 1 + random.nextInt(parents.size() - 1);
    draft.step(goesOn, Rounds.NEXT);
    Set<Integer> path =
        Stream.iterate(goesOn, id -> id > 0, parents::get).collect(Collectors.toSet());
    if (random.nextInt(6) == 0) {
      addError();
    } else {
      IntStream.range(1, parents.size()).filter(id -> !path.contains(id)).forEach(this::change);
    }
    Rounds sized =
        Rounds.of(draft.scenario(), Growth.AT_ONCE)
            .ofCallbacks(onLogScale(FEWEST_CALLBACKS, mostCallbacks));
    boolean waits = path.stream().anyMatch(id -> draft.kind(id).isTimer());
    int first = onLogScale(waits ? 1 + sized.size() / MOST_GENERATIONS_OF_TIMERS : 1, sized.size());
    int every = random.nextBoolean() ? 1 : onLogScale(1, first);
    Growth growth =
        new Growth(first, every, every + (random.nextBoolean() ? 0 : onLogScale(1, every)));
    return Optional.of(
        SizeProbes.fitted(
            Rounds.of(sized.unit(), growth)
                .resized(sized.size())
                .spread(pick(SPREADS))
                .against(
                    random.nextBoolean() ? SizeProbes.rivalsOf(kinds.get(0), subject) : List.of()),
            subject));
  }

  private void addError() {
    int thrower = 1 + random.nextInt(parents.size() - 1);
    Kind kind =
        draft.kind(thrower) == Kind.READY || random.nextInt(3) == 0 ? Kind.REJECTION : Kind.ERROR;
    if (subject.has(kind)) {
      draft.add(thrower, kind);
    }
  }

  /**
   * May add steps that cancel, refresh or unref the target callback. A callback gets only one of
   * these three kinds of change, because a refresh after a cancel triggers a bug in Node.
   */
  private void change(int target) {
    boolean isTimer = draft.kind(target).isTimer();
    if (!isTimer && draft.kind(target) != Kind.IMMEDIATE) {
      return;
    }
    int by = random.nextInt(parents.size());
    switch (random.nextInt(5)) {
      case 0, 1 -> {
        if (can(isTimer ? Capability.CANCEL_TIMER : Capability.CANCEL_IMMEDIATE)) {
          draft.step(by, Step.Op.CANCEL, target);
        }
      }
      case 2 -> {
        if (isTimer && can(Capability.REFRESH)) {
          draft.step(by, Step.Op.REFRESH, target).runsAgain(target);
        }
      }
      default -> {
        if (can(Capability.ENDS_WHEN_IDLE)
            && can(isTimer ? Capability.UNREF_TIMER : Capability.UNREF_IMMEDIATE)) {
          draft.step(by, Step.Op.UNREF, target);
          draft.step(
              random.nextInt(parents.size()), pick(List.of(Step.Op.REF, Step.Op.UNREF)), target);
        }
      }
    }
  }
}
