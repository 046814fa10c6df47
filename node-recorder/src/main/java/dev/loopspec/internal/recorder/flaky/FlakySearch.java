package dev.loopspec.internal.recorder.flaky;

import dev.loopspec.internal.harness.UnusableSubjectException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/**
 * Runs a test command again and again with injected delays, and diagnoses each test that then
 * fails. Each delay is put at a {@link Place}, which is one execution of a call that a slow machine
 * could delay.
 */
public final class FlakySearch implements Diagnosis.Runner {
  /**
   * A run counts as hung if it logs nothing for too long. The limit is this margin, plus the sum of
   * the run's delays (at most {@code mostMs}), plus twice the longest time for which the first run
   * logged nothing.
   */
  private static final Duration SILENCE = Duration.ofSeconds(3);

  private static final Duration MOST_EXTRA_TIME = Duration.ofSeconds(25);

  /**
   * A failure that is found just before the time limit gets this much extra time to be confirmed.
   */
  private static final Duration GRACE = Duration.ofSeconds(15);

  /**
   * One run tries delays in several tests. Tests are added until their durations and delays reach
   * this many milliseconds.
   */
  private static final long MS_OF_ONE_RUN = 3000;

  /**
   * If a test's failures can never be reproduced, we stop diagnosing it after this many attempts.
   */
  private static final int MOST_DIAGNOSES = 10;

  private final TestCommand command;
  private final Duration time;
  private final long mostMs;
  private final Consumer<Report> progress;
  private final Report report = new Report();
  private final Map<TestId, Experiments> experiments = new LinkedHashMap<>();
  private final Map<TestId, Integer> diagnoses = new HashMap<>();
  private final Map<String, Long> msByFile = new HashMap<>();
  private final Set<String> inseparableFiles = new HashSet<>();
  private final Random random = new Random(1);
  private final long start = System.nanoTime();
  private TestRun first = new TestRun();

  /**
   * Prepares a search.
   *
   * @param mostMs the limit on the sum of one test's delays, in milliseconds
   */
  public FlakySearch(TestCommand command, Duration time, long mostMs, Consumer<Report> progress) {
    this.command = command;
    this.time = time;
    this.mostMs = mostMs;
    this.progress = progress;
  }

  /**
   * Searches until nothing is left to try, the time is up or the command is cancelled.
   *
   * @throws UnusableSubjectException if the command cannot be started, starts no Node process that
   *     we can reach, or finishes no test within the time limit
   */
  public Report run() {
    try {
      runWithNoDelay();
      while (experiments.values().stream().anyMatch(this::isWorthTrying)) {
        if (!hasTimeToSpare()) {
          report.end = Report.End.OUT_OF_TIME;
          break;
        }
        experiment();
      }
    } catch (CancellationException stopped) {
      report.end = Report.End.INTERRUPTED;
    }
    return report;
  }

  /**
   * Runs the command with no delays, to find the places. A long suite is stopped early, so that
   * half of the time is left for trying delays.
   */
  private void runWithNoDelay() {
    first =
        command.run(
            List.of(),
            Scope.EVERYTHING,
            new TestCommand.Limits(
                time.multipliedBy(2),
                time.multipliedBy(2),
                hasEndedATest -> isPast(hasEndedATest ? time.dividedBy(2) : time)));
    report.sawEveryTest = first.end == TestRun.End.EXITED;
    if (!report.sawEveryTest && first.durationsMs.isEmpty()) {
      throw new UnusableSubjectException(
          "the command did not end within "
              + time.toSeconds()
              + " s, even before any delay was added. Give a longer --time, and make sure that the runner is not in watch mode",
          null);
    }
    if (first.pids.isEmpty() && first.failures.isEmpty()) {
      throw new UnusableSubjectException(
          "the command started no Node process that flaky could reach. It must run Node 20 or later, and keep the NODE_OPTIONS that it is given",
          null);
    }
    first.durationsMs.forEach((test, ms) -> msByFile.merge(test.file(), ms, Long::sum));
    learnFrom(first, List.of());
    if (!first.failures.isEmpty()) {
      TestRun second = run(List.of(), Scope.of(first.failures.keySet(), this::runsWhole));
      first.failures.forEach(
          (test, message) -> {
            boolean passes = second.end == TestRun.End.EXITED && !second.failures.containsKey(test);
            report.note(
                test,
                passes ? Report.Trouble.FAILS_NOW_AND_THEN : Report.Trouble.FAILS_WITH_NO_DELAY,
                message);
          });
    }
  }

  private void experiment() {
    List<Experiments> waiting =
        experiments.values().stream()
            .filter(this::isWorthTrying)
            .sorted(
                Comparator.comparingInt(Experiments::count)
                    .thenComparing(one -> !one.hasDeadline())
                    .thenComparing(one -> one.test.name().isEmpty()))
            .toList();
    List<Delay> delays = new ArrayList<>();
    List<TestId> chosen = new ArrayList<>();
    Set<String> files = new HashSet<>();
    long testsMs = 0;
    for (Experiments one : waiting) {
      if (testsMs + Delay.totalMs(delays) > MS_OF_ONE_RUN && !delays.isEmpty()) {
        break;
      }
      String file = one.test.file();
      boolean isNewFile = files.add(file);
      testsMs +=
          runsWhole(file)
              ? (isNewFile ? msByFile.getOrDefault(file, 0L) : 0)
              : durationMsOf(one.test);
      chosen.add(one.test);
      delays.addAll(one.next());
    }
    Scope scope = Scope.of(chosen, this::runsWhole);
    TestRun run = run(delays, scope, time);
    for (TestId test : run.failures.keySet()) {
      if (isOpen(test) && !isPast(time.plus(GRACE))) {
        diagnoses.merge(test, 1, Integer::sum);
        new Diagnosis(this, report, test, run, delays, scope).run();
        // The test may have failed only because the tests before it were skipped. So run its whole
        // file from now on.
        if (!report.findings.containsKey(test)) {
          inseparableFiles.add(test.file());
        }
      }
    }
  }

  /**
   * Whether to run every test of a file. Tests may depend on earlier tests in their file, so only a
   * slow file is split up.
   */
  private boolean runsWhole(String file) {
    return inseparableFiles.contains(file)
        || first.concurrentFiles.contains(file)
        || (first.end == TestRun.End.EXITED && msByFile.getOrDefault(file, 0L) < MS_OF_ONE_RUN / 3);
  }

  private boolean isWorthTrying(Experiments one) {
    String file = one.test.file();
    boolean mayRaceWithOtherTests =
        first.concurrentFiles.contains(file)
            && report.findings.keySet().stream().noneMatch(test -> test.file().equals(file));
    if (!isOpen(one.test) || one.isExhausted(mayRaceWithOtherTests)) {
      return false;
    }
    // Delays in the setup code outside the tests are worth trying only while some test of that file
    // could still be made to fail.
    boolean isSetUp = one.test.name().isEmpty() && !first.durationsMs.isEmpty();
    return !isSetUp
        || first.durationsMs.keySet().stream()
            .anyMatch(test -> isOpen(test) && (file.isEmpty() || test.file().equals(file)));
  }

  /** Whether we should still look for delays that make this test fail. */
  private boolean isOpen(TestId test) {
    Report.Note note = report.notes.get(test);
    return !report.findings.containsKey(test)
        && diagnoses.getOrDefault(test, 0) < MOST_DIAGNOSES
        && (note == null
            || note.trouble() == Report.Trouble.NOT_REPRODUCED
            || note.trouble() == Report.Trouble.FAILS_NOW_AND_THEN);
  }

  @Override
  public TestRun run(List<Delay> delays, Scope scope) {
    return run(delays, scope, time.plus(GRACE));
  }

  private TestRun run(List<Delay> delays, Scope scope, Duration cutOff) {
    if (isPast(cutOff)) {
      TestRun notMade = new TestRun();
      notMade.end = TestRun.End.CUT_SHORT;
      return notMade;
    }
    Duration expected = first.took.plusMillis(Delay.totalMs(delays));
    TestRun run =
        command.run(
            delays,
            scope,
            new TestCommand.Limits(
                first
                    .longestSilence
                    .multipliedBy(2)
                    .plusMillis(Math.min(mostMs, Delay.totalMs(delays)))
                    .plus(SILENCE),
                expected.multipliedBy(2).plus(MOST_EXTRA_TIME),
                any -> isPast(cutOff)));
    learnFrom(run, delays);
    return run;
  }

  private void learnFrom(TestRun run, List<Delay> delays) {
    report.runs++;
    for (Place place : run.places.values()) {
      report.places.putIfAbsent(place.id(), place);
      experiments
          .computeIfAbsent(
              place.test(), test -> new Experiments(test, durationMsOf(test), mostMs, random))
          .add(place, run.overlaps.rivalOf(place));
    }
    run.appliedOf(delays).forEach(delay -> report.tried.add(delay.place()));
    progress.accept(report);
  }

  private long durationMsOf(TestId test) {
    return first.durationsMs.getOrDefault(
        test, first.durationsMs.isEmpty() ? first.took.toMillis() : 0);
  }

  @Override
  public boolean hasTimeToSpare() {
    return !isPast(time);
  }

  @Override
  public long mostMs() {
    return mostMs;
  }

  private boolean isPast(Duration limit) {
    return System.nanoTime() - start > limit.toNanos();
  }
}
