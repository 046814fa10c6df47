package dev.loopspec.loops;

import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.rules.Rule;
import dev.loopspec.spi.EventLoop;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A loop with one mistake in it.
 *
 * @param name the mistake
 * @param rule the rule that must be blamed
 * @param says part of the sentence that the user must read
 * @param loop makes the loop
 * @param alsoBreaks other MUST rules that the same mistake truly breaks
 */
public record Fault(
    String name, Rule rule, String says, Supplier<EventLoop> loop, Set<Rule> alsoBreaks) {
  Fault(String name, String rule, String says, Supplier<EventLoop> loop) {
    this(name, Rulebook.byId(rule), says, loop, Set.of());
  }

  Fault also(String... others) {
    return new Fault(
        name,
        rule,
        says,
        loop,
        Arrays.stream(others).map(Rulebook::byId).collect(Collectors.toSet()));
  }

  /** Every faulty loop. */
  public static List<Fault> all() {
    return Stream.of(
            CallbackFaults.ALL,
            DrainFaults.ALL,
            TimerFaults.ALL,
            PhaseFaults.ALL,
            EndingFaults.ALL,
            LimitFaults.ALL,
            ContractFaults.ALL,
            NaturalAlternatives.ALL)
        .flatMap(List::stream)
        .toList();
  }

  /** The faults that show without threads and without the real clock. */
  public static List<Fault> inVirtualTime() {
    Set<String> realOnly =
        Set.of(
            "I/O runs on the completing thread",
            "complete I/O runs inline",
            "scheduling from a timer deadlocks",
            "poll spins",
            "a tick queued at exit is left for the next loop on the thread",
            "an error handler is left for the next loop on the thread",
            "close runs the close callbacks itself",
            "close makes run throw",
            "handlers are called from the live list",
            "I/O that completes after the end runs at once",
            "close throws on a loop that was never run",
            "poll holds the lock that completion needs",
            "close makes a sleeping loop throw",
            "close throws once the loop has ended",
            "an interrupt flag ends the loop",
            "an interrupt flag makes poll spin",
            "poll waits by a stale clock",
            "poll sleeps in slices of 10 ms");
    return all().stream().filter(fault -> !realOnly.contains(fault.name)).toList();
  }

  /** The fault with this name. */
  public static Fault named(String name) {
    return all().stream().filter(fault -> fault.name.equals(name)).findFirst().orElseThrow();
  }

  @Override
  public String toString() {
    return name;
  }
}
