package dev.loopspec.internal.conformance.plan.axes;

import dev.loopspec.internal.conformance.programs.Bystanders;
import dev.loopspec.internal.conformance.programs.Draft;
import dev.loopspec.internal.conformance.programs.Growth;
import dev.loopspec.internal.conformance.programs.Program;
import dev.loopspec.internal.conformance.programs.Rounds;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Large stress programs ("probes") that fill each queue, add to a queue while it is being emptied,
 * and cancel or change the queued work.
 *
 * <p>Each program repeats a small scenario many times, and one repetition is called a round.
 */
final class SizeProbes {
  private static final int SPREAD_MS = 40;
  private static final int REFRESHED_MS = 20;

  /**
   * Growing queues are tested at a fifth of the full size, which with default settings is still
   * above 2^13 callbacks. Larger sizes would take time and show little, because a queue grows the
   * same way each time that it doubles.
   */
  private static final int GROWING_SHARE = 5;

  private final Subject subject;
  private final Effort effort;

  SizeProbes(Subject subject, Effort effort) {
    this.subject = subject;
    this.effort = effort;
  }

  /** Every kind of callback that the loop supports, except the given kind. */
  static List<Kind> rivalsOf(Kind kind, Subject subject) {
    return Stream.concat(Draft.QUEUES.stream(), Stream.of(Kind.TIMEOUT, Kind.IO))
        .filter(other -> other != kind && subject.has(other))
        .toList();
  }

  /**
   * Returns a round that consists of a single callback of the given kind. The callback's id is 1.
   */
  static Draft lone(Kind kind) {
    Draft draft = new Draft();
    return draft.step(draft.add(0, kind), Rounds.NEXT);
  }

  private Rounds rounds(Draft unit, Growth growth, int callbacks) {
    return fitted(Rounds.of(unit.scenario(), growth).ofCallbacks(callbacks), subject);
  }

  /**
   * Reduces the number of rounds if the loop cannot have that many callbacks queued at once, for
   * example because each one needs a socket.
   */
  static Rounds fitted(Rounds rounds, Subject subject) {
    boolean isChain = rounds.unit().size() == 2 && rounds.growth().equals(Growth.CHAIN);
    int most =
        rounds.unit().callbacks().stream()
            .mapToInt(one -> subject.mostWaiting(one.kind()))
            .min()
            .orElseThrow();
    return isChain
        ? rounds
        : rounds.resized(Math.min(rounds.size(), most / (rounds.unit().size() - 1)));
  }

  private Probe rising(Program program) {
    return Probe.rising(program, effort, Probe.Credit.NONE);
  }

  private Probe queue(Kind kind) {
    return Probe.rising(
        rounds(lone(kind), Growth.AT_ONCE, effort.callbacks()).against(rivalsOf(kind, subject)),
        effort,
        (reach, progress, isWhole) -> reach.queue(kind, progress.getAsInt()));
  }

  private Probe chain(Kind kind) {
    return Probe.rising(
        rounds(lone(kind), Growth.CHAIN, effort.callbacks()).against(rivalsOf(kind, subject)),
        effort,
        (reach, progress, isWhole) -> reach.chain(kind, progress.getAsInt()));
  }

  /**
   * Returns two probes for one queue. In the first, the queue grows while callbacks are being taken
   * from it. In the second, the queue fills and empties again and again.
   */
  private Stream<Probe> growing(Kind kind) {
    return Stream.of(new Growth(3, 1, 2), new Growth(300, 300, 300))
        .map(
            growth ->
                rising(
                    rounds(
                        lone(kind),
                        growth,
                        effort.callbacks() / GROWING_SHARE / (growth.every() == 1 ? 1 : 4))));
  }

  /** Probes that fill each queue from a single callback. */
  List<Probe> ofFullQueues() {
    return Draft.QUEUES.stream().map(this::queue).toList();
  }

  /**
   * Probes in which each callback schedules the next one, or schedules several so that the queue
   * grows.
   */
  List<Probe> ofQueuesInUse() {
    List<Probe> probes = new ArrayList<>();
    Draft.QUEUES.forEach(kind -> probes.add(chain(kind)));
    Draft.QUEUES.forEach(kind -> growing(kind).forEach(probes::add));
    // The loop's own background I/O does real work, so these probes are smaller.
    for (Growth growth : List.of(Growth.AT_ONCE, Growth.CHAIN)) {
      probes.add(
          rising(
              rounds(
                  lone(Kind.IO),
                  growth,
                  effort.callbacks() / GROWING_SHARE / (growth.equals(Growth.CHAIN) ? 20 : 4))));
    }
    return probes;
  }

  /**
   * Probes that use several queues together, throw many errors and rejections, or cancel and unref
   * many immediates.
   */
  List<Probe> ofMixtures() {
    int all = effort.callbacks();
    int some = all / GROWING_SHARE;
    List<Probe> probes = new ArrayList<>();
    probes.add(
        rising(rounds(alternating(), Growth.CHAIN, all).against(rivalsOf(Kind.TICK, subject))));
    for (Kind kind : List.of(Kind.TICK, Kind.IMMEDIATE, Kind.TIMEOUT)) {
      Draft throwing = lone(kind);
      throwing.add(1, Kind.ERROR);
      probes.add(rising(rounds(throwing, Growth.AT_ONCE, some / 4)));
    }
    probes.add(
        rising(
            rounds(lone(Kind.REJECTION), Growth.AT_ONCE, some)
                .against(rivalsOf(Kind.REJECTION, subject))));
    probes.add(
        rising(
            rounds(lone(Kind.REJECTION), Growth.CHAIN, some)
                .against(rivalsOf(Kind.REJECTION, subject))));
    probes.add(rising(rounds(everyQueueEachTurn(), Growth.CHAIN, some)));
    probes.add(
        rising(
            rounds(
                changing(Kind.IMMEDIATE, Kind.IMMEDIATE, 2, Step.Op.CANCEL),
                Growth.AT_ONCE,
                some)));
    probes.add(
        rising(
            rounds(
                changing(Kind.IMMEDIATE, Kind.IMMEDIATE, 1, Step.Op.UNREF), Growth.AT_ONCE, some)));
    probes.add(
        rising(
            rounds(
                changing(Kind.TICK, Kind.REJECTION, 1, Step.Op.CANCEL), Growth.AT_ONCE, some / 2)));
    probes.add(rising(Rounds.startedBy(Kind.BEFORE_EXIT, 0, Kind.IMMEDIATE).resized(some / 4 + 2)));
    return probes;
  }

  /**
   * Probes with many timers. They are kept in a separate list with its own time limit, so that a
   * loop with slow timers is still tested at full size on its other queues.
   */
  List<Probe> ofTimers() {
    int all = effort.callbacks();
    int some = all / GROWING_SHARE;
    List<Probe> probes = new ArrayList<>();
    probes.add(queue(Kind.TIMEOUT));
    Draft interval = lone(Kind.INTERVAL).runsAgain(1).runsAgain(1).step(1, Step.Op.CANCEL, 1);
    probes.add(rising(rounds(interval, Growth.AT_ONCE, some / 4).spread(SPREAD_MS / 8)));
    probes.add(rising(rounds(lone(Kind.TIMEOUT), new Growth(50, 1, 2), some).spread(3)));
    Kind quick =
        Stream.of(Kind.IMMEDIATE, Kind.TICK)
            .filter(kind -> subject.has(kind))
            .findFirst()
            .orElse(Kind.TIMEOUT);
    probes.add(
        rising(
            rounds(changing(quick, Kind.TIMEOUT, 1, Step.Op.CANCEL), Growth.AT_ONCE, some)
                .spread(SPREAD_MS)));
    probes.add(
        rising(
            rounds(changing(quick, Kind.TIMEOUT, 6, Step.Op.CANCEL), Growth.AT_ONCE, all)
                .spread(SPREAD_MS)));
    probes.add(
        rising(
            rounds(
                    changing(Kind.TIMEOUT, Kind.TIMEOUT, 1, Step.Op.CANCEL),
                    new Growth(some / 10 + 1, 1, 1),
                    some)
                .spread(SPREAD_MS / 4)));
    probes.add(
        rising(
            rounds(changing(quick, Kind.TIMEOUT, 1, Step.Op.REFRESH), Growth.AT_ONCE, some)
                .spread(SPREAD_MS)));
    probes.add(
        rising(
            rounds(changing(quick, Kind.TIMEOUT, 1, Step.Op.UNREF), Growth.AT_ONCE, some)
                .spread(SPREAD_MS)));
    if (quick != Kind.TIMEOUT) {
      probes.add(
          rising(
              rounds(changing(quick, Kind.TIMEOUT, 1, Step.Op.CANCEL), Growth.CHAIN, some)
                  .spread(SPREAD_MS)));
      probes.add(
          rising(
              rounds(lone(quick), Growth.CHAIN, all * 2 / 3)
                  .beside(Bystanders.timeouts(Bystanders.Role.REFRESHED, List.of(REFRESHED_MS)))));
    }
    if (!subject.onRealClock()) {
      probes.add(chain(Kind.TIMEOUT));
      probes.add(
          Probe.rising(
              Rounds.startedBy(Kind.INTERVAL, 1, Kind.TIMEOUT).resized(all),
              effort,
              (reach, progress, isWhole) -> reach.chain(Kind.INTERVAL, progress.getAsInt())));
    }
    return probes;
  }

  /** A tick that queues a microtask that queues a tick. */
  private static Draft alternating() {
    Draft draft = new Draft();
    return draft.step(draft.add(draft.add(0, Kind.TICK), Kind.MICROTASK), Rounds.NEXT);
  }

  /**
   * Returns a round that puts work in every queue. Repeated over many iterations of the event loop,
   * it catches a loop that checks one of its queues only now and then.
   */
  private Draft everyQueueEachTurn() {
    Draft draft = lone(Kind.IMMEDIATE);
    rivalsOf(Kind.IMMEDIATE, subject).stream()
        .filter(kind -> kind != Kind.IO)
        .forEach(kind -> draft.add(0, kind));
    return draft;
  }

  /**
   * Returns a round in which a callback of kind {@code by} cancels, refreshes or unrefs {@code
   * targets} callbacks of kind {@code kind}. One more callback of that kind is left unchanged, and
   * must still run.
   */
  private static Draft changing(Kind by, Kind kind, int targets, Step.Op change) {
    Draft draft = lone(by);
    for (int count = 0; count < targets; count++) {
      int target = draft.add(0, kind, 9 + 3 * count);
      draft.step(1, change, target);
      if (change == Step.Op.REFRESH) {
        draft.runsAgain(target);
      }
    }
    draft.add(0, kind, 16);
    return draft;
  }
}
