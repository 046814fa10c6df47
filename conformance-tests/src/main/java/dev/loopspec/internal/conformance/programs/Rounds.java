package dev.loopspec.internal.conformance.programs;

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
 * A large stress program that repeats a small scenario. Each repetition is a round, and does what
 * the small scenario's main script does. One callback of the round has the step {@link #NEXT},
 * which starts further rounds. That lets a queue fill, wrap around, grow and empty again while it
 * is in use.
 *
 * @param unit the small scenario that each round repeats
 * @param size how many rounds there are
 * @param growth how many rounds the main script starts, and how many more the rounds start
 * @param spreadMs each round adds a pseudo-random number of milliseconds, below this value, to the
 *     delays of its timers
 * @param rivals kinds of competing callback. The first and the last round queue one callback of
 *     each kind, to check that it still runs at the right point among all the rounds
 * @param bystanders callbacks that the main script schedules once, before the first round
 */
public record Rounds(
    Scenario unit, int size, Growth growth, int spreadMs, List<Kind> rivals, Bystanders bystanders)
    implements Program {
  public static final Step NEXT = new Step(Step.Op.WRITE, 0, "next");

  /**
   * After a round has set a competing timeout, it blocks for this long, so that the timeout is
   * certain to be due.
   */
  static final int RIVAL_BLOCK_MS = 4;

  /**
   * The modulus in the formula that scatters the delays. It gives consecutive rounds their delays
   * in an irregular order, so that no particular implementation of a timer heap gets an easy case.
   */
  static final int SCATTER = 1009;

  /**
   * How many runs the scenario lists for a bystander timer that every round refreshes. Despite the
   * refreshes, such a timer legally fires whenever the gap between two rounds is longer than its
   * delay. A scenario has to list every run that may happen.
   */
  private static final int MOST_REFRESHED_RUNS = 1000;

  public static Rounds of(Scenario unit, Growth growth) {
    return new Rounds(unit, 1, growth, 1, List.of(), Bystanders.NONE);
  }

  /**
   * Returns a program in which each run of an interval, or of the 'beforeExit' handler, starts one
   * round. Each round is a single callback. If that callback is a timeout, its delay is 1 ms longer
   * than the interval's. The interval's next run must then come before the timeout, however fast
   * the machine is.
   */
  public static Rounds startedBy(Kind repeating, int delayMs, Kind inEachRound) {
    Draft unit = new Draft();
    unit.add(0, inEachRound, delayMs + 1);
    return of(unit.scenario(), Growth.CHAIN)
        .beside(new Bystanders(Bystanders.Role.STARTS_ROUNDS, repeating, List.of(delayMs)));
  }

  @Override
  public Rounds resized(int count) {
    return new Rounds(unit, count, growth, spreadMs, rivals, bystanders);
  }

  /** Resizes the program to have about the given number of callbacks. */
  public Rounds ofCallbacks(int callbacks) {
    return resized(Math.max(1, callbacks / width()));
  }

  public Rounds spread(int ms) {
    return new Rounds(unit, size, growth, ms, rivals, bystanders);
  }

  public Rounds against(List<Kind> kinds) {
    return new Rounds(unit, size, growth, spreadMs, kinds, bystanders);
  }

  public Rounds beside(Bystanders others) {
    return new Rounds(unit, size, growth, spreadMs, rivals, others);
  }

  private int width() {
    return unit.size() - 1;
  }

  /**
   * Returns the id in the whole program of the round's callback {@code inUnit}. After the main
   * script, ids go first to the bystanders, then to the callbacks of each round, and last to the
   * rivals.
   */
  private int idOf(int round, int inUnit) {
    return bystanders.delays().size() + round * width() + inUnit;
  }

  private int firstRival() {
    return idOf(size, 1);
  }

  @Override
  public Scenario scenario() {
    List<Step> main = new ArrayList<>();
    addForEachBystander(Step.Op.SCHEDULE, main);
    for (int round = 0; round < startedByMain(); round++) {
      addSteps(unit.callback(0).steps(0), round, main);
    }
    List<Callback> callbacks = new ArrayList<>(firstRival() + 2 * rivals.size());
    callbacks.add(new Callback(Kind.MAIN, 0, List.of(main)));
    for (int delay : bystanders.delays()) {
      callbacks.add(new Callback(bystanders.kind(), delay, runsOfABystander()));
    }

    for (int round = 0; round < size; round++) {
      for (int id = 1; id < unit.size(); id++) {
        Callback callback = inRound(unit.callback(id), round);
        // To save memory, reuse the previous round's Callback object if it is equal. That is common
        // for callbacks that do nothing.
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
    return unit.with(callbacks);
  }

  int startedByMain() {
    return bystanders.role() == Bystanders.Role.STARTS_ROUNDS ? 0 : Math.min(size, growth.first());
  }

  private void addForEachBystander(Step.Op op, List<Step> steps) {
    for (int index = 0; index < bystanders.delays().size(); index++) {
      steps.add(Step.of(op, 1 + index));
    }
  }

  private List<List<Step>> runsOfABystander() {
    if (bystanders.role() != Bystanders.Role.STARTS_ROUNDS) {
      return Collections.nCopies(
          bystanders.role() == Bystanders.Role.REFRESHED ? MOST_REFRESHED_RUNS : 1, List.of());
    }
    List<List<Step>> runs = new ArrayList<>();
    for (int round = 0; round < size; round++) {
      List<Step> steps = new ArrayList<>();
      if (round == size - 1 && bystanders.kind() == Kind.INTERVAL) {
        addForEachBystander(Step.Op.CANCEL, steps);
      }
      runs.add(addSteps(unit.callback(0).steps(0), round, steps));
    }
    if (bystanders.kind() == Kind.BEFORE_EXIT) {
      runs.add(List.of());
    }
    return runs;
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
    if (bystanders.role() == Bystanders.Role.REFRESHED) {
      addForEachBystander(Step.Op.REFRESH, steps);
    } else if (bystanders.role() == Bystanders.Role.CANCELLED && round == size - 1) {
      addForEachBystander(Step.Op.CANCEL, steps);
    }
    long first = growth.firstStartedBy(round);
    for (long next = first; next < Math.min(size, first + growth.adds()); next++) {
      addSteps(unit.callback(0).steps(0), (int) next, steps);
    }
  }

  @Override
  public String script() {
    return ScriptPrinter.print(this);
  }

  @Override
  public Scenario printing() {
    Scenario silent = scenario();
    List<Callback> callbacks = new ArrayList<>(List.of(silent.callback(0)));
    for (int id = 1; id < silent.size(); id++) {
      Callback callback = silent.callback(id);
      List<List<Step>> runs = new ArrayList<>();
      for (List<Step> run : callback.runs()) {
        runs.add(Stream.concat(Stream.of(Step.log(label(id, runs.size()))), run.stream()).toList());
      }
      callbacks.add(new Callback(callback.kind(), callback.delayMs(), runs));
    }
    return silent.with(callbacks);
  }

  private String label(int callback, int run) {
    int inRounds = callback - idOf(0, 1);
    if (inRounds < 0) {
      return bystanders.role() == Bystanders.Role.STARTS_ROUNDS
          ? "run" + run
          : bystanders.delays().get(callback - 1) + "ms";
    }
    return callback < firstRival()
        ? Edits.label(inRounds % width() + 1) + inRounds / width()
        : rivalLabel(rivals.get((callback - firstRival()) % rivals.size()));
  }

  static String rivalLabel(Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public boolean counts(int callback) {
    return callback >= idOf(0, 1)
        && callback < firstRival()
        && (callback - idOf(0, 1)) % width() == 0;
  }

  @Override
  public Stream<Program> simpler(Trace failed, Violation violation) {
    List<Rounds> simpler = new ArrayList<>();
    bystanders.fewer(failed, violation).map(this::beside).forEach(simpler::add);
    List<Kind> involved =
        IntStream.of(violation.callback(), violation.other())
            .filter(id -> id >= firstRival())
            .mapToObj(failed.scenario()::kind)
            .toList();
    simpler.add(against(rivals.stream().filter(involved::contains).toList()));
    simpler.add(against(List.of()));
    rivals.forEach(kind -> simpler.add(against(List.of(kind))));
    simpler.add(spread(1));
    Shrinking.simplerKeepingText(unit)
        .filter(Rounds::goesOn)
        .sorted(Comparator.comparingInt(Scenario::size))
        .forEach(
            smaller ->
                simpler.add(
                    new Rounds(smaller, sizeFor(smaller), growth, spreadMs, rivals, bystanders)));
    return simpler.stream()
        .filter(other -> !other.equals(this))
        .distinct()
        .map(Program.class::cast);
  }

  /**
   * Returns how many rounds to run when the round is replaced by {@code smaller}. If the new round
   * has fewer callbacks, more rounds are needed to reach the same total number of callbacks.
   */
  private int sizeFor(Scenario smaller) {
    return smaller.size() == unit.size() ? size : size * width() / (smaller.size() - 1) * 5 / 4;
  }

  /**
   * Whether a simplified round is still valid. Exactly one callback that the round schedules must
   * have the step {@link #NEXT}. And the main script of {@code unit} must not throw. Its steps are
   * copied into the callback that starts the round, so an error would cut that callback short.
   */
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
