package dev.loopspec.random;

import dev.loopspec.api.PublicApi;
import dev.loopspec.internal.conformance.plan.random.RandomScenarios;
import dev.loopspec.internal.conformance.programs.Shrinking;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.spi.Capability;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.ShrinkingDistance;

/**
 * Generates random scenarios for your own jqwik property tests. A scenario is a small test program
 * in the form of data. You must add jqwik to your project yourself, because the kit does not bring
 * it in as a dependency.
 */
@PublicApi
public final class Scenarios {
  private record Shrinks(Scenario value) implements Shrinkable<Scenario> {
    @Override
    public Stream<Shrinkable<Scenario>> shrink() {
      return Shrinking.simpler(value).map(Shrinks::new);
    }

    @Override
    public ShrinkingDistance distance() {
      return ShrinkingDistance.of(Shrinking.sizeOf(value));
    }
  }

  private Scenarios() {}

  /**
   * Returns scenarios that need only the given capabilities. Each callback prints a label that
   * identifies it.
   */
  public static Arbitrary<Scenario> using(Set<Capability> capabilities) {
    return Arbitraries.fromGenerator(
        random -> new Shrinks(RandomScenarios.next(Subject.inJava(capabilities), random)));
  }
}
