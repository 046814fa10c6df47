package dev.loopspec.internal.conformance;

import dev.loopspec.internal.conformance.blame.Findings;
import dev.loopspec.internal.conformance.confirm.Confirm;
import dev.loopspec.internal.conformance.evidence.Evidence;
import dev.loopspec.internal.conformance.evidence.Failure;
import dev.loopspec.internal.conformance.minimise.Minimiser;
import dev.loopspec.internal.conformance.plan.Batch;
import dev.loopspec.internal.conformance.plan.Plan;
import dev.loopspec.internal.conformance.plan.Selection;
import dev.loopspec.internal.conformance.plan.Wave;
import dev.loopspec.internal.conformance.play.Lanes;
import dev.loopspec.internal.conformance.play.Play;
import dev.loopspec.internal.conformance.play.Played;
import dev.loopspec.internal.conformance.play.Runner;
import dev.loopspec.internal.conformance.report.Report;
import dev.loopspec.internal.conformance.report.Verdict;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.verdict.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * Checks a subject against the spec. The subject is the Java event loop, JavaScript engine or
 * runtime under test. Both the {@code check} command and the test classes that users extend call
 * this class.
 *
 * <p>A check runs many scenarios on the subject. A scenario is a test program in the form of data,
 * and running one is called "playing" it.
 */
public final class Check {
  private final AtomicInteger played = new AtomicInteger();
  private final JvmGuard guard = new JvmGuard();
  private final IntConsumer progress;
  private volatile String name = "The loop";

  private Check(IntConsumer progress) {
    this.progress = progress;
  }

  /** Checks a subject, and reports no progress to the caller. */
  public static Verdict run(Subject subject, Settings settings) {
    return run(() -> subject, settings, played -> {});
  }

  /**
   * Creates a subject, checks it and closes it.
   *
   * @param progress is called, from any thread, with the number of scenarios that have run so far
   * @throws OutOfMemoryError if memory runs out even with one loop at a time
   */
  public static Verdict run(Supplier<Subject> subjects, Settings settings, IntConsumer progress) {
    Selection selection = Selection.of(settings);
    Check check =
        new Check(
            settings.isThorough() ? progress.andThen(new ProgressLines(System.err)) : progress);
    return check.guard.run(
        () -> {
          try (Subject subject = subjects.get()) {
            check.name = subject.name();
            return check.stages(new Plan(subject, settings, selection));
          }
        },
        fault -> Verdict.ofFault(check.name, check.played.get(), fault));
  }

  /**
   * Runs the stages of a check. The scenarios come in groups, called waves. For each wave it
   * chooses the scenarios, runs them, repeats the doubtful runs, and decides which rules are
   * broken. At the end it shrinks the program of each failure, and builds the verdict.
   */
  private Verdict stages(Plan plan) {
    Lanes lanes = guard.narrowsWhenHeapIsFull(new Lanes(plan.parallelism()));
    try (Runner runner = new Runner(plan.subject(), lanes, this::countPlayed)) {
      Play play = new Play(plan, runner);
      Confirm confirm = new Confirm(plan, play, runner);

      Findings findings = Findings.none(plan.settings().getKnownBroken());
      for (Wave wave : Wave.values()) {
        Batch batch = plan.batch(wave, findings.hindsight());
        Played unconfirmed = play.batch(batch);
        Evidence evidence = confirm.batch(batch, unconfirmed);
        findings = findings.blame(wave, evidence);
        if (findings.endTheCheck()) {
          break;
        }
      }

      List<Failure> failures = new ArrayList<>();
      for (Failure failure : findings.failures()) {
        Failure minimised = Minimiser.minimise(failure, runner);
        failures.add(confirm.failure(failure, minimised));
      }
      return Report.of(plan, findings, failures, played.get(), lanes.note());
    }
  }

  private void countPlayed() {
    progress.accept(played.incrementAndGet());
  }
}
