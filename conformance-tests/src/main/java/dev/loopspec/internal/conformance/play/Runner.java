package dev.loopspec.internal.conformance.play;

import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.conformance.evidence.ScriptRun;
import dev.loopspec.internal.conformance.plan.Case;
import dev.loopspec.internal.conformance.plan.FixtureScript;
import dev.loopspec.internal.harness.Patience;
import dev.loopspec.internal.harness.Playing;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.spi.Capability;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Runs ("plays") single test cases and scripts on the loop under test, with a timeout that detects
 * hangs. Each call makes one run, and it is up to the caller to retry.
 */
public final class Runner implements AutoCloseable {
  /**
   * While a failure is being minimised, a run counts as hung after this short time without
   * progress. The result is confirmed later with the full timeout.
   */
  private static final Duration HASTY_GRACE = Duration.ofMillis(200);

  /**
   * A run that has stopped making progress. Its loop has not been closed, so that we can see
   * whether it resumes.
   */
  public record Stall(Run run, Playing playing) {}

  private final Subject subject;
  private final Lanes lanes;
  private final Hangs hangs;
  private final Runnable onPlayed;
  private final Queue<Stall> stalls = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean ranShort = new AtomicBoolean();

  /** Creates a runner that calls {@code onPlayed} after each run of a scenario. */
  public Runner(Subject subject, Lanes lanes, Runnable onPlayed) {
    this.subject = subject;
    this.lanes = lanes;
    this.hangs = new Hangs(lanes.limit());
    this.onPlayed = onPlayed;
  }

  /** The worker threads on which test cases run in parallel. */
  public Lanes lanes() {
    return lanes;
  }

  /** The hangs so far. */
  public Hangs hangs() {
    return hangs;
  }

  /**
   * Runs a test case. A run that stalls is kept open if it is of a large stress program, or if no
   * earlier run has stalled for the same likely cause. {@link #takeStalls} then returns that run.
   *
   * @return empty if the case was skipped because similar scenarios keep hanging, or if the machine
   *     ran out of a resource
   */
  public Optional<Run> play(Case one) {
    return unlessShort(
        () -> {
          Scenario scenario = one.program().scenario();
          return hangs.gaveUpOn(scenario, one.conditions().variation())
              ? Optional.empty()
              : Optional.of(playAndKeepStall(one, scenario));
        },
        run -> Shortage.in(run.seen()));
  }

  private Run playAndKeepStall(Case one, Scenario scenario) {
    Playing playing = subjectInUse().start(scenario, one.conditions());
    boolean isLeftGoing = false;
    try {
      Run run = watch(one, playing, patience(scenario, one));
      isLeftGoing = run.hung() && (one.isLarge() || hangs.add(Hangs.causeOf(run)));
      if (isLeftGoing) {
        stalls.add(new Stall(run, playing));
      }
      return run;
    } finally {
      if (!isLeftGoing) {
        playing.close();
      }
    }
  }

  /**
   * If a loop declares ENDS_WHEN_IDLE but never ends, the rest of the check treats it as a loop
   * without that capability.
   */
  private Subject subjectInUse() {
    return hangs.keepsHanging(Capability.ENDS_WHEN_IDLE) ? subject.neverEnding() : subject;
  }

  /**
   * Runs a test case even if scenarios like it keep hanging. Time that the loop spends waiting for
   * a CPU does not count toward the timeout.
   */
  public Optional<Run> playPatiently(Case one) {
    return playAside(subject, one, Patience::allowingForLoad);
  }

  /**
   * Runs a test case to see whether it fails like the earlier run {@code failed}. If the earlier
   * run hung, a short timeout is used, so that minimising does not take minutes.
   */
  public Optional<Run> playInSearchOf(Run failed, Case one) {
    return failed.hung()
        ? playAside(subject, one, patience -> patience.withGrace(HASTY_GRACE))
        : playAside(subjectInUse(), one, UnaryOperator.identity());
  }

  private Optional<Run> playAside(Subject loops, Case one, UnaryOperator<Patience> adjust) {
    return unlessShort(
        () -> {
          Scenario scenario = one.program().scenario();
          try (Playing playing = loops.start(scenario, one.conditions())) {
            return Optional.of(watch(one, playing, adjust.apply(patience(scenario, one))));
          }
        },
        run -> Shortage.in(run.seen()));
  }

  private Patience patience(Scenario scenario, Case one) {
    Patience usual = Patience.of(scenario, one.conditions());
    return hangs.hasSeen(Hangs.Cause.Other.NEVER_STARTED) ? usual.withoutTimeToStart() : usual;
  }

  private Run watch(Case one, Playing playing, Patience patience) {
    Run run = Run.of(one, playing.watch(patience));
    onPlayed.run();
    return run;
  }

  /** Runs a fixture's script. Returns empty if the machine ran out of a resource. */
  public Optional<ScriptRun> run(FixtureScript script) {
    return unlessShort(
            () ->
                Optional.of(
                    subject
                        .scripts()
                        .orElseThrow()
                        .run(
                            script.fixture().script(),
                            script.expectedTime(),
                            ScriptJudge.mostLines(script.fixture()))),
            printed -> printed.error().flatMap(Shortage::in))
        .map(printed -> ScriptJudge.judge(script, printed));
  }

  /**
   * Does one run. If it runs out of a resource, such as memory, while other loops are running, the
   * result is discarded and fewer loops run in parallel from then on. If no other loop was running,
   * the failure counts against the loop.
   */
  private <T> Optional<T> unlessShort(
      Supplier<Optional<T>> work, Function<T, Optional<String>> shortageIn) {
    if (lanes.isDownToOne()) {
      return work.get();
    }
    Optional<String> shortage;
    try {
      Optional<T> result = work.get();
      shortage = result.flatMap(shortageIn);
      if (shortage.isEmpty()) {
        return result;
      }
    } catch (RuntimeException | OutOfMemoryError error) {
      shortage = Shortage.in(error);
      if (shortage.isEmpty()) {
        throw error;
      }
    }
    lanes.narrow(shortage.get());
    ranShort.set(true);
    return Optional.empty();
  }

  /** Whether any run since the last call was discarded because a resource ran out. */
  public boolean takeShortage() {
    return ranShort.getAndSet(false);
  }

  /**
   * Returns the stalled runs that have been kept open since the last call. The caller must close
   * them.
   */
  public List<Stall> takeStalls() {
    return Stream.generate(stalls::poll).takeWhile(Objects::nonNull).toList();
  }

  @Override
  public void close() {
    takeStalls().forEach(stall -> stall.playing.close());
  }
}
