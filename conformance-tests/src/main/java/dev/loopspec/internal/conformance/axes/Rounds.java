package dev.loopspec.internal.conformance.axes;

import dev.loopspec.internal.conformance.random.Shrinking;
import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.internal.spec.edits.Edits;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A small scenario, repeated. The steps of its main script are one round, and one of its callbacks
 * has the step {@link #NEXT}, which starts further rounds. So one queue can fill, wrap, grow and
 * empty again while it is in use.
 *
 * @param unit one round
 * @param size how many rounds there are
 * @param growth how they start each other
 * @param spreadMs each round adds a scattered number below this to the delays of its timers
 * @param rivals work that the first and the last round queue, which must wait its turn
 * @param refreshesOne whether each round refreshes one timer that they all share
 */
record Rounds(
    Scenario unit, int size, Growth growth, int spreadMs, List<Kind> rivals, boolean refreshesOne)
    implements Program {
  static final Step NEXT = new Step(Step.Op.WRITE, 0, "next");
  static final int SHARED_DELAY_MS = 20;

  /** Long enough for a rival timeout to be surely due. */
  static final int RIVAL_BLOCK_MS = 4;

  /**
   * A prime, and a square, so that neighbours get delays with no pattern that a heap could like.
   */
  static final int SCATTER = 1009;

  /** The shared timer runs whenever the refreshing pauses. */
  private static final List<List<Step>> SHARED_RUNS = Collections.nCopies(1000, List.of());

  static Rounds of(Scenario unit, Growth growth) {
    return new Rounds(unit, 1, growth, 1, List.of(), false);
  }

  @Override
  public Rounds resized(int count) {
    return new Rounds(unit, count, growth, spreadMs, rivals, refreshesOne);
  }

  /** As many rounds as make about so many callbacks. */
  Rounds ofCallbacks(int callbacks) {
    return resized(Math.max(1, callbacks / width()));
  }

  Rounds spread(int ms) {
    return new Rounds(unit, size, growth, ms, rivals, refreshesOne);
  }

  Rounds against(List<Kind> kinds) {
    return new Rounds(unit, size, growth, spreadMs, kinds, refreshesOne);
  }

  Rounds refreshingOne(boolean refreshes) {
    return new Rounds(unit, size, growth, spreadMs, rivals, refreshes);
  }

  private int width() {
    return unit.size() - 1;
  }

  /** Callbacks are numbered round by round; then come the rivals, and last the shared timer. */
  private int idOf(int round, int inUnit) {
    return round * width() + inUnit;
  }

  private int firstRival() {
    return idOf(size, 1);
  }

  private int sharedTimer() {
    return firstRival() + rivals.size() * Math.min(size, 2);
  }

  @Override
  public Scenario scenario() {
    List<Step> main = new ArrayList<>();
    if (refreshesOne) {
      main.add(Step.of(Step.Op.SCHEDULE, sharedTimer()));
    }
    for (int round = 0; round < Math.min(size, growth.first()); round++) {
      addSteps(unit.callback(0).steps(0), round, main);
    }
    List<Callback> callbacks = new ArrayList<>(sharedTimer() + 1);
    callbacks.add(new Callback(Kind.MAIN, 0, List.of(main)));

    for (int round = 0; round < size; round++) {
      for (int id = 1; id < unit.size(); id++) {
        Callback callback = inRound(unit.callback(id), round);
        // Callbacks that do nothing are often the same as a round before, and then need no room.
        Callback before = callbacks.get(Math.max(0, callbacks.size() - width()));
        callbacks.add(
            callback.steps(0).isEmpty()
                    && before.steps(0).isEmpty()
                    && callback.runs().size() == 1
                    && callback.delayMs() == before.delayMs()
                    && round > 0
                ? before
                : callback);
      }
    }
    for (int end = 0; end < Math.min(size, 2); end++) {
      rivals.forEach(kind -> callbacks.add(rival(kind)));
    }
    if (refreshesOne) {
      callbacks.add(new Callback(Kind.TIMEOUT, SHARED_DELAY_MS, SHARED_RUNS));
    }
    return unit.with(callbacks);
  }

  private Callback inRound(Callback ofUnit, int round) {
    List<List<Step>> runs = new ArrayList<>(ofUnit.runs().size());
    for (List<Step> run : ofUnit.runs()) {
      runs.add(addSteps(run, round, new ArrayList<>(run.size())));
    }
    long scattered = (long) round * round % SCATTER % spreadMs;
    return new Callback(
        ofUnit.kind(), ofUnit.kind().isTimer() ? ofUnit.delayMs() + scattered : 0, runs);
  }

  static Callback rival(Kind kind) {
    return new Callback(kind, kind.isTimer() ? 1 : 0, List.of(List.of()));
  }

  private List<Step> addSteps(List<Step> ofUnit, int round, List<Step> steps) {
    for (Step step : ofUnit) {
      if (step.op() == NEXT.op()) {
        addNext(round, steps);
      } else {
        steps.add(step.op().hasTarget() ? Step.of(step.op(), idOf(round, step.value())) : step);
      }
    }
    return steps;
  }

  private void addNext(int round, List<Step> steps) {
    if (round == 0 || round == size - 1) {
      for (int index = 0; index < rivals.size(); index++) {
        steps.add(
            Step.of(Step.Op.SCHEDULE, firstRival() + (round == 0 ? 0 : rivals.size()) + index));
      }
      if (rivals.contains(Kind.TIMEOUT)) {
        steps.add(Step.of(Step.Op.BLOCK, RIVAL_BLOCK_MS));
      }
    }
    if (refreshesOne) {
      steps.add(Step.of(Step.Op.REFRESH, sharedTimer()));
    }
    long first = growth.firstStartedBy(round);
    for (long next = first; next < Math.min(size, first + growth.adds()); next++) {
      addSteps(unit.callback(0).steps(0), (int) next, steps);
    }
  }

  @Override
  public String script() {
    return RoundsScript.print(this);
  }

  @Override
  public String label(int callback, int run) {
    if (callback < firstRival()) {
      return Edits.label((callback - 1) % width() + 1) + (callback - 1) / width();
    }
    return callback < sharedTimer()
        ? rivalLabel(rivals.get((callback - firstRival()) % rivals.size()))
        : "shared";
  }

  static String rivalLabel(Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public boolean counts(int callback) {
    return callback > 0 && callback < firstRival() && (callback - 1) % width() == 0;
  }

  @Override
  public Stream<Program> simpler(Trace failed, Violation violation) {
    List<Rounds> simpler = new ArrayList<>();
    List<Kind> involved =
        IntStream.of(violation.callback(), violation.other())
            .filter(id -> id >= firstRival() && id < sharedTimer())
            .mapToObj(failed.scenario()::kind)
            .toList();
    simpler.add(against(rivals.stream().filter(involved::contains).toList()));
    simpler.add(against(List.of()));
    rivals.forEach(kind -> simpler.add(against(List.of(kind))));
    simpler.add(refreshingOne(false));
    simpler.add(spread(1));
    Shrinking.simplerKeepingText(unit)
        .filter(Rounds::goesOn)
        .sorted(Comparator.comparingInt(Scenario::size))
        .forEach(
            smaller ->
                simpler.add(
                    new Rounds(smaller, sizeFor(smaller), growth, spreadMs, rivals, refreshesOne)));
    return simpler.stream()
        .filter(other -> !other.equals(this))
        .distinct()
        .map(Program.class::cast);
  }

  /** A smaller round may have to be repeated more often to do as much. */
  private int sizeFor(Scenario smaller) {
    return smaller.size() == unit.size() ? size : size * width() / (smaller.size() - 1) * 5 / 4;
  }

  /** Whether a callback still starts the next rounds, and a round throws nothing at its starter. */
  private static boolean goesOn(Scenario unit) {
    return unit.steps().filter(NEXT::equals).count() == 1
        && unit.callback(0).steps(0).stream()
            .noneMatch(
                step ->
                    step.equals(NEXT)
                        || (step.op() == Step.Op.SCHEDULE
                            && unit.kind(step.value()) == Kind.ERROR));
  }
}
