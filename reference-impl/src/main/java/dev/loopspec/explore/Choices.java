package dev.loopspec.explore;

import dev.loopspec.internal.reference.world.Branch;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the choices in one run of a program, such as which task runs next. It first repeats the
 * choices that a given {@link Branch} lists. For all later choices it asks a {@link Strategy}.
 *
 * <p>A "step" is a task or an I/O callback that could run next. A "chain" is a sequence of steps in
 * which each step has submitted the next.
 */
final class Choices {
  /** The reasons, if any, why some alternatives to this run will not be tried. */
  final Set<Omission> omissions = EnumSet.noneOf(Omission.class);

  private final Deque<Branch> dictated;
  private final Strategy strategy;
  private Branch taken = Branch.ROOT;
  private int count;
  private int history;
  private int places;
  private int fingerprint;
  private int lateReadings;
  private long stepsNumbered;
  private Step.@Nullable Chain chainToContinue;
  private boolean isInRoutineStep;
  private boolean wasImpossible;

  Choices(Branch branch, Strategy strategy) {
    this.dictated = branch.path();
    this.strategy = strategy;
  }

  /** Chooses which of the given steps happens next. */
  Step pick(List<Step> steps) {
    if (steps.size() == 1) {
      return steps.get(0);
    }
    history = 31 * history + steps.size();
    return steps.get(next(steps.size() - 1, () -> strategy.pick(steps, this)));
  }

  /** Chooses between the default and one alternative. Returns true for the alternative. */
  boolean departs(BooleanSupplier isPossible) {
    return next(1, () -> strategy.departs(isPossible, this) ? 1 : 0) == 1;
  }

  /** Chooses by how many milliseconds the clock is later than its earliest possible time. */
  int lateness(IntSupplier most) {
    int ms = next(Integer.MAX_VALUE, () -> strategy.lateness(most, this));
    lateReadings += ms > 0 ? 1 : 0;
    return ms;
  }

  private int next(int lastOption, IntSupplier freeChoice) {
    int option = 0;
    if (dictated.isEmpty()) {
      option = freeChoice.getAsInt();
    } else if (dictated.getFirst().choice() == count) {
      option = dictated.removeFirst().option();
    }
    if (option < 0 || option > lastOption) {
      impossible();
      option = 0;
    }
    if (option > 0) {
      taken = fork(option);
      fingerprint = 31 * history + places;
    }
    count++;
    return option;
  }

  /**
   * A branch that repeats this run so far, and then takes the given option at the current choice.
   */
  Branch fork(int option) {
    return taken.then(count, option, 0, history);
  }

  /**
   * The chain for work that is being submitted. The first work that a step submits continues that
   * step's chain, and any further work starts a new chain.
   */
  Step.Chain chainForNewWork() {
    Step.Chain chain = chainToContinue == null ? new Step.Chain() : chainToContinue;
    chainToContinue = null;
    return chain;
  }

  /** Makes the next work that is submitted belong to the given chain. */
  void continueWith(Step.Chain chain) {
    chainToContinue = chain;
  }

  /** A new step in a given chain. */
  Step stepIn(Step.Chain chain, boolean isRoutine, Runnable action) {
    return new Step(stepsNumbered++, chain, isRoutine, action);
  }

  /** Runs a step. The first work that the step submits will continue its chain. */
  void perform(Step step) {
    chainToContinue = step.chain();
    isInRoutineStep = step.isRoutine();
    step.action().run();
    chainToContinue = null;
    isInRoutineStep = false;
  }

  /**
   * Adds an event to the hashes that identify this run.
   *
   * @param place the event's source line, such as "Shop.java:12". It is empty unless the run
   *     records a timeline for a report.
   */
  void happened(String what, String place) {
    history = 31 * history + what.hashCode();
    // The line number is left out, so that the text with which a user replays this run stays valid
    // after an edit moves the lines.
    places = 31 * places + place.substring(0, place.lastIndexOf(':') + 1).hashCode();
  }

  /** Notes that the branch asked for an option that does not exist in this run. */
  void impossible() {
    wasImpossible = true;
  }

  /** Whether the run has made every choice that its branch asked for. */
  boolean hasFollowedItsBranch() {
    return dictated.isEmpty() && !wasImpossible;
  }

  /**
   * The choices at which this run took a non-default option. Each is marked with the value that
   * {@link #history} had at that point.
   */
  Branch taken() {
    return taken;
  }

  /** A hash of all the events in this run so far. */
  int history() {
    return history;
  }

  /**
   * A hash of what happened up to the last non-default choice, including the source files in which
   * it happened.
   */
  int fingerprint() {
    return fingerprint;
  }

  int lateReadings() {
    return lateReadings;
  }

  boolean isInRoutineStep() {
    return isInRoutineStep;
  }
}
