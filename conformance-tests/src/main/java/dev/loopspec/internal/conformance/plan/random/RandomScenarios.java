package dev.loopspec.internal.conformance.plan.random;

import dev.loopspec.scenario.Scenario;
import dev.loopspec.spi.Capability;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Random scenarios that keep clear of Node's own bugs. */
public final class RandomScenarios {
  private RandomScenarios() {}

  /** An endless stream of scenarios for one seed, generated lazily. */
  public static Stream<Scenario> of(Set<Capability> capabilities, long seed) {
    Random random = new Random(seed);
    return Stream.generate(() -> next(capabilities, random));
  }

  /** One scenario. */
  public static Scenario next(Set<Capability> capabilities, Random random) {
    return new Generator(random, capabilities).scenario();
  }

  /** The first scenarios of one seed. */
  public static List<Scenario> sample(Set<Capability> capabilities, long seed, int count) {
    return of(capabilities, seed).limit(count).toList();
  }
}
