package dev.loopspec.oracle;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopspec.internal.conformance.programs.ScriptPrinter;
import dev.loopspec.random.Scenarios;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.spi.Capability;
import java.util.EnumSet;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class MergingTest {
  @Provide
  Arbitrary<Scenario> scenarios() {
    return Scenarios.using(EnumSet.allOf(Capability.class))
        .filter(scenario -> scenario.size() <= 9);
  }

  /**
   * If the search treated two different states as the same, it would lose an order, or a shorter
   * pause that leads to one.
   */
  @Property(seed = "1", tries = 400)
  void mergingStatesLosesNothing(@ForAll("scenarios") Scenario scenario) {
    assertEquals(
        leastPauses(scenario, false),
        leastPauses(scenario, true),
        () -> ScriptPrinter.print(scenario));
  }

  private static Map<String, Long> leastPauses(Scenario scenario, boolean merging) {
    Search search = new Search(scenario, 3, null, false);
    search.mergesStates = merging;
    Map<String, Long> pauses = new TreeMap<>();
    Assume.that(
        search.run(
            (branch, replay) -> {
              if (replay.outcome == Replay.Outcome.FINISHED) {
                pauses.merge(replay.text.toString(), replay.readings.pause(), Math::min);
              }
              return true;
            }));
    return pauses;
  }
}
