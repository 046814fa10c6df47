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
  /** In a search, a run that is silent for this long is taken to hang. That is no evidence yet. */
  private static final Duration HASTY_GRACE = Duration.ofMillis(200);

  /** A run that fell silent, and has been left going to see whether it ends. */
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
   * Plays a case. If it falls silent, and is large or the first to do so for its cause, it is left
   * going for {@link #takeStalls}.
   *
   * @return nothing if its kind keeps hanging, or if the machine ran short of something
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
   * A loop that never ends, though it claims to, can still be checked like one that makes no such
   * claim.
   */
  private Subject subjectInUse() {
    return hangs.keepsHanging(Capability.ENDS_WHEN_IDLE) ? subject.neverEnding() : subject;
  }

  /**
   * Plays a case even if its kind keeps hanging, and does not count waiting for a CPU as silence.
   */
  public Optional<Run> playPatiently(Case one) {
    return playAside(subject, one, Patience::allowingForLoad);
  }

  /**
   * Plays a case in search of a failure like an earlier one. If that was a hang, a short silence
   * counts as one, so that the search does not take minutes.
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

  /** Runs a fixture's script. It returns nothing if the machine ran short of something. */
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

  /** A shortage beside other loops is put down to their number. With none beside it, it stands. */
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

  /** Whether a run was lost to a shortage since the last call. */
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
