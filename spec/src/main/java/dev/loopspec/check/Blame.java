package dev.loopspec.check;

import static dev.loopspec.check.Suspect.PASSES;

import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Trace;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the fewest and narrowest rules whose waiver lets traces pass. A MUST rule is blamed only
 * for what no SHOULD rule and no rule known to be broken accounts for.
 */
public final class Blame {
  /**
   * A trace to account for.
   *
   * @param trace the trace
   * @param purpose the rule that its scenario was written to test, which is suspected first
   */
  public record Exhibit(Trace trace, Optional<Rule> purpose) {}

  /** Moving either of two phases mends their order; the one whose work was overtaken is blamed. */
  private static final Set<Rule> PLACING =
      EnumSet.of(
          Rule.PENDING_BEFORE_POLL,
          Rule.POLL_READY_IO_RUNS,
          Rule.CHECK_AFTER_POLL,
          Rule.CLOSE_AFTER_CHECK,
          Rule.TIMERS_RUN_WHEN_DUE);

  private final List<Suspect> failing;
  private final Set<Rule> waived = EnumSet.noneOf(Rule.class);

  private Blame(List<Suspect> failing) {
    this.failing = failing;
  }

  /** The rules that one trace breaks; none if it conforms. */
  public static Set<Rule> of(Trace trace) {
    return of(List.of(new Exhibit(trace, Optional.empty())), Set.of());
  }

  /** The rules that some traces break, given rules that are known to be broken. */
  public static Set<Rule> of(List<Exhibit> exhibits, Set<Rule> known) {
    // Short traces go first, since each of them shows few faults.
    return new Blame(
            exhibits.stream()
                .filter(exhibit -> Checker.check(exhibit.trace).isPresent())
                .sorted(Comparator.comparingInt(exhibit -> exhibit.trace.events().size()))
                .map(Suspect::new)
                .toList())
        .find(known);
  }

  private Set<Rule> find(Set<Rule> known) {
    List<Rule> excused =
        Arrays.stream(Rule.values())
            .filter(rule -> known.contains(rule) || rule.level() == Level.SHOULD)
            .toList();
    waived.addAll(excused);
    List<Suspect> unexcused = failing.stream().filter(suspect -> !suspect.passes(waived)).toList();
    List<Rule> confirmed =
        unexcused.stream()
            .flatMap(
                suspect ->
                    suspect.purpose.filter(rule -> reachWith(rule, suspect) == PASSES).stream())
            .distinct()
            .sorted(Comparator.reverseOrder())
            .toList();
    waived.addAll(confirmed);
    unexcused.forEach(this::explain);
    // One rule may explain what several seemed to. Those that their own fixtures confirm go last.
    dropUnneeded(
        waived.stream()
            .filter(rule -> !excused.contains(rule) && !confirmed.contains(rule))
            .toList(),
        unexcused);
    dropUnneeded(confirmed, unexcused);
    dropUnneeded(
        excused.stream()
            .sorted(
                Comparator.comparing(Rule::level)
                    .thenComparing(known::contains)
                    .thenComparing(Comparator.reverseOrder()))
            .toList(),
        failing);
    return waived;
  }

  private void dropUnneeded(List<Rule> rules, List<Suspect> suspects) {
    for (Rule rule : rules) {
      waived.remove(rule);
      if (!suspects.stream().allMatch(suspect -> suspect.passes(waived))) {
        waived.add(rule);
      }
    }
  }

  /** Adds rules until the trace passes: each time the first of those that get it furthest. */
  private void explain(Suspect suspect) {
    for (int stuck = suspect.reach(waived); stuck != PASSES; stuck = suspect.reach(waived)) {
      // One event can break two rules at once, so that neither waiver alone gets further.
      Rule guard = Checker.check(suspect.trace, waived).orElseThrow().rule();
      Rule best = guard;
      int furthest = stuck;
      for (Rule rule : Rule.values()) {
        int reach = furthest == PASSES || rule.level() != Level.MUST ? 0 : reachWith(rule, suspect);
        if (reach > furthest) {
          best = rule;
          furthest = reach;
        }
      }
      if (PLACING.contains(best)
          && PLACING.contains(guard)
          && reachWith(guard, suspect) == furthest) {
        best = guard;
      }
      if (!waived.add(best)) {
        throw new IllegalStateException("a waived guard refused an event: " + best);
      }
    }
  }

  private int reachWith(Rule rule, Suspect suspect) {
    Set<Rule> more = EnumSet.of(rule);
    more.addAll(waived);
    return suspect.reach(more);
  }
}
