package dev.loopspec.internal.conformance.plan.random;

import dev.loopspec.scenario.Scenario;
import dev.loopspec.spi.Capability;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Generates random test scenarios. They avoid the combinations of calls that trigger known bugs in
 * Node itself.
 */
public final class RandomScenarios {
  private RandomScenarios() {}

  /** An endless stream of scenarios for one seed, generated lazily. */
  public static Stream<Scenario> of(Set<Capability> capabilities, long seed) {
    Random random = new Random(seed);
    return Stream.generate(() -> next(capabilities, random));
  }

  /** Generates one scenario that needs only the given capabilities. */
  public static Scenario next(Set<Capability> capabilities, Random random) {
    return new Generator(random, capabilities).scenario();
  }

  /** Returns the first {@code count} scenarios for a seed. */
  public static List<Scenario> sample(Set<Capability> capabilities, long seed, int count) {
    return of(capabilities, seed).limit(count).toList();
  }
}
