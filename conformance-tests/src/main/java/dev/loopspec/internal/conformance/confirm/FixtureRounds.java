package dev.loopspec.internal.conformance.confirm;

import dev.loopspec.internal.conformance.evidence.Reading;
import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.conformance.plan.Case;
import dev.loopspec.internal.conformance.play.Runner;
import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import dev.loopspec.spi.Capability;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Runs a fixture again if its run did not really test the rule that the fixture was written for.
 * That can happen on a busy machine. If the loop's thread is held up, the times at which timers are
 * due can shift so much that any order of the callbacks is legal. The run then proves nothing about
 * the rule.
 */
final class FixtureRounds {
  private static final int MOST_ROUNDS = 30;

  /**
   * Once one fixture has shown that a rule holds, the rule's other fixtures are run at most this
   * many times.
   */
  private static final int SPARE_ROUNDS = 8;

  private final Runner runner;
  private final Set<Rule> kept = new HashSet<>();
  private final Set<Rule> shown = new HashSet<>();

  FixtureRounds(Runner runner) {
    this.runner = runner;
  }

  /**
   * Takes the first run of each of the kit's fixtures, repeats the fixtures that need it, and
   * returns the additional runs.
   */
  List<Run> after(List<Run> firstRuns) {
    // The kit cannot see when background I/O completed. In any one run, the I/O may have completed
    // only after the callbacks that it was meant to compete with had run. So the fixtures with
    // background I/O are always run several times.
    Stream<Case> withIo =
        firstRuns.stream()
            .filter(
                run ->
                    !run.breaksAMustBeyond(Set.of())
                        && run.trace().scenario().needs().contains(Capability.BACKGROUND_IO))
            .map(Run::source)
            .filter(one -> one.purpose().filter(FixtureRounds::isDecidedByOrder).isPresent());
    List<Run> further =
        new ArrayList<>(
            runner
                .lanes()
                .map(
                    withIo.flatMap(one -> Collections.nCopies(SPARE_ROUNDS - 1, one).stream()),
                    runner::play));
    List<Run> latest =
        Stream.concat(firstRuns.stream(), further.stream().filter(run -> !run.conforms())).toList();
    for (int round = 1; !latest.isEmpty(); round++) {
      List<Case> undecided = latest.stream().filter(run -> !decides(run)).map(Run::source).toList();
      int played = round;
      latest =
          runner
              .lanes()
              .map(
                  undecided.stream()
                      .filter(one -> deservesMore(one.purpose().orElseThrow(), played)),
                  runner::play);
      further.addAll(latest);
    }
    return further;
  }

  private static boolean isDecidedByOrder(Rule rule) {
    return rule.level() != Level.MAY && !Reading.MEASURED_RULES.contains(rule);
  }

  private boolean deservesMore(Rule rule, int rounds) {
    return !shown.contains(rule) && rounds < (kept.contains(rule) ? SPARE_ROUNDS : MOST_ROUNDS);
  }

  private boolean decides(Run run) {
    Rule rule = run.source().purpose().orElse(null);
    if (rule == null || !isDecidedByOrder(rule) || shown.contains(rule)) {
      return true;
    }
    if (run.shows(rule)) {
      shown.add(rule);
      return true;
    }
    if (run.keeps(rule)) {
      kept.add(rule);
      return true;
    }
    // If the run hung or broke another rule, a second run would do the same, so there is no point
    // in repeating it.
    return run.hung() || run.breaksAMustBeyond(Set.of());
  }
}
