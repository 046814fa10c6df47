package dev.loopspec.internal.recorder.flaky;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.reference.story.Story;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Works out which of the injected delays made one test fail, and how long those delays need to be.
 * A delay either makes I/O slow, or blocks the thread. The second kind is called a stall.
 */
final class Diagnosis {
  /** Runs the user's test command. */
  interface Runner {
    TestRun run(List<Delay> delays, Scope scope);

    /** Whether there is time for a run that would only make the answer more exact. */
    boolean hasTimeToSpare();

    /** The limit on the sum of one test's delays, in milliseconds. */
    long mostMs();
  }

  /**
   * The test must fail this many times in a row with the same delays before we report them. One
   * failure is not enough, because a test that leaves a file behind can fail in every second run.
   */
  private static final int CONFIRMATIONS = 2;

  /** The length of a delay is found to within this factor. */
  private static final double PRECISION = 1.2;

  private final Runner runner;
  private final Report report;
  private final TestId test;
  private Scope scope;
  private List<Delay> delays;
  private TestRun failing;
  private TestRun passing = new TestRun();

  Diagnosis(
      Runner runner, Report report, TestId test, TestRun failing, List<Delay> delays, Scope scope) {
    this.runner = runner;
    this.report = report;
    this.test = test;
    this.failing = failing;
    // Make each delay also last until the event that overtook the delayed call has happened. On a
    // busy machine, a fixed length alone might not give the same order again.
    this.delays = failing.withTheirOrder(delays);
    this.scope = scope;
  }

  /**
   * Adds the result to the report: a finding if the delays reliably make the test fail, and
   * otherwise a note on the failure. The finding's delays are made fewer and shorter for as long as
   * there is time.
   */
  void run() {
    report.notes.putIfAbsent(test, new Report.Note(test, Report.Trouble.NOT_REPRODUCED, message()));
    if (!narrow()) {
      return;
    }
    dropNeedlessDelays();
    // Each run that hangs costs several seconds, so a hang is confirmed only once.
    int confirmations = failing.end == TestRun.End.HUNG ? 1 : CONFIRMATIONS;
    if (!delays.isEmpty()
        && IntStream.range(0, confirmations).allMatch(again -> fails(delays, scope))) {
      shorten(Delay.replayText(delays));
    }
  }

  private String message() {
    return requireNonNull(failing.failures.get(test));
  }

  private boolean fails(List<Delay> some, Scope where) {
    TestRun run = runner.run(some, where);
    boolean fails = run.failures.containsKey(test);
    failing = fails && !some.isEmpty() ? run : failing;
    passing = !fails && some.isEmpty() ? run : passing;
    return fails;
  }

  /**
   * Finds the smallest set of tests to run in which this test fails with the delays and passes
   * without them. It tries the test alone, then the test's file, and then the original set. Returns
   * false if none of the three works.
   */
  private boolean narrow() {
    Scope file = Scope.filesOf(List.of(test));
    boolean failsWithNoDelay = false;
    Set<Map.Entry<Scope, List<Delay>>> attempts = new LinkedHashSet<>();
    attempts.add(Map.entry(Scope.of(List.of(test), any -> false), delaysOf(test::equals)));
    attempts.add(Map.entry(file, delaysOf(other -> other.file().equals(test.file()))));
    attempts.add(Map.entry(scope, delays));
    attempts.removeIf(attempt -> attempt.getValue().isEmpty() && !delays.isEmpty());
    for (Map.Entry<Scope, List<Delay>> attempt : attempts) {
      boolean isTheFailedRun = attempt.equals(Map.entry(scope, delays));
      if (isTheFailedRun || fails(attempt.getValue(), attempt.getKey())) {
        failsWithNoDelay = fails(List.of(), attempt.getKey());
        if (!failsWithNoDelay) {
          scope = attempt.getKey();
          delays = attempt.getValue();
          return true;
        }
      }
    }
    if (failsWithNoDelay) {
      blameSomethingElse();
    }
    return false;
  }

  /**
   * Handles a test that fails even with no delay. The test may simply depend on earlier tests that
   * we left out. So it is run again with its whole file, and then with all the tests.
   */
  private void blameSomethingElse() {
    Report.Note earlier = requireNonNull(report.notes.get(test));
    for (Scope wider :
        new LinkedHashSet<>(List.of(Scope.filesOf(List.of(test)), Scope.EVERYTHING))) {
      TestRun run = runner.run(List.of(), wider);
      if (run.failures.containsKey(test)) {
        report.note(test, Report.Trouble.FAILS_AFTER_EARLIER_RUNS, run.failures.get(test));
      } else if (run.end == TestRun.End.EXITED) {
        report.notes.compute(
            test,
            (same, note) -> earlier.trouble() == Report.Trouble.NOT_REPRODUCED ? null : earlier);
        if (wider.equals(scope)) {
          report.note(test, Report.Trouble.FAILS_NOW_AND_THEN, message());
        }
        return;
      }
    }
  }

  private List<Delay> delaysOf(Predicate<TestId> owner) {
    return delays.stream().filter(delay -> owner.test(placeOf(delay).test())).toList();
  }

  private Place placeOf(Delay delay) {
    return requireNonNull(report.places.get(delay.place()));
  }

  /**
   * Finds the delays that matter, by delta debugging. It tries removing ever smaller groups of
   * delays, and leaves a group out if the test still fails without it.
   */
  private void dropNeedlessDelays() {
    // Try to remove the stalls first. If a slow request has the same effect as a stall, it is the
    // more useful answer.
    delays =
        delays.stream().sorted(Comparator.comparing(delay -> !placeOf(delay).isStall())).toList();
    int part = delays.size();
    while (part > 1) {
      part = (Math.min(part, delays.size()) + 1) / 2;
      for (int from = 0;
          from < delays.size() && part < delays.size() && runner.hasTimeToSpare(); ) {
        List<Delay> rest = new ArrayList<>(delays);
        rest.subList(from, Math.min(from + part, rest.size())).clear();
        TestRun run = runner.run(rest, scope);
        // A delay also lasts until a certain event has happened. With some delays removed, a
        // remaining delay may have had to wait much longer for that event. So take the lengths from
        // this run.
        List<Delay> needed = run.withTheirOrder(rest);
        if (run.failures.containsKey(test)
            && Delay.totalMs(needed) <= Math.max(runner.mostMs(), Delay.totalMs(delays))) {
          failing = run;
          delays = needed;
        } else {
          from += part;
        }
      }
    }
  }

  /**
   * Finds by bisection how short the delays can be while the test still fails. The replay text,
   * with which the user repeats the failure, keeps the full lengths so that the test fails
   * reliably.
   */
  private void shorten(String replay) {
    String message = message();
    Optional<Story> story =
        new RunComparison(test, passing, failing)
            .story(delays.stream().map(this::placeOf).toList());
    long fullMs = Delay.totalMs(delays);
    double passesMs = 0.5;
    double failsMs = fullMs;
    while (true) {
      List<Finding.Cause> causes =
          scaled(failsMs / fullMs).stream()
              .map(delay -> new Finding.Cause(placeOf(delay), delay.ms()))
              .toList();
      report.findings.put(test, new Finding(test, message, causes, replay, story));
      if (failsMs <= passesMs * PRECISION + 2 || !runner.hasTimeToSpare()) {
        return;
      }
      double middleMs = Math.max(Math.sqrt(passesMs * failsMs), failsMs / 4);
      if (fails(scaled(middleMs / fullMs), scope)) {
        failsMs = middleMs;
      } else {
        passesMs = middleMs;
      }
    }
  }

  private List<Delay> scaled(double factor) {
    return delays.stream()
        .map(delay -> new Delay(delay.place(), Math.max(1, Math.round(delay.ms() * factor)), 0))
        .toList();
  }
}
