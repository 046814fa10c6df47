package dev.loopspec.internal.spec.check;

import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the fewest broken rules that explain why some traces (recorded runs) fail. It works by
 * waiving rules: the checker is told to assume that those rules are broken, and to ignore the
 * violations that follow. A MUST rule is blamed only for failures that no SHOULD rule explains.
 *
 * <p>If several rules would explain a trace equally well, the rule that the trace's program was
 * written to test is blamed. Further ties are broken first by the priority in {@link Excuses}, then
 * in favour of the rule that rejected the trace, and last by the order of the spec.
 */
public final class Blame {
  private static final int PASSES = Integer.MAX_VALUE;
  private static final Comparator<Rule> BY_SUSPICION =
      Comparator.comparing(rule -> Excuses.of(RuleId.of(rule)).suspicion);

  /**
   * A failing trace that needs an explanation.
   *
   * @param trace the trace
   * @param purpose the rule that the trace's program was written to test
   */
  public record Exhibit(Trace trace, Optional<Rule> purpose) {}

  private final Set<Rule> waived;

  private Blame(Set<Rule> given) {
    this.waived = new HashSet<>(given);
  }

  /** The rules that one trace breaks, in the order of the spec; none if it conforms. */
  public static Set<Rule> of(Trace trace) {
    return of(List.of(new Exhibit(trace, Optional.empty())), Set.of());
  }

  /**
   * The rules that the traces break, in addition to the {@code given} rules, which are already
   * known to be broken.
   */
  public static Set<Rule> of(List<Exhibit> exhibits, Set<Rule> given) {
    Blame blame = new Blame(given);
    List<Exhibit> failing = blame.failing(exhibits);
    List<Rule> shoulds =
        Rulebook.of(Level.SHOULD).stream().filter(rule -> !given.contains(rule)).toList();
    blame.waived.addAll(shoulds);
    blame.cover(blame.failing(failing), Level.MUST);
    shoulds.forEach(blame.waived::remove);
    blame.cover(blame.failing(failing), Level.SHOULD);
    return Rulebook.all().stream()
        .filter(rule -> blame.waived.contains(rule) && !given.contains(rule))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /**
   * Whether a trace is evidence that {@code rule} is broken. That is the case if the trace still
   * fails after every other rule that the trace breaks has been waived.
   */
  public static boolean shows(Rule rule, Trace trace) {
    Set<Rule> others =
        new HashSet<>(rule.level() == Level.MUST ? Rulebook.of(Level.SHOULD) : List.of());
    if (Checker.check(trace, others).isEmpty()) {
      return false;
    }
    others.addAll(of(List.of(new Exhibit(trace, Optional.empty())), Set.of(rule)));
    return Checker.check(trace, others).isPresent();
  }

  /**
   * Sorts the rules so that the broadest come first. A broad rule explains many failures that a
   * narrower rule would explain too.
   */
  public static List<Rule> broadestFirst(Set<Rule> rules) {
    return Rulebook.all().stream().filter(rules::contains).sorted(BY_SUSPICION.reversed()).toList();
  }

  /**
   * The traces that fail, the shortest first. A short trace usually shows a single fault, and so
   * points to the right rule.
   */
  private List<Exhibit> failing(List<Exhibit> exhibits) {
    return exhibits.stream()
        .filter(exhibit -> reach(exhibit) != PASSES)
        .sorted(Comparator.comparingInt(exhibit -> exhibit.trace.events().size()))
        .toList();
  }

  /**
   * Waives rules of one level (MUST or SHOULD) until every trace passes. Then it takes back each
   * waiver that the remaining waivers have made unnecessary.
   */
  private void cover(List<Exhibit> failing, Level level) {
    List<Rule> confirmed =
        failing.stream()
            .flatMap(
                exhibit ->
                    exhibit
                        .purpose
                        .filter(
                            rule ->
                                rule.level() == level
                                    && !waived.contains(rule)
                                    && reachWith(rule, exhibit) == PASSES)
                        .stream())
            .distinct()
            .sorted(BY_SUSPICION.thenComparing(Rulebook.all()::indexOf).reversed())
            .toList();
    waived.addAll(confirmed);
    List<Rule> added = new ArrayList<>();
    for (Exhibit exhibit : failing) {
      while (reach(exhibit) != PASSES) {
        added.add(0, likeliest(exhibit, level));
        waived.add(added.get(0));
      }
    }
    added.addAll(confirmed);
    for (Rule rule : added) {
      waived.remove(rule);
      if (failing.stream().anyMatch(exhibit -> reach(exhibit) != PASSES)) {
        waived.add(rule);
      }
    }
  }

  /**
   * The rule whose waiver lets the checker get furthest in the trace. If one event breaks two
   * rules, no single waiver helps, and the rule that rejected the event is chosen.
   */
  private Rule likeliest(Exhibit exhibit, Level level) {
    Violation violation = Checker.check(exhibit.trace, waived).orElseThrow();
    List<Rule> suspects =
        Rulebook.of(level).stream()
            .filter(rule -> !waived.contains(rule))
            .sorted(BY_SUSPICION.thenComparing(rule -> !rule.equals(violation.rule())))
            .toList();
    Rule best = suspects.contains(violation.rule()) ? violation.rule() : suspects.get(0);
    int furthest = violation.event();
    for (Rule rule : suspects) {
      int reach = furthest == PASSES ? 0 : reachWith(rule, exhibit);
      if (reach > furthest) {
        best = rule;
        furthest = reach;
      }
    }
    return best;
  }

  /**
   * The index of the first event that the checker rejects despite the current waivers, or {@link
   * #PASSES} if it rejects none.
   */
  private int reach(Exhibit exhibit) {
    return Checker.check(exhibit.trace, waived).map(Violation::event).orElse(PASSES);
  }

  private int reachWith(Rule rule, Exhibit exhibit) {
    waived.add(rule);
    int reach = reach(exhibit);
    waived.remove(rule);
    return reach;
  }
}
