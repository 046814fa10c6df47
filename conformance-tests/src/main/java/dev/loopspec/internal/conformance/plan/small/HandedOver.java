package dev.loopspec.internal.conformance.plan.small;

import dev.loopspec.internal.conformance.programs.Draft;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.spec.edits.Edits;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Small scenarios that test how a loop treats the objects that it is given: callbacks, errors and
 * delays.
 */
public final class HandedOver {
  private static final List<Kind> QUEUES =
      Stream.concat(Draft.QUEUES.stream(), Stream.of(Kind.TIMEOUT)).toList();

  private static final int WAKE_UPS = 2;

  private HandedOver() {}

  /**
   * Scenarios in which one Runnable is scheduled more than once: twice in the same queue, again
   * from inside itself, or twice with only one of the two cancelled or changed.
   */
  public static List<Scenario> forSharing() {
    List<Draft> drafts = new ArrayList<>();
    for (Kind kind : Stream.concat(QUEUES.stream(), Stream.of(Kind.REJECTION)).toList()) {
      drafts.add(queued(kind, 3));
      Draft fromInside = queued(kind, 2);
      fromInside.add(1, kind);
      drafts.add(fromInside);
    }
    // Block between the two I/O operations, so that the first has finished before the second
    // starts.
    for (Kind kind : List.of(Kind.IO, Kind.SOCKET)) {
      Draft apart = queued(kind, 1);
      apart.add(0, Kind.TICK);
      apart.block(0, 10).add(0, kind);
      drafts.add(apart);
    }
    List.of(1, 3)
        .forEach(target -> drafts.add(queued(Kind.REJECTION, 3).step(0, Step.Op.CANCEL, target)));
    for (Kind kind : List.of(Kind.TIMEOUT, Kind.IMMEDIATE)) {
      for (Step.Op change : List.of(Step.Op.CANCEL, Step.Op.UNREF)) {
        for (int target : List.of(1, 3)) {
          drafts.add(queued(kind, 3).step(0, change, target));
          drafts.add(queued(kind, 3).step(2, change, target));
        }
      }
    }
    return labelled(drafts.stream().map(Draft::scenario));
  }

  /** Scenarios that throw from each kind of callback, with and without an error handler. */
  public static List<Scenario> forThrowing() {
    List<Draft> drafts = new ArrayList<>();
    for (Kind kind :
        List.of(
            Kind.TICK,
            Kind.MICROTASK,
            Kind.IMMEDIATE,
            Kind.TIMEOUT,
            Kind.PENDING,
            Kind.CLOSE,
            Kind.IO)) {
      drafts.add(throwing(queued(kind, 2), 1));
    }
    drafts.add(throwing(queued(Kind.TIMEOUT, 1), 0));
    drafts.add(throwing(queued(Kind.INTERVAL, 1), 1).runsAgain(1).step(1, Step.Op.CANCEL, 1));
    drafts.add(throwing(queued(Kind.BEFORE_EXIT, 1), 1).runsAgain(1));
    drafts.add(queued(Kind.REJECTION, 1));
    Draft fatal = queued(Kind.EXIT, 1);
    throwing(fatal, fatal.add(0, Kind.TIMEOUT)).add(0, Kind.TIMEOUT);
    return labelled(
        Stream.concat(
            drafts.stream().map(Draft::scenario),
            Stream.of(new Scenario(fatal.scenario().callbacks(), false, false))));
  }

  /**
   * A scenario with one callback of each kind. It catches a loop that holds only weak references to
   * scheduled work.
   */
  public static Scenario forCollecting(Subject subject) {
    Draft draft = new Draft();
    Stream.concat(QUEUES.stream(), Stream.of(Kind.IO, Kind.REJECTION))
        .filter(kind -> subject.has(kind))
        .forEach(kind -> draft.add(0, kind));
    return Edits.labelled(draft.scenario());
  }

  /**
   * A scenario with a single socket callback, for runs in which the I/O is completed in an unusual
   * way, such as from another loop.
   */
  public static Scenario forCompleting() {
    return Edits.labelled(queued(Kind.SOCKET, 1).scenario());
  }

  /** A scenario that has to wake the loop several times: each I/O callback starts the next I/O. */
  public static Scenario forWaking() {
    Draft draft = new Draft();
    IntStream.range(0, WAKE_UPS).forEach(by -> draft.add(by, Kind.SOCKET));
    return Edits.labelled(draft.scenario());
  }

  /**
   * Scenarios with out-of-range delays, which the loop must treat as 1 ms. The delays are near the
   * values at which an int or a long overflows.
   */
  public static List<Scenario> oddDelays() {
    List<Draft> drafts = new ArrayList<>();
    for (double delay :
        List.of(
            0x1p32 + 50,
            0x1p53,
            0x1p63 / 1e6 - 1,
            0x1p63 / 1e3,
            0x1p63,
            -0x1p31 - 1,
            -0x1p32 + 50,
            -0x1p63)) {
      for (Kind kind : List.of(Kind.TIMEOUT, Kind.INTERVAL)) {
        Draft draft = queued(Kind.TIMEOUT, 1);
        int odd = draft.add(0, kind, Math.floor(delay));
        draft.add(0, Kind.TIMEOUT);
        drafts.add(
            kind == Kind.INTERVAL ? draft.runsAgain(odd).step(odd, Step.Op.CANCEL, odd) : draft);
      }
    }
    return labelled(drafts.stream().map(Draft::scenario));
  }

  private static Draft queued(Kind kind, int count) {
    Draft draft = new Draft();
    IntStream.range(0, count).forEach(one -> draft.add(0, kind));
    return draft;
  }

  private static Draft throwing(Draft draft, int thrower) {
    draft.add(thrower, Kind.ERROR);
    return draft;
  }

  private static List<Scenario> labelled(Stream<Scenario> scenarios) {
    return scenarios.map(Edits::labelled).toList();
  }
}
