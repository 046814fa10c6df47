package dev.loopspec.internal.conformance.report;

import dev.loopspec.internal.conformance.text.Names;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.internal.spec.play.SharedBodies;
import dev.loopspec.scenario.Scenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Describes the special conditions of a failing run, such as another thread calling {@code close}.
 * The script in the failure message cannot show these conditions, so they are added as sentences.
 */
final class VariationText {
  private VariationText() {}

  static List<String> of(Variation variation, Scenario scenario) {
    if (variation instanceof Variation.Simple simple) {
      return of(simple, scenario);
    }
    if (variation instanceof Variation.Throws error) {
      return List.of(
          "In this run the callback did not throw a plain RuntimeException, but a "
              + error.thrown().className()
              + ".");
    }
    if (variation instanceof Variation.ClosedDuring closed) {
      return closed("while the first " + closed.kind().noun() + " was running");
    }
    if (variation instanceof Variation.AfterLoop) {
      return List.of(
          "In this run another loop had run and ended on the same thread before. Look for state that a loop leaves in a ThreadLocal or a static field.");
    }
    if (variation instanceof Variation.BeforeLoop) {
      return List.of(
          "In this run a second loop was started on the same thread after this one had ended. Work that an ended loop leaves queued must never run.");
    }
    Duration ioTime = ((Variation.CompletedByThreads) variation).ioTime();
    return List.of(
        ioTime.isZero()
            ? "In this run other threads completed the I/O."
            : "In this run each I/O operation took "
                + ioTime.toMillis()
                + " ms. Another thread then completed the operations, the newest first.");
  }

  private static List<String> of(Variation.Simple variation, Scenario scenario) {
    return switch (variation) {
      case NONE, REUSES_PROCESS -> List.of();
      case COUNTS_OTHER_THREADS ->
          List.of("The CPU time includes that of every thread that the loop has started.");
      case SHARES_BODIES -> sharing(scenario);
      case COLLECTS_GARBAGE ->
          List.of(
              "In this run the script kept none of the Handle objects, and the garbage collector ran before the main script ended. The loop must keep its own strong reference to scheduled work.");
      case COMPLETES_ON_ANOTHER_LOOP ->
          List.of("In this run the I/O was completed from a callback of a second loop.");
      case BESIDE_A_SLEEPING_LOOP ->
          List.of(
              "In this run a second loop was asleep the whole time. Look for something that the loops share, such as a static monitor.");
      case REGISTERS_LATE ->
          List.of(
              "In this run the handlers were registered only at the end of the first callback that threw or rejected.");
      case AWAITS_COMPLETION ->
          List.of(
              "In this run the callback that started the I/O waited until another thread had completed it. While a callback runs, the loop must not hold a lock that another thread needs in order to complete I/O.");
      case COMPLETES_LATE ->
          List.of(
              "In this run another thread completed the I/O late, even if the loop had ended by then.");
      case CLOSED_UNUSED -> closed("on another loop that was never run");
      case CLOSED_WHILE_ASLEEP -> closed("while the loop was waiting");
      case CLOSED_AFTER_THE_END -> closed("after the loop had ended");
      case REGISTERS_AGAIN ->
          List.of(
              "In this run each handler was registered twice at the start, and once more each time that it ran. The loop must call the newest handler. A handler that is registered during an event must not get that same event.");
      case LEAVES_INTERRUPT_FLAG ->
          List.of(
              "In this run each callback returned with its thread's interrupt flag set. The loop must not take that as a request to stop. Clear the flag before the loop waits.");
    };
  }

  private static List<String> closed(String when) {
    return List.of(
        "In this run another thread called close() twice, "
            + when
            + ". close() must not throw, run a callback, or make run() throw.");
  }

  private static List<String> sharing(Scenario scenario) {
    int[] firsts = SharedBodies.firstsOf(scenario);
    Map<Integer, List<String>> groups = new TreeMap<>();
    for (int id = 1; id < scenario.size(); id++) {
      groups
          .computeIfAbsent(firsts[id], first -> new ArrayList<>())
          .add(Names.bare(scenario, id, 0));
    }
    return groups.values().stream()
        .filter(names -> names.size() > 1)
        .map(
            names ->
                "In this run "
                    + String.join(" and ", names)
                    + " were scheduled as the same object. The loop must run that object once for each time that it was scheduled.")
        .toList();
  }
}
