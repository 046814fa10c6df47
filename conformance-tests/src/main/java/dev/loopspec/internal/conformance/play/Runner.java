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

/** Plays single cases and scripts on the subject, under the watchdog. It never plays one twice. */
public final class Runner implements AutoCloseable {
  /**
   * While a failure is being minimised, a run counts as hung after this short silence. The result
   * is confirmed later with the full timeout.
   */
  private static final Duration HASTY_GRACE = Duration.ofMillis(200);

  /** A run that has stopped making progress, and has been left going to see whether it resumes. */
  public record Stall(Run run, Playing playing) {}

  private final Subject subject;
  private final Lanes lanes;
  private final Hangs hangs;
  private final Runnable onPlayed;
  private final Queue<Stall> stalls = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean ranShort = new AtomicBoolean();

  /** Prepares to play, and to report each run of a scenario to {@code onPlayed}. */
  public Runner(Subject subject, Lanes lanes, Runnable onPlayed) {
    this.subject = subject;
    this.lanes = lanes;
    this.hangs = new Hangs(lanes.limit());
    this.onPlayed = onPlayed;
  }

  /** The threads on which cases are played side by side. */
  public Lanes lanes() {
    return lanes;
  }

  /** The hangs so far. */
  public Hangs hangs() {
    return hangs;
  }

  /**
   * Plays a case. If the run stalls, and it is large or is the first stall with its cause, it is
   * left going and {@link #takeStalls} will return it.
   *
   * @return empty if scenarios like this one keep hanging, or if the machine ran out of a resource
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
   * Plays a case even if scenarios like it keep hanging. Time that the loop spends waiting for a
   * CPU does not count toward the timeout.
   */
  public Optional<Run> playPatiently(Case one) {
    return playAside(subject, one, Patience::allowingForLoad);
  }

  /**
   * Plays a case to see whether it fails like an earlier run. If that run hung, a short timeout is
   * used, so that minimising does not take minutes.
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
   * If a run runs out of a resource while other loops are running, the result is discarded and
   * fewer loops run from then on. If it was the only loop, the failure counts.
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

  /** The runs that have been left going since the last call. The caller must close them. */
  public List<Stall> takeStalls() {
    return Stream.generate(stalls::poll).takeWhile(Objects::nonNull).toList();
  }

  @Override
  public void close() {
    takeStalls().forEach(stall -> stall.playing.close());
  }
}
