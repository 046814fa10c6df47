package dev.loopspec.cli.explain;

import dev.loopspec.internal.conformance.text.Names;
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

/** Says where two outputs part, and which race decides between them. */
final class Race {
  private Race() {}

  static String between(Order earlier, int number, Order later) {
    int line = Arrays.mismatch(earlier.lines().toArray(), later.lines().toArray()) + 1;
    String parts = "Parts from output " + number + " at line " + line + ": ";
    Scenario scenario = later.trace().scenario();
    if (!scenario.equals(earlier.trace().scenario())) {
      return parts + "the script does other things here, by the version of Node or by the order.";
    }
    // Silent callbacks may differ sooner without it mattering; the printing ones show the race.
    Optional<Order.Run> one = printerOf(earlier, line);
    Optional<Order.Run> other = printerOf(later, line);
    List<Order.Run> rivals =
        Stream.concat(
                other.stream().flatMap(run -> causes(later, run, earlier, one)),
                one.stream().flatMap(run -> causes(earlier, run, later, other)))
            .toList();
    if (rivals.stream().anyMatch(run -> run.rule().equals(RuleId.TIMERS_EXTRA_PASS.rule()))) {
      return parts
          + "whether another timers pass follows at once, as only on Node 20 ("
          + RuleId.TIMERS_EXTRA_PASS.rule()
          + ").";
    }
    Optional<Rule> afterError =
        Stream.of(later, earlier)
            .flatMap(order -> order.runs().stream())
            .map(Order.Run::rule)
            .filter(
                rule -> rule.level() == Level.MAY && RuleId.of(rule).group() == RuleId.Group.ERRORS)
            .findFirst();
    if (afterError.isPresent()) {
      return parts
          + "where the loop takes up its work after the handled error ("
          + afterError.get()
          + ").";
    }
    Optional<Order.Run> io =
        rivals.stream()
            .filter(run -> run.phase() == Phase.POLL && isIo(scenario.kind(run.callback())))
            .findFirst();
    if (io.isPresent()) {
      return parts
          + "when "
          + Names.withKind(scenario, io.get().callback())
          + " completes ("
          + RuleId.POLL_ANY_ORDER.rule()
          + ").";
    }
    List<String> timers =
        rivals.stream()
            .filter(run -> scenario.kind(run.callback()).isTimer())
            .map(run -> Names.withKind(scenario, run.callback()))
            .distinct()
            .toList();
    if (timers.size() > 1) {
      return parts
          + "whether "
          + timers.get(0)
          + " or "
          + timers.get(1)
          + " is due first, which a pause between their clock readings decides ("
          + RuleId.TIMERS_EARLIER_FIRST.rule()
          + ").";
    }
    return parts
        + (timers.isEmpty()
            ? "what an earlier race left in the queues."
            : "whether "
                + timers.get(0)
                + " is due yet when a timers pass reads the clock ("
                + RuleId.TIMERS_CLOCK_READ_ONCE.rule()
                + ").");
  }

  private static boolean isIo(Kind kind) {
    return kind == Kind.IO || kind == Kind.SOCKET || kind == Kind.READY;
  }

  /** A run and those that led to it, as far back as they had not yet run in the rival order. */
  private static Stream<Order.Run> causes(
      Order order, Order.Run run, Order rival, Optional<Order.Run> rivalRun) {
    Set<Integer> doneInRival =
        rival.runs().stream()
            .takeWhile(earlier -> !rivalRun.equals(Optional.of(earlier)))
            .map(Order.Run::callback)
            .collect(Collectors.toSet());
    int[] parents = order.trace().scenario().parents();
    Set<Integer> ancestors = new HashSet<>();
    for (int id = parents[run.callback()]; id != 0 && !doneInRival.contains(id); id = parents[id]) {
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
