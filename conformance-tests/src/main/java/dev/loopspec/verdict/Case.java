package dev.loopspec.verdict;

import dev.loopspec.fixtures.StoredFixture;
import dev.loopspec.play.Subject;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.spi.Capability;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A scenario to play, and where it comes from.
 *
 * @param scenario the scenario
 * @param fixture its fixture, unless it is random
 * @param recorded the orders that Node gave for it
 */
record Case(Scenario scenario, @Nullable StoredFixture fixture, List<List<String>> recorded) {
  static Case random(Scenario scenario) {
    return new Case(scenario, null, List.of());
  }

  static Stream<Case> of(StoredFixture stored) {
    return stored.fixture().variants().stream()
        .map(variant -> new Case(variant.scenario(), stored, variant.orders()));
  }

  boolean isFor(Rule rule) {
    return fixture != null && fixture.id().startsWith(rule.id() + "/");
  }

  Set<Capability> missingFrom(Subject subject) {
    Set<Capability> missing = scenario.needs();
    missing.removeAll(subject.capabilities());
    return missing;
  }
}
