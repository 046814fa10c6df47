package dev.loopspec.internal.conformance.blame;

import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.spec.check.Blame;
import dev.loopspec.internal.spec.check.RuleId;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Trace;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Groups broken rules by the mistake that causes them. For example, a loop that runs immediates
 * until their queue is empty breaks one rule about immediates. It also breaks rules about timers
 * and I/O, because the immediates keep timers and I/O callbacks waiting.
 */
final class Consequences {
  private static final Set<Kind> JOBS = Set.of(Kind.TICK, Kind.MICROTASK);

  private Consequences() {}

  /**
   * Finds the broken MUST rules that are only side effects of another broken rule. Returns a map
   * from each such rule to the rule that causes it.
   *
   * @param failing the failing runs, except those of the large stress programs
   */
  static Map<Rule, Rule> among(Set<Rule> broken, List<Run> failing) {
    Set<Rule> causes = Rulebook.withEveryShould(broken);
    List<Rule> musts =
        Blame.broadestFirst(broken).stream().filter(rule -> rule.level() == Level.MUST).toList();
    for (Rule rule : musts) {
      Set<Rule> others = BrokenRules.without(causes, rule);
      if (failing.stream().allMatch(run -> run.passes(others))) {
        causes.remove(rule);
      }
    }
    Map<Rule, Rule> followsFrom = new LinkedHashMap<>();
    for (Rule rule : musts) {
      if (!causes.contains(rule)) {
        List<Run> own =
            failing.stream().filter(run -> run.source().isFor(rule) && run.shows(rule)).toList();
        Function<Rule, Long> needs =
            cause ->
                own.stream().filter(run -> !run.passes(BrokenRules.without(causes, cause))).count();
        musts.stream()
            .filter(causes::contains)
            .max(Comparator.comparing(needs))
            .filter(cause -> needs.apply(cause) > 0)
            .ifPresent(cause -> followsFrom.put(rule, cause));
      }
    }
    Rule ticksFirst = RuleId.DRAIN_TICKS_FIRST.rule();
    Rule microtasksToTheEnd = RuleId.DRAIN_MICROTASKS_TO_THE_END.rule();
    if (musts.containsAll(List.of(ticksFirst, microtasksToTheEnd))
        && causes.containsAll(List.of(ticksFirst, microtasksToTheEnd))
        && failing.stream()
            .filter(run -> run.source().isFor(ticksFirst) || run.source().isFor(microtasksToTheEnd))
            .allMatch(run -> runsJobsFromOneQueue(run.trace()))) {
      followsFrom.replaceAll(
          (rule, cause) -> cause.equals(microtasksToTheEnd) ? ticksFirst : cause);
      followsFrom.put(microtasksToTheEnd, ticksFirst);
    }
    return followsFrom;
  }

  /**
   * Whether ticks and microtasks ran in the order in which they were queued, as if they shared one
   * queue. That single mistake breaks both {@code drain.ticks-first} and {@code
   * drain.microtasks-to-the-end}. It needs this special test. Normally a rule counts as a side
   * effect if ignoring the causing rule alone makes the failing runs pass. With this mistake, the
   * runs pass only if both rules are ignored.
   */
  private static boolean runsJobsFromOneQueue(Trace trace) {
    List<Event> ofJobs =
        trace.events().stream()
            .filter(event -> JOBS.contains(trace.scenario().kind(event.callback()).queue()))
            .toList();
    return ofJobs.stream()
        .filter(Event::isBegin)
        .map(Event::callback)
        .toList()
        .equals(
            ofJobs.stream()
                .filter(event -> event.type() == Event.Type.SCHEDULE)
                .map(Event::callback)
                .toList());
  }
}
