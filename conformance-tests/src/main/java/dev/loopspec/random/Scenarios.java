package dev.loopspec.random;

import dev.loopspec.scenario.Edits;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.spi.Capability;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.sessions.JqwikSession;

/**
 * Random scenarios that keep clear of Node's own bugs, for the kit and for properties of your own.
 */
public final class Scenarios {
  private static final int JQWIK_SIZE = 1000;

  private Scenarios() {}

  /** Scenarios that need only the given capabilities. Each callback prints its label. */
  public static Arbitrary<Scenario> using(Set<Capability> capabilities) {
    return Arbitraries.fromGenerator(
        random -> new Shrinking(new Generator(random, capabilities).scenario()));
  }

  /** The scenarios of one seed, outside any jqwik property. */
  public static List<Scenario> sample(Set<Capability> capabilities, long seed, int count) {
    List<Scenario> scenarios = new ArrayList<>();
    JqwikSession.run(
        () ->
            using(capabilities).generator(JQWIK_SIZE).stream(new Random(seed))
                .limit(count)
                .forEach(drawn -> scenarios.add(drawn.value())));
    return scenarios;
  }

  /** Any scenario, with the simpler ones that it shrinks to. */
  public static Shrinkable<Scenario> shrinkable(Scenario scenario) {
    return new Shrinking(Edits.labelled(scenario));
  }
}
