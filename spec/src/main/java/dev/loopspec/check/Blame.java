package dev.loopspec.check;

import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Trace;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Finds the fewest and narrowest rules whose waiver lets traces pass. */
public final class Blame {
  private Blame() {}

  /** The rules that one trace breaks; none if it conforms. */
  public static Set<Rule> of(Trace trace) {
    return of(List.of(trace), Set.of());
  }

  /**
   * The rules that a set of traces breaks. Rules known to be broken are tried first, then SHOULD
   * rules, then the rest; so a known fault gets no other rule blamed.
   */
  public static Set<Rule> of(List<Trace> traces, Set<Rule> known) {
    List<Rule> suspects =
        Arrays.stream(Rule.values())
            .filter(rule -> rule.level() != Level.MAY)
            .sorted(
                Comparator.comparing((Rule rule) -> !known.contains(rule))
                    .thenComparing(Rule::level, Comparator.reverseOrder()))
            .toList();
    // Short traces go first, since each of them shows few faults.
    List<Trace> failing =
        traces.stream()
            .filter(trace -> Checker.check(trace).isPresent())
            .sorted(Comparator.comparingInt(trace -> trace.events().size()))
            .toList();
    Set<Rule> blamed = EnumSet.noneOf(Rule.class);
    for (Trace trace : failing) {
      explain(trace, suspects, known, blamed);
    }
    // One rule may explain what several seemed to; the least welcome are offered up first.
    Comparator<Rule> dispensable =
        Comparator.comparing((Rule rule) -> known.contains(rule)).thenComparing(Rule::level);
    for (Rule rule : blamed.stream().sorted(dispensable).toList()) {
      blamed.remove(rule);
      if (failing.stream().anyMatch(trace -> Checker.check(trace, blamed).isPresent())) {
        blamed.add(rule);
      }
    }
    return blamed;
  }

  /** Adds rules until the trace passes: each time the first that gets it past its violation. */
  private static void explain(Trace trace, List<Rule> suspects, Set<Rule> known, Set<Rule> blamed) {
    for (int stuck = reach(trace, blamed);
        stuck != Integer.MAX_VALUE;
        stuck = reach(trace, blamed)) {
      Rule best = null;
      int furthest = stuck;
      for (Rule rule : suspects) {
        boolean excused = known.contains(rule) || rule.level() == Level.SHOULD;
        if (best != null
            && (furthest == Integer.MAX_VALUE
                || (!excused && (known.contains(best) || best.level() == Level.SHOULD)))) {
          break;
        }
        if (blamed.add(rule)) {
          int reach = reach(trace, blamed);
          blamed.remove(rule);
          if (reach > furthest) {
            best = rule;
            furthest = reach;
          }
        }
      }
      // One event can break two rules at once, so that neither waiver alone gets further.
      Rule next = best != null ? best : Checker.check(trace, blamed).orElseThrow().rule();
      if (!blamed.add(next)) {
        throw new IllegalStateException("a waived guard refused an event: " + next);
      }
    }
  }

  private static int reach(Trace trace, Set<Rule> waived) {
    return Checker.check(trace, waived).map(Violation::event).orElse(Integer.MAX_VALUE);
  }
}
