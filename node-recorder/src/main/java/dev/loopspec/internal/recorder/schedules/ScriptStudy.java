package dev.loopspec.internal.recorder.schedules;

import dev.loopspec.internal.fixtures.BadInputException;
import dev.loopspec.internal.harness.UnusableSubjectException;
import dev.loopspec.internal.harness.runtime.JsRuntime;
import dev.loopspec.internal.harness.runtime.RuntimeLauncher;
import dev.loopspec.internal.reference.search.Schedule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the possible outcomes of one script on one version of Node. An outcome is what the script
 * prints and how it ends, and every outcome comes from a real run of the script. The list is
 * complete only if {@link #gaps} is empty after {@link #list} or {@link #find}.
 *
 * <p>The search makes controlled runs, in which loopspec decides the timing and may pause the
 * thread, as a busy machine would. Its results are checked against plain runs, in which loopspec
 * does not control the timing.
 */
public final class ScriptStudy implements AutoCloseable {
  private final JsRuntime runtime;
  private final Script script;
  private final ScriptRunner runner;
  private final IntPredicate mayGoOn;
  private final Outcomes outcomes;
  private final Set<Gap> gaps = new LinkedHashSet<>();
  private final Schedule start = Schedule.USUAL.with(Keys.DATE, System.currentTimeMillis() / 1000);
  private Consumer<ControlledRun> onRun = run -> {};
  private int runs;
  private int plainRuns;
  private boolean wasComparedInPart;
  private boolean wasStopped;

  /**
   * Prepares to search.
   *
   * @param mayGoOn says, given the number of runs so far, whether there is time for another
   */
  public ScriptStudy(
      RuntimeLauncher launcher, JsRuntime runtime, Script script, IntPredicate mayGoOn) {
    if (!runtime.isAuthority()) {
      throw new UnusableSubjectException(
          "explain and record need "
              + JsRuntime.AUTHORITIES
              + ", and this runtime is "
              + runtime.name(),
          null);
    }
    this.runtime = runtime;
    this.script = script;
    this.runner = new ScriptRunner(launcher, runtime.command(), script);
    this.outcomes = new Outcomes(runner);
    this.mayGoOn = mayGoOn;
  }

  /** The runtime. */
  public JsRuntime runtime() {
    return runtime;
  }

  /**
   * Returns the outcomes found so far, sorted by how many plain runs printed each, the most first.
   */
  public List<Outcome> outcomes() {
    return outcomes.all.stream()
        .sorted(Comparator.comparingInt(outcome -> -outcome.plainRuns))
        .toList();
  }

  /** Returns the reasons why the script may have outcomes that were not found. */
  public List<Gap> gaps() {
    return Stream.concat(script.input().gap().stream(), gaps.stream()).toList();
  }

  /** Returns how many plain runs have been made. */
  public int plainRuns() {
    return plainRuns;
  }

  /**
   * If plain runs were stopped early because the script takes too long, returns how long they ran.
   * Only their output up to then was compared.
   */
  public Optional<Duration> comparedFor() {
    return Optional.of(PlainRuns.PARTIAL_RUN).filter(time -> wasComparedInPart);
  }

  /** Whether the search was stopped before a change to files that could not have been undone. */
  public boolean wasStopped() {
    return wasStopped;
  }

  /** Returns the text that the user can pass to loopspec to repeat the witness's run. */
  public String replayText(Outcome.Witness witness) {
    return Replay.seal(witness.schedule(), script, runtime.nodeVersion()).toString();
  }

  /**
   * From now on, calls the listener after each controlled run in which the script exits. The
   * listener gets a record of the run's callbacks, and a list of the things that the script used
   * and loopspec does not control.
   */
  public void watchLifts(BiConsumer<Lift, List<String>> listener) {
    onRun = run -> listener.accept(Lift.of(run.report()), run.loose());
  }

  /**
   * Whether the script prints values that differ from run to run, such as times or random numbers.
   */
  public boolean printsTimesOrRandomValues() {
    return outcomes.all.stream().anyMatch(Outcome::varies) || gaps.contains(Gap.PRINTS_OTHERWISE);
  }

  /**
   * Finds the outcomes that need a total pause of at most the given length, and checks that plain
   * runs agree with them.
   *
   * @throws BadInputException if the script cannot be loaded, never ends or exceeds a limit
   */
  public void list(Duration pause) {
    search(pause);
    unlessStopped(this::checkAgainstPlainRuns);
    runOnceIfStoppedAtOnce();
  }

  /** Like {@link #list}, but without the plain runs. */
  public void search(Duration pause) {
    unlessStopped(
        () -> {
          var unused = search(ScheduleSearch.Goal.everyOutput(pause), gaps);
          if (outcomes.all.stream().noneMatch(outcome -> outcome.printout().ending().exits())) {
            refuseUnlessAPlainRunEnds();
          }
        });
  }

  /** Searches for an outcome that prints these lines, with no limit on the pause. */
  public Optional<Outcome> find(PastedOutput pasted) {
    unlessStopped(
        () -> {
          Predicate<Outcome> prints = outcome -> outcomes.canPrint(outcome, pasted.lines());
          boolean isFound =
              search(ScheduleSearch.Goal.output(pasted.lines(), prints), gaps).isPresent();
          if (!isFound || outcomes.failOnlyUnderControl()) {
            checkAgainstPlainRuns();
          }
        });
    runOnceIfStoppedAtOnce();
    return outcomes.printing(pasted.lines()).or(() -> outcomes.printing(pasted.linesAsGiven()));
  }

  /** Makes a few plain runs, and returns what they printed. */
  public List<Printout> runPlainly() {
    List<Printout> printed = new ArrayList<>();
    unlessStopped(() -> printed.addAll(PlainRuns.of(runner, outcomes.all.get(0))));
    return printed;
  }

  private Optional<Outcome> search(ScheduleSearch.Goal goal, Set<Gap> itsGaps) {
    ScheduleSearch search = new ScheduleSearch(this::run, outcomes, goal, () -> mayGoOn.test(runs));
    try {
      return search.run(start);
    } finally {
      itsGaps.addAll(search.gaps);
    }
  }

  private ControlledRun run(Schedule schedule) {
    ControlledRun run = runner.run(schedule);
    if (runs++ == 0 && run.printout().ending().equals(Ending.RUNS_ON)) {
      refuseUnlessAPlainRunEnds();
    }
    if (run.printout().ending().exits()) {
      onRun.accept(run);
    }
    return run;
  }

  private void refuseUnlessAPlainRunEnds() {
    if (!runner.runPlain(PlainRuns.PARTIAL_RUN).ending().exits()) {
      throw new BadInputException(
          script.file(),
          String.format(
              Locale.ROOT,
              "did not end, and was stopped. It waits for ever, or needs more than the limit of %d s or %,d callbacks",
              ScriptRunner.LONGEST_RUN.toSeconds(),
              ScriptRunner.MOST_CALLBACKS));
    }
  }

  private void unlessStopped(Runnable runs) {
    try {
      if (!wasStopped) {
        runs.run();
      }
    } catch (UnsafeChangeException unsafe) {
      wasStopped = true;
      gaps.add(
          new Gap(
              unsafe.getMessage()
                  + ". The search runs the script many times and restores your files after each run. It would not be able to restore them here, so it stopped the script just before that point. To search anyway, add --allow-changes"));
    }
  }

  /**
   * If even the first run was stopped before a change to files that could not be undone, we have no
   * output to show. In that case, runs the script once just as the user would, and leaves its
   * changes to files in place.
   */
  private void runOnceIfStoppedAtOnce() {
    if (wasStopped && outcomes.all.isEmpty()) {
      Printout plain = runner.runUnguarded();
      account(plain);
      gaps.add(
          new Gap(
              plain.ending().exits()
                  ? "was then run once in plain Node, and that run's changes to files were not undone"
                  : "was then run once in plain Node, did not end within "
                      + ScriptRunner.LONGEST_UNGUARDED_RUN.toSeconds()
                      + " s or printed too much, and was killed. Check its files, which may be half written"));
    }
  }

  private void checkAgainstPlainRuns() {
    List<Printout> plain = PlainRuns.of(runner, outcomes.all.get(0));
    plain.forEach(this::account);
    if (outcomes.failOnlyUnderControl() && plain.stream().allMatch(run -> run.ending().passes())) {
      outcomes.dropThoseFoundUnderControl();
      gaps.remove(Gap.PLAIN_RUN_DIFFERS);
      gaps.add(Gap.BROKEN_BY_CONTROL);
    }
  }

  /** Counts a plain run toward its outcome. If the search missed that outcome, adds it. */
  private void account(Printout plain) {
    Optional<Outcome> known =
        plain.ending().exits()
            ? outcomes.covering(plain).or(() -> afterALongerPause(plain))
            : outcomes.all.stream()
                .filter(outcome -> PlainRuns.isTooLong(outcome) && outcome.beginsLike(plain))
                .findFirst();
    if (known.isPresent() && known.get().printout().ending().exits() && !plain.ending().exits()) {
      wasComparedInPart = true;
      return;
    }
    if (known.isEmpty() && gaps.isEmpty()) {
      gaps.add(Gap.PLAIN_RUN_DIFFERS);
    }
    plainRuns++;
    known.orElseGet(
            () ->
                outcomes.add(
                    new Outcome(plain.shortenedIfEndless(), Optional.empty(), Optional.empty())))
        .plainRuns++;
  }

  /**
   * Searches for an output that a plain run printed and the search had not found. This search has
   * no limit on the pause, because the machine may have paused the plain run for longer than the
   * first search allowed.
   */
  private Optional<Outcome> afterALongerPause(Printout plain) {
    return gaps.isEmpty()
        ? search(
            ScheduleSearch.Goal.output(plain.onTerminal(), outcome -> outcome.covers(plain)),
            new HashSet<>())
        : Optional.empty();
  }

  /** Ends the processes that wait for further runs. The findings stay available. */
  @Override
  public void close() {
    runner.close();
  }
}
