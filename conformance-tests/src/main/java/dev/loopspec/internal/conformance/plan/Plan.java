package dev.loopspec.internal.conformance.plan;

import dev.loopspec.internal.conformance.plan.axes.Axis;
import dev.loopspec.internal.conformance.plan.axes.Effort;
import dev.loopspec.internal.conformance.plan.axes.Probe;
import dev.loopspec.internal.conformance.plan.axes.Probes;
import dev.loopspec.internal.conformance.plan.small.IdleWaits;
import dev.loopspec.internal.fixtures.StoredFixture;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.rules.Rule;
import dev.loopspec.verdict.Settings;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Decides which programs a check runs. A check has several parts, called waves, which run one after
 * another. The code calls the loop under test the "subject", and running a program on it "playing".
 */
public final class Plan {
  /**
   * A scenario that an earlier failure saved is run this many times. The exact timing of the
   * failing run cannot be reproduced, so a single run might pass by chance.
   */
  private static final int REPLAYS = 30;

  /**
   * How often each script that tests promises is run. Only a real script can show how many
   * microtasks a promise takes. It is run several times to catch a fault that shows only sometimes.
   */
  private static final int RUNS_OF_A_PROMISE_SCRIPT = 3;

  /**
   * How many times the long wait is run. A busy machine can make a wait end late, so the loop
   * passes if any one of these waits ends on time.
   */
  private static final int LONG_WAITS = 3;

  private final Subject subject;
  private final Settings settings;
  private final Selection selection;
  private final Effort effort;
  private final Variations variations;
  private final List<Case> fixtures;
  private final Probes probes;

  /** Plans a check of the selected fixtures and stress tests. */
  public Plan(Subject subject, Settings settings, Selection selection) {
    this.subject = subject;
    this.settings = settings;
    this.selection = selection;
    this.effort = Effort.of(settings, subject);
    this.variations = new Variations(subject, parallelism());
    this.fixtures =
        Stream.concat(
                selection.bundled().stream().flatMap(stored -> Case.of(stored, false, subject)),
                selection.own().stream().flatMap(stored -> Case.of(stored, true, subject)))
            .toList();
    this.probes = Probes.of(subject, selection.axes(), effort, settings.getSeed());
  }

  /** The loop, engine or runtime that is being checked. */
  public Subject subject() {
    return subject;
  }

  /** The user's settings. */
  public Settings settings() {
    return settings;
  }

  /** The fixtures and stress tests that the settings ask for. */
  public Selection selection() {
    return selection;
  }

  /** The sizes and delays for the stress tests. */
  public Effort effort() {
    return effort;
  }

  /** How many loops run in parallel at the start. The number is reduced if resources run short. */
  public int parallelism() {
    return settings.getParallelism().orElse(subject.parallelism());
  }

  /** The cases of all selected fixtures, including those that the subject cannot run. */
  public List<Case> fixtures() {
    return fixtures;
  }

  /** Whether the subject has every capability that a test case needs. */
  public boolean canPlay(Case one) {
    return one.missingFrom(subject).isEmpty();
  }

  /**
   * The test cases from the kit's fixtures for a rule, without those that the subject cannot run.
   */
  public List<Case> playableFor(Rule rule) {
    return fixtures.stream()
        .filter(one -> one.isBundled() && one.isFor(rule) && canPlay(one))
        .toList();
  }

  /** Returns the programs for a wave, given the results of the earlier waves. */
  public Batch batch(Wave wave, Hindsight hindsight) {
    List<List<Probe>> series =
        switch (wave) {
          case RANDOM -> probes.beside();
          case RACES -> List.of(probes.alone());
          default -> List.of();
        };
    return new Batch(
        wave,
        () -> cases(wave, hindsight).filter(this::canPlay),
        series,
        wave == Wave.DIRECTED ? scripts(hindsight) : List.of(),
        hindsight.broken());
  }

  private Stream<Case> cases(Wave wave, Hindsight hindsight) {
    return switch (wave) {
      case FIXTURES ->
          settings.getReplay().isPresent()
              ? fixtures.stream().flatMap(one -> variations.replays(one, REPLAYS))
              : fixtures.stream();
      case DIRECTED ->
          selection.axes().isEmpty()
              ? Stream.empty()
              : variations.directed(settings.getScenarios());
      case RANDOM ->
          Stream.concat(
              longWaits(),
              selection.whole() ? variations.random(settings, effort, hindsight) : Stream.empty());
      case RACES -> Stream.empty();
      case PAIR -> selection.axes().contains(Axis.THREADS) ? variations.pair() : Stream.empty();
      case WAITS -> measuresWaits() ? variations.waits() : Stream.empty();
    };
  }

  private boolean measuresWaits() {
    return selection.axes().contains(Axis.TIME) && effort.waitMs() > 0 && subject.onRealClock();
  }

  /**
   * Returns the test cases that wait for one long timer. They take seconds, so they run in parallel
   * with the random scenarios.
   */
  private Stream<Case> longWaits() {
    Case wait =
        Case.of(
            IdleWaits.plain(effort.waitMs() * 4 / 5 + 1),
            Variation.Simple.NONE,
            Origin.Generated.WAIT);
    return Collections.nCopies(measuresWaits() ? LONG_WAITS : 0, wait).stream();
  }

  /**
   * Returns the fixtures whose JavaScript files are to be run unmodified. A fixture is left out if
   * it has already failed as a scenario, because the recorded events of that run explain more than
   * the script's output would.
   */
  private List<FixtureScript> scripts(Hindsight hindsight) {
    return hindsight.soundFixtures().stream()
        .filter(script -> subject.scripts().isPresent() && isWorthRunning(script))
        .flatMap(
            script ->
                Collections.nCopies(
                    Case.isAboutPromises(script.fixture()) ? RUNS_OF_A_PROMISE_SCRIPT : 1, script)
                    .stream())
        .toList();
  }

  /**
   * Whether to run this script. If the user asks for fewer random scenarios than the default, fewer
   * scripts are run too. A script may be dropped only if it tests nothing new: its fixture has
   * already been run as a scenario, and that run covers the same behaviour.
   */
  private boolean isWorthRunning(FixtureScript script) {
    StoredFixture fixture = script.fixture();
    return !fixture.script().isEmpty()
        && (script.isOwn()
            || !selection.whole()
            || fixture.rule().isEmpty()
            || Case.isAboutPromises(fixture)
            || Math.floorMod(fixture.id().hashCode(), Settings.DEFAULT_SCENARIOS)
                < settings.getScenarios());
  }
}
