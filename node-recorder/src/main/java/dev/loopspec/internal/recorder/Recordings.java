package dev.loopspec.internal.recorder;

import dev.loopspec.internal.fixtures.Fixture;
import dev.loopspec.internal.harness.runtime.JsRuntime;
import dev.loopspec.oracle.Judgement;
import dev.loopspec.oracle.Oracle;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Adds the recordings of one Node runtime to a fixture, and keeps everything that the fixture
 * already holds.
 *
 * <p>A fixture has one or more variants. Each variant is a scenario (a program in the form of data)
 * with the outputs that Node printed for it. A script needs several variants if its callbacks do
 * different things in different runs.
 */
public final class Recordings {
  private static final int FREE_PLAYS = 3;
  private static final int MOST_VARIANTS = 24;
  private static final int LARGEST_TO_JUDGE = 500;

  private final Fixture fixture;
  private final JsRuntime runtime;
  private final List<Scenario> scenarios = new ArrayList<>();
  private final Map<Integer, Set<List<String>>> orders = new TreeMap<>();
  private final Set<String> incomplete = new LinkedHashSet<>();

  /** Starts from what a fixture holds. */
  public Recordings(Fixture fixture, JsRuntime runtime) {
    this.fixture = fixture;
    this.runtime = runtime;
    fixture.variants().forEach(variant -> scenarios.add(variant.scenario()));
    incomplete.addAll(fixture.incomplete());
  }

  /**
   * Adds a run's scenario and outputs to the first variant that the scenario can be merged with. If
   * there is no such variant, the run becomes a new variant.
   */
  public void add(Scenario scenario, List<List<String>> printed) {
    for (int index = 0; index <= scenarios.size() && index < MOST_VARIANTS; index++) {
      if (index == scenarios.size()) {
        scenarios.add(scenario);
      }
      Optional<Scenario> union = Union.of(scenarios.get(index), scenario);
      if (union.isPresent()) {
        scenarios.set(index, union.get());
        orders.computeIfAbsent(index, first -> new LinkedHashSet<>()).addAll(printed);
        return;
      }
    }
    incomplete.add("behaves in more than " + MOST_VARIANTS + " ways");
  }

  /**
   * Adds an output that the script printed without loopspec controlling its timing. The output goes
   * to the first variant that this runtime has run and that could print it, if there is one.
   */
  public void addIfPermitted(List<String> lines) {
    if (orders.values().stream().noneMatch(known -> known.contains(lines))) {
      orders.entrySet().stream()
          .filter(entry -> scenarios.get(entry.getKey()).size() <= LARGEST_TO_JUDGE)
          .filter(
              entry ->
                  Oracle.judge(scenarios.get(entry.getKey()), lines) instanceof Judgement.Permitted)
          .findFirst()
          .ifPresent(entry -> entry.getValue().add(lines));
    }
  }

  /** Runs each scenario of the fixture a few times on the runtime, and records what it prints. */
  public void playScenarios() {
    for (Fixture.Variant variant : fixture.variants()) {
      for (int play = 0; play < FREE_PLAYS; play++) {
        Trace trace = play(variant.scenario());
        if (trace.ending() == Trace.Ending.ENDED) {
          add(variant.scenario(), List.of(trace.order()));
        }
      }
    }
  }

  private Trace play(Scenario scenario) {
    Trace trace = runtime.play(scenario);
    GapInSpecException.unlessConforming(runtime, trace);
    return trace;
  }

  /**
   * Notes that the search for the script's outputs did not try every possible timing. The fixture
   * is marked as incomplete only if the runs on this runtime needed more than one variant. In that
   * case what the callbacks do depends on their order, so an untried order might need yet another
   * variant.
   */
  public void searchWasCut() {
    if (orders.size() > 1) {
      incomplete.add(
          "behaves differently depending on the order of its callbacks, and not every order was tried");
    }
  }

  /**
   * Returns the fixture with the new runs added, after checking them. The result is empty if, by
   * the spec's rules, some scenario cannot print an output that was recorded for it.
   *
   * @throws GapInSpecException if Node breaks a rule when it runs one of the scenarios
   */
  public Optional<Fixture> proved() {
    List<Fixture.Variant> variants = new ArrayList<>();
    for (int index = 0; index < scenarios.size(); index++) {
      Scenario scenario = scenarios.get(index);
      List<Fixture.Recording> recordings =
          new ArrayList<>(
              index < fixture.variants().size()
                  ? fixture.variants().get(index).recordings()
                  : List.of());
      Set<List<String>> printed = orders.get(index);
      if (printed != null) {
        play(scenario);
        if (scenario.size() <= LARGEST_TO_JUDGE
            && printed.stream()
                .anyMatch(lines -> Oracle.judge(scenario, lines) instanceof Judgement.Forbidden)) {
          return Optional.empty();
        }
        add(recordings, runtime.recording(List.copyOf(printed)));
      }
      variants.add(new Fixture.Variant(scenario, recordings));
    }
    return Optional.of(new Fixture(fixture.scriptDigest(), variants, List.copyOf(incomplete)));
  }

  private static void add(List<Fixture.Recording> recordings, Fixture.Recording recording) {
    if (recordings.stream().noneMatch(recording::isFromSameRuntime)) {
      recordings.add(recording);
    }
    recordings.replaceAll(
        old ->
            !old.isFromSameRuntime(recording)
                ? old
                : new Fixture.Recording(
                    old.node(),
                    old.libuv(),
                    old.system(),
                    Stream.concat(old.orders().stream(), recording.orders().stream())
                        .distinct()
                        .toList()));
  }
}
