package dev.loopspec.internal.conformance.confirm;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.conformance.evidence.Evidence;
import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.conformance.plan.Case;
import dev.loopspec.internal.conformance.play.Hangs;
import dev.loopspec.internal.conformance.play.Runner;
import dev.loopspec.internal.conformance.play.SizeSearch;
import dev.loopspec.internal.harness.Patience;
import dev.loopspec.internal.harness.Playing;
import dev.loopspec.internal.harness.Watchdog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides whether a run that stalled (stopped making progress) has hung, or was only slow. The
 * stalled loop is not closed at first, so that it has a chance to resume.
 *
 * <p>The run has hung if its scenario stalls again when it is repeated. The run has also hung if
 * the original loop never resumes.
 */
final class Stalls {
  /**
   * How much longer we wait for the original run to resume, if its scenario does not stall when it
   * is repeated.
   */
  private static final Duration LAST_LOOK = Duration.ofSeconds(7);

  /**
   * The evidence without the runs that were only slow.
   *
   * @param wasSlow whether any of the slow runs was of a small scenario, as opposed to a large
   *     stress program
   */
  record Settled(Evidence evidence, boolean wasSlow) {}

  /**
   * The decision on one stalled run: whether it hung, and the runs to keep as evidence for that
   * decision.
   */
  private record Finding(Run stalled, boolean hung, List<Run> runs) {}

  private final Runner runner;
  private final Set<Playing> going = ConcurrentHashMap.newKeySet();

  Stalls(Runner runner) {
    this.runner = runner;
  }

  Settled settle(Evidence evidence) {
    List<Runner.Stall> stalls = runner.takeStalls();
    stalls.forEach(stall -> going.add(stall.playing()));
    try {
      Map<Boolean, List<Runner.Stall>> bySize =
          stalls.stream()
              .collect(Collectors.partitioningBy(stall -> stall.run().source().isLarge()));
      Settled small = settleSmall(evidence, requireNonNull(bySize.get(false)));
      return new Settled(
          settleLarge(small.evidence, requireNonNull(bySize.get(true))), small.wasSlow);
    } finally {
      stalls.forEach(this::close);
    }
  }

  /**
   * Decides on the stalls of small scenarios. Stalled runs are grouped by their likely cause. Only
   * the first run of each group was kept open, and the decision on that run applies to the whole
   * group.
   */
  private Settled settleSmall(Evidence evidence, List<Runner.Stall> stalls) {
    List<Finding> slow =
        runner
            .lanes()
            .map(
                stalls.stream(),
                stall -> Optional.of(judge(stall)).filter(finding -> !finding.hung));
    if (slow.isEmpty()) {
      return new Settled(evidence, false);
    }
    Set<Hangs.Cause> causes =
        slow.stream().map(finding -> Hangs.causeOf(finding.stalled)).collect(Collectors.toSet());
    causes.forEach(runner.hangs()::forget);
    Stream<Run> others =
        evidence.runs().stream()
            .filter(
                run ->
                    !run.hung() || run.source().isLarge() || !causes.contains(Hangs.causeOf(run)));
    return new Settled(
        evidence
            .withRuns(
                Stream.concat(others, slow.stream().flatMap(finding -> finding.runs.stream()))
                    .toList())
            .plus(
                Evidence.note(
                    "in one test, the loop ran no callback for over 3 s. This does not count as a hang, because the loop resumed, and did not stall when the test was repeated")),
        true);
  }

  /**
   * Decides on the stalls of large stress programs. Each decision takes seconds. So once one run
   * has been found to hang, the remaining stalled runs are assumed to have the same fault, and are
   * dropped.
   */
  private Evidence settleLarge(Evidence evidence, List<Runner.Stall> stalls) {
    List<Run> runs = new ArrayList<>();
    Evidence notes = Evidence.NONE;
    boolean foundHang = false;
    for (Run run : evidence.runs()) {
      Optional<Runner.Stall> stall =
          stalls.stream().filter(one -> one.run().equals(run)).findFirst();
      if (stall.isEmpty()) {
        runs.add(run);
      } else if (!foundHang) {
        Finding finding = judgeLarge(stall.get());
        runs.addAll(finding.runs);
        foundHang = finding.hung;
        notes =
            foundHang
                ? notes
                : Evidence.note(
                    "in a stress test, the loop ran no callback for over 3 s. This does not count as a hang: either the loop resumed, or it just gets slower as the test gets larger");
      }
    }
    return evidence.withRuns(runs).plus(notes);
  }

  private Finding judge(Runner.Stall stall) {
    Run first = stall.run();
    Optional<Run> second = runner.playPatiently(first.source());
    if (second.filter(Run::hung).isPresent()) {
      return new Finding(first, true, List.of(first));
    }
    Run later = lookAgain(stall, LAST_LOOK);
    if (later.hung()) {
      return new Finding(first, true, List.of(first));
    }
    // The first run has resumed. But if the loops share state, it may have been woken by the second
    // run. So close the first run, and run the scenario a third time.
    close(stall);
    Optional<Run> last = runner.playPatiently(first.source());
    return last.filter(Run::hung).isPresent()
        ? new Finding(first, true, List.of(first))
        : new Finding(
            first,
            false,
            Stream.of(Optional.of(later), second, last).flatMap(Optional::stream).toList());
  }

  private void close(Runner.Stall stall) {
    if (going.remove(stall.playing())) {
      stall.playing().close();
    }
  }

  /**
   * Decides whether a large program has hung, or whether the loop is merely very slow at this size.
   * A slow loop gets slower gradually as the size grows. A hang appears suddenly, at a size where a
   * slightly smaller program finished quickly.
   */
  private Finding judgeLarge(Runner.Stall stall) {
    Run first = stall.run();
    Run later = lookAgain(stall, Watchdog.SLICE);
    if (!later.hung()) {
      return new Finding(first, false, later.conforms() ? List.of() : List.of(later));
    }
    Run least =
        first.source().canBeResized()
            ? SizeSearch.from(
                    first,
                    first.trace().events().size(),
                    run -> run.hung() && !run.conforms(),
                    () -> false,
                    runner)
                .least()
            : first;
    if (least.equals(first)) {
      return judge(stall);
    }
    List<Run> hang = runner.playPatiently(least.source()).filter(Run::hung).stream().toList();
    return new Finding(first, !hang.isEmpty(), hang);
  }

  private static Run lookAgain(Runner.Stall stall, Duration time) {
    Case source = stall.run().source();
    Patience usual = Patience.of(stall.run().trace().scenario(), source.conditions());
    return Run.of(
        source,
        stall.playing().watch(usual.withGrace(time).withoutTimeToStart().allowingForLoad()));
  }
}
