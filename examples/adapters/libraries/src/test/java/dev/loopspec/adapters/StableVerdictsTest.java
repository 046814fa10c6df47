package dev.loopspec.adapters;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopspec.internal.conformance.Check;
import dev.loopspec.internal.conformance.report.FailureText;
import dev.loopspec.internal.conformance.report.Verdict;
import dev.loopspec.internal.harness.loop.LoopClasses;
import dev.loopspec.rules.Rule;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.verdict.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A loop with many faults gets the same verdict on every seed. {@code -Dseeds=20} is the long run.
 */
class StableVerdictsTest {
  private static final int SEEDS = Integer.getInteger("seeds", 1);

  /** Checking one of these loops takes over ten seconds, so only the long run checks all three. */
  static List<Class<? extends EventLoop>> loops() {
    return SEEDS == 1
        ? List.of(NettyLoop.class)
        : List.of(NettyLoop.class, VertxLoop.class, ActiveJLoop.class);
  }

  @ParameterizedTest
  @MethodSource("loops")
  void theListOfOneRunHoldsOnOtherSeeds(Class<? extends EventLoop> type) {
    Set<Rule> list = Set.copyOf(check(type, Settings.defaults().seed(0)).causes());
    List<String> changes = new ArrayList<>();
    for (int seed = 1; seed <= SEEDS; seed++) {
      Settings settings = Settings.defaults().seed(seed);
      Verdict listed =
          check(
              type,
              settings
                  .strict(true)
                  .knownBroken(list.stream().map(Rule::id).toArray(String[]::new)));
      describeChange("with the list, seed " + seed, list, listed).ifPresent(changes::add);
      describeChange("without it, seed " + seed, list, check(type, settings))
          .ifPresent(changes::add);
    }
    System.out.printf(
        "%s: %d rules listed, %d changes in %d checks%n",
        type.getSimpleName(), list.size(), changes.size(), 2 * SEEDS);
    assertEquals(List.of(), changes);
  }

  private static Optional<String> describeChange(String run, Set<Rule> list, Verdict verdict) {
    List<Rule> gone = list.stream().filter(rule -> !verdict.causes().contains(rule)).toList();
    List<String> added =
        verdict.failures().stream()
            .filter(failure -> !list.contains(failure.rule()))
            .map(FailureText::of)
            .toList();
    return gone.isEmpty() && added.isEmpty()
        ? Optional.empty()
        : Optional.of("\n" + run + ": gone " + gone + ", added " + added);
  }

  private static Verdict check(Class<? extends EventLoop> type, Settings settings) {
    return Check.run(
        LoopClasses.subject(type.getName(), type.getClassLoader()),
        SEEDS == 1 ? settings.scenarios(400) : settings);
  }
}
