package dev.loopspec.internal.conformance.verdict;

import dev.loopspec.internal.fixtures.StoredFixture;
import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.spec.edits.Edits;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.spi.Capability;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A scenario to play, and where it comes from.
 *
 * @param scenario the scenario
 * @param fixture its fixture, unless it is random
 * @param recorded the orders that Node gave for it
 * @param conditions how it is played
 */
record Case(
    Scenario scenario,
    @Nullable StoredFixture fixture,
    List<List<String>> recorded,
    Conditions conditions) {
  static Case random(Scenario scenario) {
    return new Case(scenario, null, List.of(), Conditions.PLAIN);
  }

  Case under(Conditions others) {
    return new Case(scenario, fixture, recorded, others);
  }

  /** The variants of a fixture, as a subject plays them. */
  static Stream<Case> of(StoredFixture stored, Subject subject) {
    return of(stored).map(one -> subject.isJava() ? one.inJava() : one);
  }

  static Stream<Case> of(StoredFixture stored) {
    return stored.fixture().variants().stream()
        .map(variant -> new Case(variant.scenario(), stored, variant.orders(), Conditions.PLAIN));
  }

  /**
   * A Java loop runs the jobs of promises as microtasks, which shows nothing of their own rules.
   */
  private Case inJava() {
    return rule().filter(rule -> rule.id().startsWith("promises.")).isPresent()
        ? this
        : new Case(Edits.withoutPromises(scenario), fixture, recorded, conditions);
  }

  /** The rule that it was written to test, if any. */
  Optional<Rule> rule() {
    return Optional.ofNullable(fixture).flatMap(StoredFixture::rule);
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
