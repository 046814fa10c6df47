package dev.loopspec.cli.explain;

import dev.loopspec.internal.conformance.text.Names;
import dev.loopspec.internal.reference.story.Operation;
import dev.loopspec.internal.reference.story.Story;
import dev.loopspec.internal.spec.check.RuleId;
import dev.loopspec.oracle.Order;
import dev.loopspec.rules.Level;
import dev.loopspec.rules.Phase;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Takes two runs of a fixture that Node permits, and works out which race decides whether Node does
 * the one or the other.
 */
final class FixtureRace {
  private FixtureRace() {}

  /**
   * Returns the race that makes the later output differ from the earlier one. The numbers are the
   * positions of the two outputs in the list that the user sees, from 1.
   */
  static Race between(Order earlier, int earlierNumber, Order later, int laterNumber) {
    Optional<Story> story =
        earlier.trace().scenario().equals(later.trace().scenario())
            ? Story.atFirstDifference(operationsOf(earlier), operationsOf(later))
            : Optional.empty();
    return Race.between(earlierNumber, laterNumber, dependsOn(earlier, later), story);
  }

  private static List<Operation> operationsOf(Order order) {
    return order.printers().stream()
        .distinct()
        .map(
            run ->
                Operation.named(
                    run.callback() + ((long) run.run() << Integer.SIZE),
                    Names.withKind(order.trace().scenario(), run.callback(), run.run())))
        .toList();
  }

  private static String dependsOn(Order earlier, Order later) {
    int line = Arrays.mismatch(earlier.lines().toArray(), later.lines().toArray()) + 1;
    Scenario scenario = later.trace().scenario();
    if (!scenario.equals(earlier.trace().scenario())) {
      return "something that the fixture does not record. The script scheduled different callbacks in the two runs; run explain on the script itself to see why";
    }
    // Start from the callbacks that print the first differing line. Callbacks that print nothing
    // may have swapped places before that, without any effect on the output.
    Optional<Order.Run> one = printerOf(earlier, line);
    Optional<Order.Run> other = printerOf(later, line);
    List<Order.Run> candidates =
        Stream.concat(
                other.stream().flatMap(run -> causes(later, run, earlier, one)),
                one.stream().flatMap(run -> causes(earlier, run, later, other)))
            .toList();
    if (candidates.stream().anyMatch(run -> run.rule().equals(RuleId.TIMERS_EXTRA_PASS.rule()))) {
      return "whether a second timers phase follows at once, as it can only on Node 20 ("
          + RuleId.TIMERS_EXTRA_PASS.rule()
          + ")";
    }
    Optional<Rule> afterError =
        Stream.of(later, earlier)
            .flatMap(order -> order.runs().stream())
            .map(Order.Run::rule)
            .filter(
                rule -> rule.level() == Level.MAY && RuleId.of(rule).group() == RuleId.Group.ERRORS)
            .findFirst();
    if (afterError.isPresent()) {
      return "how soon the queued ticks and microtasks run after the handled error ("
          + afterError.get()
          + ")";
    }
    Optional<Order.Run> io =
        candidates.stream()
            .filter(run -> run.phase() == Phase.POLL && isIo(scenario.kind(run.callback())))
            .findFirst();
    if (io.isPresent()) {
      return "when "
          + Names.withKind(scenario, io.get().callback())
          + " completes ("
          + RuleId.POLL_ANY_ORDER.rule()
          + ")";
    }
    List<String> timers =
        candidates.stream()
            .filter(run -> scenario.kind(run.callback()).isTimer())
            .map(run -> Names.withKind(scenario, run.callback()))
            .distinct()
            .toList();
    if (timers.size() > 1) {
      return "whether "
          + timers.get(0)
          + " or "
          + timers.get(1)
          + " is due first. A pause between the two calls that set them can change that ("
          + RuleId.TIMERS_EARLIER_FIRST.rule()
          + ")";
    }
    return (timers.isEmpty()
        ? "an earlier race, which changes what is queued at this point"
        : "whether "
            + timers.get(0)
            + " is due yet when the timers phase reads the clock ("
            + RuleId.TIMERS_CLOCK_READ_ONCE.rule()
            + ")");
  }

  private static boolean isIo(Kind kind) {
    return kind == Kind.IO || kind == Kind.SOCKET || kind == Kind.READY;
  }

  /**
   * Returns {@code run}, and the runs of the callbacks that led to it: the callback that scheduled
   * it, the one that scheduled that one, and so on. The chain stops at a callback that had already
   * run in {@code other} before {@code otherRun}.
   */
  private static Stream<Order.Run> causes(
      Order order, Order.Run run, Order other, Optional<Order.Run> otherRun) {
    Set<Integer> doneInOther =
        other.runs().stream()
            .takeWhile(earlier -> !otherRun.equals(Optional.of(earlier)))
            .map(Order.Run::callback)
            .collect(Collectors.toSet());
    int[] parents = order.trace().scenario().parents();
    Set<Integer> ancestors = new HashSet<>();
    for (int id = parents[run.callback()]; id != 0 && !doneInOther.contains(id); id = parents[id]) {
      ancestors.add(id);
    }
    return Stream.concat(
        Stream.of(run),
        order.runs().stream()
            .takeWhile(earlier -> !earlier.equals(run))
            .filter(earlier -> ancestors.contains(earlier.callback())));
  }

  private static Optional<Order.Run> printerOf(Order order, int line) {
    List<Order.Run> printers = order.printers();
    return line <= printers.size() ? Optional.of(printers.get(line - 1)) : Optional.empty();
  }
}
