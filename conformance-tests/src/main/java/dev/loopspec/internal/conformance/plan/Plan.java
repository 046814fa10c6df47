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

/** Decides what each wave of a check plays. */
public final class Plan {
  /**
   * Timing cannot be replayed, so a saved scenario is played this many times to give it a chance of
   * failing again.
   */
  private static final int REPLAYS = 30;

  /**
   * Only a script can show how many steps a promise takes. These scripts are run several times, to
   * catch a fault that shows only sometimes.
   */
  private static final int RUNS_OF_A_PROMISE_SCRIPT = 3;

  /**
   * A busy machine can make a wait late. A loop passes if any one of this many waits ends on time.
   */
  private static final int LONG_WAITS = 3;

  private final Subject subject;
  private final Settings settings;
  private final Selection selection;
  private final Effort effort;
  private final Variations variations;
  private final List<Case> fixtures;
  private final Probes probes;

  /** Plans a check of the selected fixtures and axes. */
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

  /** What is being checked. */
  public Subject subject() {
    return subject;
  }

  /** The user's settings. */
  public Settings settings() {
    return settings;
  }

  /** The fixtures and axes that the settings ask for. */
  public Selection selection() {
    return selection;
  }

  /** How far to go along the axes. */
  public Effort effort() {
    return effort;
  }

  /** How many loops run side by side at first. */
  public int parallelism() {
    return settings.getParallelism().orElse(subject.parallelism());
  }

  /** The cases of all selected fixtures, including those that the subject cannot play. */
  public List<Case> fixtures() {
    return fixtures;
  }

  /** Whether the subject has all that a case needs. */
  public boolean canPlay(Case one) {
    return one.missingFrom(subject).isEmpty();
  }

  /** The playable cases of the kit's fixtures for a rule. */
  public List<Case> playableFor(Rule rule) {
    return fixtures.stream()
        .filter(one -> one.isBundled() && one.isFor(rule) && canPlay(one))
        .toList();
  }

  /** What a wave plays, given what the earlier ones showed. */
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

  /** These take seconds, so they are played beside the random scenarios. */
  private Stream<Case> longWaits() {
    Case wait =
        Case.of(
            IdleWaits.plain(effort.waitMs() * 4 / 5 + 1),
            Variation.Simple.NONE,
            Origin.Generated.WAIT);
    return Collections.nCopies(measuresWaits() ? LONG_WAITS : 0, wait).stream();
  }

  /**
   * The fixtures whose scripts are to be run. A fixture is left out if its scenario has already
   * failed, because the trace explains more than the script's output would.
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
   * If the user asks for fewer scenarios than the default, fewer scripts are run too. Those that
   * test nothing beyond their scenario are dropped first.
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
