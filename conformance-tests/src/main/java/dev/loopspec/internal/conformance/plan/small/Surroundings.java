package dev.loopspec.internal.conformance.plan.small;

import dev.loopspec.internal.conformance.programs.Draft;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.internal.spec.edits.Edits;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.spi.Capability;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Small scenarios for the parts of the {@code EventLoop} contract that apply only to a Java loop:
 * when handlers are registered, how I/O completes, the interrupt flag, {@code close}, and other
 * loops on the same thread.
 */
public final class Surroundings {
  private static final int DELAY_MS = 5;
  private static final int LONG_DELAY_MS = 500;

  private final Subject subject;

  /** The kinds of callback that the loop supports and that need no other thread. */
  private final List<Kind> queues;

  /** Prepares scenarios that use only the capabilities of the given loop. */
  public Surroundings(Subject subject) {
    this.subject = subject;
    this.queues =
        Stream.concat(Draft.QUEUES.stream(), Stream.of(Kind.TIMEOUT)).filter(subject::has).toList();
  }

  /**
   * Maps each variation (a special condition of a run, such as another thread calling {@code
   * close}) to the scenarios to run under it. The caller drops the scenarios that the loop cannot
   * run.
   */
  public Map<Variation, List<Scenario>> all() {
    Map<Variation, List<Scenario>> all = new LinkedHashMap<>();
    all.put(Variation.Simple.REGISTERS_AGAIN, eachHandler());
    all.put(
        Variation.Simple.REGISTERS_LATE,
        Stream.concat(eachHandler().stream(), HandedOver.forThrowing().stream()).toList());
    all.put(Variation.Simple.CLOSED_UNUSED, List.of(busyIn(Kind.MAIN)));
    if (subject.onRealClock() && subject.capabilities().contains(Capability.IO)) {
      all.put(Variation.Simple.AWAITS_COMPLETION, ioFromEachKind());
      all.put(Variation.Simple.COMPLETES_LATE, endedWithIoOpen());
    }
    all.put(Variation.Simple.LEAVES_INTERRUPT_FLAG, waitsAfterEachKind());
    for (Kind kind : Stream.concat(Stream.of(Kind.MAIN), queues.stream()).toList()) {
      all.put(new Variation.ClosedDuring(kind), List.of(busyIn(kind)));
    }
    if (subject.onRealClock()) {
      all.put(Variation.Simple.CLOSED_WHILE_ASLEEP, List.of(longWait()));
    }
    if (subject.capabilities().contains(Capability.ENDS_WHEN_IDLE)) {
      List<Scenario> untidy =
          untidyEndings().stream()
              .filter(scenario -> subject.capabilities().containsAll(scenario.needs()))
              .toList();
      all.put(Variation.Simple.CLOSED_AFTER_THE_END, untidy);
      all.put(new Variation.BeforeLoop(busyIn(Kind.MAIN)), untidy);
      untidy.forEach(
          earlier ->
              all.put(
                  new Variation.AfterLoop(earlier), List.of(busyIn(Kind.MAIN), endedByAnError())));
    }
    return all;
  }

  private static List<Scenario> eachHandler() {
    List<Draft> drafts = new ArrayList<>();
    for (Kind kind : List.of(Kind.ERROR, Kind.REJECTION, Kind.BEFORE_EXIT, Kind.EXIT)) {
      Draft draft = new Draft();
      draft.add(0, kind);
      drafts.add(draft);
    }
    Draft handledLate = new Draft();
    int rejection = handledLate.add(0, Kind.REJECTION);
    drafts.add(
        handledLate
            .step(handledLate.add(0, Kind.TIMEOUT), Step.Op.CANCEL, rejection)
            .runsAgain(rejection));
    return drafts.stream().map(Surroundings::labelled).toList();
  }

  private List<Scenario> ioFromEachKind() {
    List<Scenario> scenarios = new ArrayList<>();
    for (Kind kind : queues) {
      Draft draft = new Draft();
      draft.add(draft.add(0, kind), Kind.SOCKET);
      scenarios.add(labelled(draft));
    }
    return scenarios;
  }

  private static List<Scenario> endedWithIoOpen() {
    Draft exits = new Draft();
    exits.add(0, Kind.SOCKET);
    Draft fails = new Draft();
    fails.add(0, Kind.SOCKET);
    fails.add(0, Kind.ERROR);
    return List.of(labelled(exits.step(0, Step.Op.EXIT, 0)), unhandled(fails));
  }

  private static Scenario longWait() {
    Draft draft = new Draft();
    draft.add(0, Kind.TIMEOUT, LONG_DELAY_MS);
    return labelled(draft);
  }

  /**
   * Returns scenarios for callbacks that leave the thread's interrupt flag set. The flag has an
   * effect only when the loop next waits. So each kind of callback starts a timer or I/O for the
   * loop to wait for.
   */
  private List<Scenario> waitsAfterEachKind() {
    List<Scenario> scenarios = new ArrayList<>(List.of(busyIn(Kind.MAIN)));
    for (Kind kind : queues) {
      for (Kind awaited : List.of(Kind.TIMEOUT, Kind.IO)) {
        Draft draft = new Draft();
        draft.add(draft.add(0, kind), awaited, DELAY_MS);
        scenarios.add(labelled(draft));
      }
    }
    return scenarios;
  }

  /**
   * A scenario in which a callback of the given kind adds work to every queue. It also registers
   * 'beforeExit' and 'exit' handlers.
   */
  private Scenario busyIn(Kind kind) {
    Draft draft = new Draft();
    if (subject.capabilities().contains(Capability.ENDS_WHEN_IDLE)) {
      Stream.of(Kind.BEFORE_EXIT, Kind.EXIT)
          .filter(subject::has)
          .forEach(handler -> draft.add(0, handler));
    }
    fillQueues(draft, kind == Kind.MAIN ? 0 : draft.add(0, kind));
    return labelled(draft);
  }

  private Draft fillQueues(Draft draft, int by) {
    queues.forEach(kind -> draft.add(by, kind, DELAY_MS));
    return draft;
  }

  /** Scenarios that end while work is still queued, or while a handler is still registered. */
  private List<Scenario> untidyEndings() {
    Draft queuedAtExit = new Draft();
    fillQueues(queuedAtExit, queuedAtExit.add(0, Kind.EXIT));
    Draft exits = fillQueues(new Draft(), 0).step(0, Step.Op.EXIT, 0);
    Draft rejectsAndExits = new Draft();
    rejectsAndExits.add(0, Kind.REJECTION);
    rejectsAndExits.step(0, Step.Op.EXIT, 0);
    Draft handlesAnError = new Draft();
    handlesAnError.add(0, Kind.ERROR);
    List<Draft> drafts =
        new ArrayList<>(List.of(queuedAtExit, exits, rejectsAndExits, handlesAnError));
    for (Kind kind : List.of(Kind.TIMEOUT, Kind.IMMEDIATE)) {
      Draft unrefed = new Draft();
      drafts.add(unrefed.step(0, Step.Op.UNREF, unrefed.add(0, kind)));
    }
    return Stream.concat(
            drafts.stream().map(Surroundings::labelled),
            Stream.of(busyIn(Kind.MAIN), endedByAnError()))
        .toList();
  }

  private Scenario endedByAnError() {
    Draft draft = fillQueues(new Draft(), 0);
    draft.add(0, Kind.ERROR);
    return unhandled(draft);
  }

  private static Scenario unhandled(Draft draft) {
    return new Scenario(labelled(draft).callbacks(), false, false);
  }

  private static Scenario labelled(Draft draft) {
    return Edits.labelled(draft.scenario());
  }
}
