package dev.loopspec.internal.conformance.play;

import dev.loopspec.internal.conformance.evidence.Evidence;
import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.conformance.evidence.ScriptRun;
import dev.loopspec.internal.conformance.plan.Batch;
import dev.loopspec.internal.conformance.plan.FixtureScript;
import dev.loopspec.internal.conformance.plan.Origin;
import dev.loopspec.internal.conformance.plan.Plan;
import dev.loopspec.rules.Rule;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs ("plays") each program of a batch once on the loop under test, many of them in parallel. */
public final class Play {
  private static final int MOST_SMALL_KEPT = 500;
  private static final int MOST_LARGE_KEPT_A_SERIES = 6;

  private final Plan plan;
  private final Runner runner;

  /** Creates the stage that runs the programs of one check. */
  public Play(Plan plan, Runner runner) {
    this.plan = plan;
    this.runner = runner;
  }

  /** Runs a batch. The series of large stress programs take longest, so they are started first. */
  public Played batch(Batch batch) {
    Set<Rule> known = plan.settings().getKnownBroken();
    Sieve sieve = new Sieve(batch.broken(), known, MOST_SMALL_KEPT);
    Stream<Supplier<Optional<Played>>> series =
        batch.series().stream()
            .map(
                probes ->
                    () ->
                        Optional.of(
                            new Series(
                                    probes,
                                    runner,
                                    new Sieve(batch.broken(), known, MOST_LARGE_KEPT_A_SERIES))
                                .play(plan.effort())));
    Stream<Supplier<Optional<Played>>> cases =
        batch
            .cases()
            .get()
            .map(
                one ->
                    () ->
                        runner
                            .play(one)
                            .filter(run -> isKept(run, sieve))
                            .map(run -> Played.of(Evidence.of(List.of(run)))));
    return Played.sum(
        runner
            .lanes()
            .map(
                Stream.concat(Stream.concat(series, cases), scripts(batch.scripts())),
                Supplier::get));
  }

  /**
   * Whether to keep a run as evidence. Runs of fixtures are always kept, because passing runs show
   * that rules hold. Runs that end with a wait are always kept too, because that wait is measured
   * later. Any other run is kept only if it shows a new fault.
   */
  private static boolean isKept(Run run, Sieve sieve) {
    return run.source().fixture().isPresent()
        || run.source().origin() == Origin.Generated.WAIT
        || (sieve.isNews(run) && sieve.admits(run));
  }

  private Stream<Supplier<Optional<Played>>> scripts(List<FixtureScript> scripts) {
    List<String> lacks =
        scripts.isEmpty()
            ? List.of()
            : plan.subject()
                .scripts()
                .orElseThrow()
                .lacks(scripts.stream().map(script -> script.fixture().script()).toList());
    return IntStream.range(0, scripts.size())
        .mapToObj(
            index ->
                () ->
                    run(scripts.get(index), lacks.get(index))
                        .map(run -> Played.of(Evidence.of(run))));
  }

  private Optional<ScriptRun> run(FixtureScript script, String lack) {
    String missing = script.fixture().isModule() ? "a module loader" : lack;
    return missing.isEmpty() ? runner.run(script) : Optional.of(ScriptRun.notRun(script, missing));
  }
}
