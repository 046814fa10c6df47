package dev.loopspec.internal.conformance.verdict;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.fixtures.StoredFixture;
import dev.loopspec.internal.harness.Scripts;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Event;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs fixtures as scripts, on a subject that speaks JavaScript. A fixture whose scenario goes
 * wrong is left out: the trace says more than the output could.
 */
final class ScriptRuns {
  /** A wrong output must come this often, each time beside a sound run of its scenario. */
  private static final int TIMES = 3;

  private static final int MOST_NOTES = 5;

  private final Map<String, ScriptRun> bundled;
  private final Map<String, ScriptRun> own;

  ScriptRuns(Subject subject, List<CaseRun> bundledRuns, List<CaseRun> ownRuns, CasePlayer player) {
    this.bundled =
        subject.scripts().map(scripts -> run(scripts, bundledRuns, player)).orElseGet(HashMap::new);
    bundled.replaceAll((id, run) -> run.withModulesExcused());
    this.own = subject.scripts().map(scripts -> run(scripts, ownRuns, player)).orElse(Map.of());
  }

  private static Map<String, ScriptRun> run(
      Scripts scripts, List<CaseRun> runs, CasePlayer player) {
    List<CaseRun> sound =
        runs.stream()
            .collect(
                Collectors.groupingBy(
                    run -> fixtureOf(run).id(), LinkedHashMap::new, Collectors.toList()))
            .values()
            .stream()
            .filter(same -> same.stream().allMatch(CaseRun::conforms))
            .map(same -> same.get(0))
            .filter(run -> !fixtureOf(run).script().isEmpty())
            .toList();
    List<String> lacks =
        sound.isEmpty()
            ? List.of()
            : scripts.lacks(sound.stream().map(run -> fixtureOf(run).script()).toList());
    List<Future<ScriptRun>> results = new ArrayList<>();
    for (int index = 0; index < sound.size(); index++) {
      CaseRun run = sound.get(index);
      String lack = fixtureOf(run).isModule() ? "a module loader" : lacks.get(index);
      results.add(
          player.inBackground(
              () ->
                  lack.isEmpty()
                      ? run(scripts, run, player)
                      : ScriptRun.of(
                          fixtureOf(run), ScriptRun.Outcome.NOT_RUN, "its script needs " + lack)));
    }
    Map<String, ScriptRun> byId = new LinkedHashMap<>();
    results.stream()
        .map(CasePlayer::await)
        .forEach(result -> byId.put(result.fixture().id(), result));
    return byId;
  }

  private static ScriptRun run(Scripts scripts, CaseRun sound, CasePlayer player) {
    List<Event> events = sound.trace().events();
    Duration expected = Duration.ofNanos(events.get(events.size() - 1).to() - events.get(0).from());
    for (int times = 1; ; times++) {
      ScriptRun result =
          ScriptRun.judge(
              sound,
              scripts.run(fixtureOf(sound).script(), expected, sound.trace().order().size()));
      if (result.outcome() != ScriptRun.Outcome.WRONG_ORDER || times == TIMES) {
        return result;
      }
      if (player.play(sound.source()).filter(CaseRun::conforms).isEmpty()) {
        return ScriptRun.of(
            result.fixture(), ScriptRun.Outcome.NOT_RUN, "its scenario goes wrong at times");
      }
    }
  }

  private static StoredFixture fixtureOf(CaseRun run) {
    return requireNonNull(run.source().fixture());
  }

  /** The wrong outputs, those of a rule's own fixtures and of short scripts first. */
  List<Failure> failures() {
    return Stream.concat(bundled.values().stream(), own.values().stream())
        .filter(run -> run.failure().isPresent())
        .sorted(
            Comparator.comparing(
                    (ScriptRun run) ->
                        !run.fixture().rule().equals(run.failure().map(Failure::rule)))
                .thenComparingInt(run -> run.fixture().script().length()))
        .flatMap(run -> run.failure().stream())
        .toList();
  }

  /** The result for one of the user's fixtures, unless its script has nothing to add. */
  Optional<Verdict.FixtureResult> resultOf(StoredFixture fixture, Predicate<Rule> fails) {
    return Optional.ofNullable(own.get(fixture.id()))
        .filter(run -> run.outcome() != ScriptRun.Outcome.PASSED)
        .map(
            run -> {
              Optional<Failure> failure = run.failure().filter(one -> fails.test(one.rule()));
              return new Verdict.FixtureResult(
                  fixture.id(), failure.isPresent() ? "" : run.remark(), failure);
            });
  }

  /**
   * A user's script may sum an order up in a line, so other text fails, unless it may be a path.
   */
  List<String> faults() {
    return own.values().stream()
        .filter(run -> run.outcome() == ScriptRun.Outcome.OTHER_TEXT)
        .filter(run -> !run.fixture().script().matches("(?s).*__(file|dir)name.*"))
        .map(run -> run.fixture().id() + ": " + run.remark())
        .toList();
  }

  List<String> notes() {
    long ran =
        bundled.values().stream().filter(run -> run.outcome() != ScriptRun.Outcome.NOT_RUN).count();
    return Stream.concat(
            Stream.of(ran + " of the kit's fixtures also ran as scripts")
                .limit(bundled.isEmpty() ? 0 : 1),
            bundled.values().stream()
                .filter(
                    run ->
                        run.outcome() == ScriptRun.Outcome.OTHER_TEXT
                            || run.outcome() == ScriptRun.Outcome.UNDECIDED)
                .limit(MOST_NOTES)
                .map(run -> run.fixture().id() + ": " + run.remark()))
        .toList();
  }
}
