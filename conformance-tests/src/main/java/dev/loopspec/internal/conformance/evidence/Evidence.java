package dev.loopspec.internal.conformance.evidence;

import dev.loopspec.internal.conformance.plan.Case;
import dev.loopspec.internal.conformance.plan.axes.Reach;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What some waves of a check have shown.
 *
 * @param runs every run of a fixture or a wait, and any other run that shows a new fault
 * @param scripts the runs of scripts
 * @param readings the measurements
 * @param reach how far the large programs got
 * @param notes what went wrong and turned out to be no fault of the loop
 * @param sharedState how it was found that the loops share state, if they do
 */
public record Evidence(
    List<Run> runs,
    List<ScriptRun> scripts,
    List<Reading> readings,
    Reach reach,
    List<String> notes,
    Optional<String> sharedState) {
  /** Nothing yet. */
  public static final Evidence NONE = of(List.of());

  /** Evidence that consists only of these runs. */
  public static Evidence of(List<Run> runs) {
    return new Evidence(runs, List.of(), List.of(), new Reach(), List.of(), Optional.empty());
  }

  /** The runs of large programs that were kept, and how far all of them got. */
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
   * A copy without the record of how far the check went. It is for a batch that will be played
   * again, and must not be counted twice.
   */
  public Evidence withoutReach() {
    return new Evidence(runs, scripts, readings, new Reach(), notes, sharedState);
  }

  /** The runs whose case passes a test. */
  public List<Run> runsOf(Predicate<Case> test) {
    return runs.stream().filter(run -> test.test(run.source())).toList();
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
