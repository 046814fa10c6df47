package dev.loopspec.internal.conformance.evidence;

import dev.loopspec.internal.conformance.plan.Case;
import dev.loopspec.internal.conformance.plan.axes.Reach;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The results of a part of a check, from which the verdict is later worked out.
 *
 * @param runs every run of a fixture or of a scenario whose wait is measured, and any other run
 *     that shows a new fault
 * @param scripts the runs of the fixtures' JavaScript files
 * @param readings the measurements of lateness and CPU time
 * @param reach the largest sizes and delays at which the stress programs passed
 * @param notes messages about problems that turned out not to be the loop's fault
 * @param sharedState if instances of the loop share state, a message that says how that was found
 */
public record Evidence(
    List<Run> runs,
    List<ScriptRun> scripts,
    List<Reading> readings,
    Reach reach,
    List<String> notes,
    Optional<String> sharedState) {
  /** Empty evidence. */
  public static final Evidence NONE = of(List.of());

  /** Evidence that consists only of these runs. */
  public static Evidence of(List<Run> runs) {
    return new Evidence(runs, List.of(), List.of(), new Reach(), List.of(), Optional.empty());
  }

  /**
   * Evidence from large stress programs: the runs that were kept, and the largest sizes and delays
   * that passed.
   */
  public static Evidence of(List<Run> runs, Reach reach) {
    return new Evidence(runs, List.of(), List.of(), reach, List.of(), Optional.empty());
  }

  /** Evidence that consists only of one run of a script. */
  public static Evidence of(ScriptRun run) {
    return new Evidence(
        List.of(), List.of(run), List.of(), new Reach(), List.of(), Optional.empty());
  }

  /** Evidence that consists only of measurements. */
  public static Evidence ofReadings(List<Reading> readings) {
    return new Evidence(List.of(), List.of(), readings, new Reach(), List.of(), Optional.empty());
  }

  /** Evidence that the loops share state. */
  public static Evidence ofSharedState(String howFound) {
    return new Evidence(
        List.of(), List.of(), List.of(), new Reach(), List.of(), Optional.of(howFound));
  }

  /** Evidence that consists only of a note. */
  public static Evidence note(String note) {
    return new Evidence(
        List.of(), List.of(), List.of(), new Reach(), List.of(note), Optional.empty());
  }

  /** This evidence combined with more. */
  public Evidence plus(Evidence more) {
    return new Evidence(
        both(runs, more.runs),
        both(scripts, more.scripts),
        both(readings, more.readings),
        reach.plus(more.reach),
        both(notes, more.notes),
        sharedState.or(more::sharedState));
  }

  /** A copy with its runs replaced. */
  public Evidence withRuns(List<Run> others) {
    return new Evidence(others, scripts, readings, reach, notes, sharedState);
  }

  /**
   * Returns a copy whose {@code reach} is empty. Use it for a batch of programs that will be run
   * again, so that the batch does not count twice in the totals.
   */
  public Evidence withoutReach() {
    return new Evidence(runs, scripts, readings, new Reach(), notes, sharedState);
  }

  /** Returns the runs whose test case matches the predicate. */
  public List<Run> runsOf(Predicate<Case> test) {
    return runs.stream().filter(run -> test.test(run.source())).toList();
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
