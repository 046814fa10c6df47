package dev.loopspec.internal.conformance.verdict;

import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import dev.loopspec.spi.Capability;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Plays the kit's own fixtures, each until a run of it has decided something, and says which rules
 * they show to hold.
 */
final class FixtureRuns {
  /** A fixture whose run was too blurred to test its rule is played again, up to this often. */
  private static final int MOST_ROUNDS = 30;

  /** Once any fixture has tested a rule, its others get this many rounds. */
  private static final int SPARE_ROUNDS = 8;

  private final List<CaseRun> runs = new ArrayList<>();
  private final Set<Rule> kept = new HashSet<>();
  private final Set<Rule> shown = new HashSet<>();

  FixtureRuns(List<Case> cases, CasePlayer player) {
    List<Case> open = cases;
    for (int round = 1; !open.isEmpty(); round++) {
      List<CaseRun> played = player.playAll(open, run -> true);
      runs.addAll(played);
      List<Case> undecided =
          played.stream().filter(run -> !decides(run)).map(CaseRun::source).toList();
      int done = round;
      open =
          undecided.stream()
              .filter(
                  one ->
                      one.rule()
                          .filter(
                              rule ->
                                  !shown.contains(rule)
                                      && done < (kept.contains(rule) ? SPARE_ROUNDS : MOST_ROUNDS))
                          .isPresent())
              .toList();
    }
  }

  private boolean decides(CaseRun run) {
    Rule rule = run.source().rule().orElse(null);
    if (rule == null
        || rule.level() == Level.MAY
        || IdleMeasurement.RULES.contains(rule)
        || shown.contains(rule)) {
      return true;
    }
    if (run.shows(rule)) {
      shown.add(rule);
    } else if (run.keeps(rule)) {
      kept.add(rule);
      // No trace shows when background I/O was complete, so the rival may have come too late.
      return !run.source().scenario().needs().contains(Capability.BACKGROUND_IO);
    } else {
      // A run that other faults spoil would be spoilt again.
      return run.hung() || !run.passes(Rulebook.withEveryShould(Set.of()));
    }
    return true;
  }

  List<CaseRun> all() {
    return runs;
  }

  private List<CaseRun> of(Rule rule) {
    return runs.stream().filter(run -> run.source().isFor(rule)).toList();
  }

  /**
   * Whether a run kept the rule, and no broken rule stands in for it in any other. A MAY cannot be
   * broken, so a sound run will do.
   */
  boolean showHeld(Rule rule, Set<Rule> broken) {
    return rule.level() == Level.MAY
        ? of(rule).stream().anyMatch(run -> run.passes(Rulebook.withEveryShould(Set.of())))
        : kept.contains(rule)
            && !shown.contains(rule)
            && of(rule).stream()
                .allMatch(run -> run.conforms() || Checker.isClearOf(rule, run.trace(), broken));
  }

  /** Whether it is the rules that do not hold which kept this one from being tested. */
  boolean areSpoilt(Rule rule) {
    List<CaseRun> own = of(rule);
    return own.isEmpty()
        ? runs.stream().anyMatch(run -> run.hung() && !run.conforms())
        : own.stream().anyMatch(run -> !run.conforms());
  }
}
