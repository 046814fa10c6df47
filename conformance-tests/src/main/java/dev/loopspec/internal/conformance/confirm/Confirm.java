package dev.loopspec.internal.conformance.confirm;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.conformance.evidence.Evidence;
import dev.loopspec.internal.conformance.evidence.Failure;
import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.conformance.plan.Batch;
import dev.loopspec.internal.conformance.plan.Case;
import dev.loopspec.internal.conformance.plan.Plan;
import dev.loopspec.internal.conformance.plan.axes.Probe;
import dev.loopspec.internal.conformance.play.Play;
import dev.loopspec.internal.conformance.play.Played;
import dev.loopspec.internal.conformance.play.Runner;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.rules.Rule;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs a test case again when one run is not enough to decide whether the loop is at fault.
 *
 * <p>A run whose events break a rule is proof, and is kept whatever later runs show. A failure is
 * withdrawn only if it may have been caused by a slow machine, or by reusing a process for several
 * scenarios. The verdict then has a note about the withdrawn failure.
 */
public final class Confirm {
  private static final int PLAIN_TWINS = 3;
  private static final int MORE_CHANCES_OF_A_RACE = 3;

  private final Plan plan;
  private final Play play;
  private final Runner runner;
  private final Stalls stalls;

  /** Creates the confirming stage for one check. */
  public Confirm(Plan plan, Play play, Runner runner) {
    this.plan = plan;
    this.play = play;
    this.runner = runner;
    this.stalls = new Stalls(runner);
  }

  /** Repeats the doubtful runs of a batch of test cases, and returns the evidence that results. */
  public Evidence batch(Batch batch, Played played) {
    Evidence evidence =
        withEnoughRoom(batch, played).plus(moreChancesForRaces(batch, played.serialRaces()));
    evidence = inFreshProcesses(evidence, batch);
    Set<Rule> tolerated = new HashSet<>(batch.broken());
    tolerated.addAll(plan.settings().getKnownBroken());
    Optional<Evidence> sharedState = new SharedState(runner, tolerated).find(evidence.runs());
    if (sharedState.isPresent()) {
      return sharedState.get();
    }
    evidence =
        evidence.withRuns(
            runner.lanes().map(evidence.runs().stream(), run -> Optional.of(plainTwinOf(run))));
    evidence =
        evidence.plus(
            Evidence.of(new FixtureRounds(runner).after(evidence.runsOf(Case::isBundled))));
    evidence = evidence.plus(new Measurements(plan, runner).of(batch, evidence.runs()));
    return stalls.settle(evidence).evidence();
  }

  /**
   * Chooses the version of a failure to report: the minimised one if it is confirmed, and otherwise
   * the one that was first found. If the program does not fail in every run, a remark is added that
   * says how often it fails.
   */
  public Failure failure(Failure found, Failure minimised) {
    return new Recurrence(runner).of(found, minimised);
  }

  /**
   * Returns the evidence of a batch, after running the batch again if the machine was overloaded.
   * The machine was overloaded if so many loops ran at once that runs stalled or ran out of a
   * resource. Each repeat runs fewer loops at once, so the recursion ends.
   */
  private Evidence withEnoughRoom(Batch batch, Played played) {
    Stalls.Settled settled = stalls.settle(played.evidence());
    boolean wasCrowded = runner.takeShortage();
    if (settled.wasSlow() && runner.lanes().limit() > 1) {
      runner.lanes().narrow("the loops did not get enough CPU time");
      wasCrowded = true;
    }
    return wasCrowded
        ? settled.evidence().withoutReach().plus(withEnoughRoom(batch, play.batch(batch)))
        : settled.evidence();
  }

  /**
   * Repeats the tests for races between threads in which the threads hardly ever ran at the same
   * moment. That happens on a busy machine, and such a run cannot expose a race.
   */
  private Evidence moreChancesForRaces(Batch batch, List<Probe> serialRaces) {
    long end = System.nanoTime() + plan.effort().runLimit().toNanos();
    Evidence more = Evidence.NONE;
    Queue<Probe> open = new ArrayDeque<>(serialRaces);
    for (int left = MORE_CHANCES_OF_A_RACE * open.size();
        left > 0 && !open.isEmpty() && System.nanoTime() - end < 0;
        left--) {
      Played played =
          play.batch(
              new Batch(
                  batch.wave(),
                  Stream::empty,
                  List.of(List.of(open.remove())),
                  List.of(),
                  batch.broken()));
      more = more.plus(played.evidence());
      open.addAll(played.serialRaces());
    }
    return more;
  }

  /**
   * Repeats, in a new process, each scenario that failed in a reused process. Only the result in
   * the new process counts. Processes are reused to save time, but an earlier scenario can then
   * affect a later one.
   */
  private Evidence inFreshProcesses(Evidence evidence, Batch batch) {
    Map<Boolean, List<Run>> byReuse =
        evidence.runs().stream()
            .collect(
                Collectors.partitioningBy(
                    run -> run.source().conditions().has(Variation.Simple.REUSES_PROCESS)));
    List<Run> reused = requireNonNull(byReuse.get(true));
    List<Run> repeats =
        runner
            .lanes()
            .map(reused.stream(), run -> runner.play(run.source().under(Variation.Simple.NONE)));
    List<Run> fresh = repeats.stream().filter(again -> !again.passes(batch.broken())).toList();
    int cleared = repeats.size() - fresh.size();
    return evidence
        .withRuns(requireNonNull(byReuse.get(false)))
        .plus(Evidence.of(fresh))
        .plus(
            cleared == 0
                ? Evidence.NONE
                : Evidence.note(
                    "failures in a reused process do not count if the test passes in a new process. That applied to "
                        + cleared
                        + " of the test programs"));
  }

  /**
   * Returns the run to use as evidence in place of the given run. In some runs, several callbacks
   * share one {@code Runnable}. When the loop calls it, the kit has to guess which callback is
   * meant, and a wrong guess can blame the wrong rule. So if such a run breaks a MUST rule, its
   * scenario is run again with a separate {@code Runnable} for each callback. If the new run also
   * breaks a MUST rule, it is returned. Otherwise the given run is returned.
   */
  private Run plainTwinOf(Run run) {
    boolean needsTwin =
        run.source().conditions().has(Variation.Simple.SHARES_BODIES)
            && run.breaksAMustBeyond(Set.of());
    return Stream.generate(() -> runner.play(run.source().under(Variation.Simple.NONE)))
        .limit(needsTwin ? PLAIN_TWINS : 0)
        .flatMap(Optional::stream)
        .filter(twin -> twin.breaksAMustBeyond(Set.of()))
        .findFirst()
        .orElse(run);
  }
}
