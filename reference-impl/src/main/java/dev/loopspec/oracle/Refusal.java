package dev.loopspec.oracle;

import dev.loopspec.internal.spec.check.Blame;
import dev.loopspec.internal.spec.check.RuleId;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Explains why Node cannot print some given output. It takes the "closest" run: the permitted run
 * whose output matches the given lines for longest. At the first position where the two differ, the
 * given line is called the "wanted" line. This class names the rule of the spec that forbids the
 * wanted line there.
 */
final class Refusal {
  /**
   * When we try out a callback as the next to run, we start it this much later, so that every timer
   * is due. Otherwise the rule against early timers would hide the real reason.
   */
  private static final long LONG_AFTER = Duration.ofDays(30).toNanos();

  private final Order closest;
  private final Scenario scenario;
  private final int line;
  private final @Nullable String wanted;

  /**
   * How many callbacks of the closest run came before it went a different way from the given
   * output. {@code eventsKept} is the same point, counted in events of the trace.
   */
  private final int runsKept;

  private final int eventsKept;
  private final int[] runsSoFar;

  Refusal(Order closest, List<String> lines) {
    this.closest = closest;
    this.scenario = closest.trace().scenario();
    int same = Arrays.mismatch(closest.lines().toArray(), lines.toArray());
    this.line = same < 0 ? Math.max(0, lines.size() - 1) : same;
    this.wanted = line < lines.size() ? lines.get(line) : null;
    boolean finished =
        closest.trace().ending() == Trace.Ending.ENDED && line == closest.lines().size();
    this.runsKept = finished ? closest.runs().size() : beforeItsSilentCause(closest, wanted);
    List<Event> events = closest.trace().events();
    this.eventsKept =
        IntStream.range(0, events.size())
            .filter(index -> events.get(index).isBegin())
            .skip(runsKept)
            .findFirst()
            .orElse(events.size());
    this.runsSoFar = new int[scenario.size()];
    closest.runs().subList(0, runsKept).forEach(run -> runsSoFar[run.callback()]++);
  }

  /**
   * Returns how many callbacks of the closest run came before it went a different way from the
   * given output. Normally that is all but the last callback, which printed some other line in
   * place of the wanted line.
   *
   * <p>But the runs can part earlier. Suppose that timer X prints nothing and queues a tick that
   * prints that other line. Suppose also that the wanted line comes from a tick of immediate Y,
   * which has not run. The real difference is then that X ran before Y, so the count stops before
   * X.
   */
  private static int beforeItsSilentCause(Order closest, @Nullable String wanted) {
    Scenario scenario = closest.trace().scenario();
    List<Order.Run> runs = closest.runs();
    IntPredicate isJob =
        id -> scenario.kind(id) == Kind.TICK || scenario.kind(id).queue() == Kind.MICROTASK;
    int last = runs.size() - 1;
    int cause = last;
    while (cause > 1
        && isJob.test(runs.get(cause).callback())
        && scenario
            .callback(runs.get(cause - 1).callback())
            .steps(runs.get(cause - 1).run())
            .stream()
            .allMatch(step -> step.printed().isEmpty())) {
      cause--;
    }
    int[] parents = scenario.parents();
    int source =
        IntStream.range(0, scenario.size())
            .filter(
                id ->
                    scenario.callback(id).steps(0).stream()
                        .anyMatch(step -> step.text().equals(wanted)))
            .findFirst()
            .orElse(0);
    boolean isByAJob = isJob.test(source);
    while (isJob.test(source)) {
      source = parents[source];
    }
    int other = source;
    return isByAJob
            && !isJob.test(runs.get(cause).callback())
            && runs.stream().noneMatch(run -> run.callback() == other)
        ? cause
        : last;
  }

  Judgement.Forbidden explain() {
    String instead =
        line < closest.lines().size()
            ? "Node prints '" + closest.lines().get(line) + "' here"
            : "Node prints nothing more";
    if (wanted == null) {
      Trace ended =
          new Trace(scenario, closest.trace().events().subList(0, eventsKept), Trace.Ending.ENDED);
      return forbidden(
          first(Blame.of(ended)).orElse(RuleId.CALLBACKS_NONE_LOST.rule()),
          "the output ends, but " + instead);
    }
    List<Integer> printers =
        callbacks(
            id ->
                scenario.callback(id).runs().stream()
                    .skip(runsSoFar[id])
                    .anyMatch(this::printsWanted));
    if (!printers.isEmpty()) {
      Rule rule =
          isInMidCallback()
              ? RuleId.CALLBACKS_NEVER_INLINE.rule()
              : ruleAgainst(printers).orElse(ruleForWhatNodeDoes());
      return forbidden(rule, "this line cannot be printed yet: " + instead);
    }
    if (closest.lines().subList(0, line).contains(wanted)) {
      return forbidden(
          RuleId.CALLBACKS_RUN_ONCE.rule(),
          "this line has already been printed as often as it can be: " + instead);
    }
    return ruleAgainst(callbacks(id -> scenario.callback(id).runs().isEmpty()))
        .map(
            rule ->
                forbidden(
                    rule, "only a callback that Node never runs could print this line: " + instead))
        .orElseGet(
            () ->
                forbidden(
                    ruleForWhatNodeDoes(), "on Node no callback prints this line: " + instead));
  }

  private Judgement.Forbidden forbidden(Rule rule, String why) {
    return new Judgement.Forbidden(line + 1, rule, why);
  }

  private List<Integer> callbacks(IntPredicate test) {
    return IntStream.range(0, scenario.size()).filter(test).boxed().toList();
  }

  private boolean printsWanted(List<Step> run) {
    return run.stream()
        .map(Step::printed)
        .collect(Collectors.joining())
        .lines()
        .anyMatch(printed -> printed.equals(wanted));
  }

  private boolean isInMidCallback() {
    return new Trace(scenario, closest.trace().events().subList(0, eventsKept), Trace.Ending.CUT)
            .order()
            .size()
        < line;
  }

  private Rule ruleForWhatNodeDoes() {
    return runsKept < closest.runs().size()
        ? closest.runs().get(runsKept).rule()
        : RuleId.EXIT_WHEN_IDLE.rule();
  }

  /**
   * Asks the spec's checker which rule would be broken if one of the candidate callbacks ran next.
   * If a candidate has not been scheduled yet, its nearest scheduled ancestor is tried instead.
   */
  private Optional<Rule> ruleAgainst(List<Integer> candidates) {
    List<Event> before = closest.trace().events().subList(0, eventsKept);
    Set<Integer> scheduled =
        before.stream()
            .filter(event -> event.type() == Event.Type.SCHEDULE)
            .map(Event::callback)
            .collect(Collectors.toSet());
    int[] parents = scenario.parents();
    long later = (before.isEmpty() ? 0 : before.get(eventsKept - 1).to()) + LONG_AFTER;
    for (int candidate : candidates.subList(0, Math.min(candidates.size(), 20))) {
      int next = candidate;
      while (next != 0 && !scheduled.contains(next)) {
        next = parents[next];
      }
      if (next != candidate
          && scenario.kind(candidate).isPromiseJob()
          && scenario.kind(next).isPromiseJob()) {
        return Optional.of(RuleId.PROMISES_STEPS.rule());
      }
      if (next != candidate
          && runsKept < closest.runs().size()
          && closest.runs().get(runsKept).callback() == next) {
        return Optional.of(RuleId.CALLBACKS_NEVER_INLINE.rule());
      }
      Optional<Rule> rule =
          next == 0
              ? Optional.empty()
              : first(
                  Blame.of(
                      closest
                          .trace()
                          .continuedBy(eventsKept, Event.at(Event.Type.BEGIN, next, later))));
      if (rule.isPresent()) {
        return rule;
      }
    }
    return Optional.empty();
  }

  private static Optional<Rule> first(Set<Rule> rules) {
    return rules.stream().min(Comparator.comparing(Rule::level));
  }
}
