package dev.loopspec.internal.conformance.plan.axes;

import dev.loopspec.internal.conformance.programs.Draft;
import dev.loopspec.internal.conformance.programs.Growth;
import dev.loopspec.internal.conformance.programs.Rounds;
import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.internal.harness.Variation.Meanwhile;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Step;
import dev.loopspec.spi.Capability;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Large stress programs ("probes") in which other threads complete the I/O. For a Java loop the kit
 * provides those threads. A JavaScript runtime uses its own thread pool.
 */
final class ThreadProbes {
  private static final int THREADS = 4;
  private static final int FLOOD = 1000;
  private static final int HOUR_MS = 3_600_000;

  /**
   * The I/O operations are split over several runs if there are more than this many, because the
   * recorded events of a run have to fit into the heap.
   */
  private static final int MOST_AT_A_TIME = 200_000;

  private final Subject subject;
  private final Effort effort;
  private final Random seeds;

  ThreadProbes(Subject subject, Effort effort, long seed) {
    this.subject = subject;
    this.effort = effort;
    this.seeds = new Random(seed);
  }

  /**
   * Probes for races between threads. Nothing else may run at the same time, because on a busy
   * machine the racing threads would rarely run at the same moment.
   */
  List<Probe> races() {
    int times = 1 + (effort.handOvers() - 1) / MOST_AT_A_TIME;
    return IntStream.range(0, times)
        .mapToObj(time -> races(effort.handOvers() / times))
        .flatMap(List::stream)
        .toList();
  }

  private List<Probe> races(int all) {
    Draft io = SizeProbes.lone(Kind.SOCKET);
    // A loop that has a timer waits for I/O with a timeout, and a loop that has none waits
    // indefinitely. This probe adds a timer, to test the wait with a timeout.
    Draft guarded = SizeProbes.lone(Kind.SOCKET);
    guarded.step(1, Step.Op.CANCEL, guarded.add(0, Kind.TIMEOUT, HOUR_MS));
    return List.of(
        probe(io, Growth.AT_ONCE, all * 2 / 5, 1, Meanwhile.STANDS_STILL),
        probe(io, Growth.AT_ONCE, all / 5, 1, Meanwhile.KEEPS_UP),
        probe(io, Growth.CHAIN, all * 2 / 5, 1, Meanwhile.GOES_ON),
        probe(guarded, Growth.CHAIN, all / 4, 1, Meanwhile.GOES_ON),
        probe(io, new Growth(2, 2, 2), all / 5, 1, Meanwhile.GOES_ON),
        probe(io, new Growth(2, 2, 2), all / 50, 2, Meanwhile.GOES_ON),
        probe(io, new Growth(FLOOD, FLOOD, FLOOD), all * 2 / 5, THREADS, Meanwhile.EITHER));
  }

  /**
   * Probes with slow I/O. While the I/O is in progress, the loop either sleeps or goes through many
   * iterations.
   */
  List<Probe> slowIo() {
    int waitMs = effort.waitMs();
    return subject.isJava()
        ? List.of(
            slow(chain(Kind.SOCKET, 1), waitMs * 9 / 10, 1),
            slow(chain(Kind.SOCKET, 4), waitMs / 5, 4),
            slow(
                chain(Kind.IMMEDIATE, effort.callbacks() / 5).against(List.of(Kind.SOCKET)),
                waitMs / 3,
                2),
            slow(chain(Kind.TIMEOUT, waitMs / 2).against(List.of(Kind.SOCKET)), waitMs * 2 / 5, 2))
        : List.of();
  }

  private static Rounds chain(Kind kind, int length) {
    return Rounds.of(SizeProbes.lone(kind).scenario(), Growth.CHAIN).resized(Math.max(1, length));
  }

  private Probe slow(Rounds rounds, int ioMs, int times) {
    return new Probe(
        Axis.THREADS,
        rounds,
        List.of(rounds.size()),
        new Conditions(
            completers(1, Meanwhile.GOES_ON, ioMs),
            effort.runLimit().plusMillis((long) ioMs * times)),
        false,
        Probe.Credit.NONE);
  }

  private Probe probe(Draft unit, Growth growth, int count, int threads, Meanwhile meanwhile) {
    int size = Math.max(1, count);
    return new Probe(
        Axis.THREADS,
        Rounds.of(unit.scenario(), growth).resized(size),
        List.of(size),
        new Conditions(completers(threads, meanwhile, 0), effort.runLimit().dividedBy(3)),
        meanwhile != Meanwhile.STANDS_STILL,
        (reach, progress, isWhole) -> reach.handedOver(progress.getAsInt()));
  }

  private Variation completers(int threads, Meanwhile meanwhile, int ioMs) {
    return subject.isJava() && subject.capabilities().contains(Capability.IO)
        ? new Variation.CompletedByThreads(
            threads, meanwhile, Duration.ofMillis(ioMs), seeds.nextLong())
        : Variation.Simple.NONE;
  }
}
