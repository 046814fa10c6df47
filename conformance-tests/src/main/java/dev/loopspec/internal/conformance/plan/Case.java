package dev.loopspec.internal.conformance.plan;

import dev.loopspec.internal.conformance.plan.axes.Axis;
import dev.loopspec.internal.conformance.plan.axes.Probe;
import dev.loopspec.internal.conformance.programs.Program;
import dev.loopspec.internal.conformance.programs.SmallProgram;
import dev.loopspec.internal.conformance.spec.Spec;
import dev.loopspec.internal.fixtures.StoredFixture;
import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.internal.spec.check.RuleId;
import dev.loopspec.internal.spec.edits.Edits;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.spi.Capability;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One test case: a program, the conditions under which to run it, and where the program comes from.
 */
public record Case(Program program, Conditions conditions, Origin origin) {
  /** Returns the case for a small scenario that the kit has generated. */
  public static Case of(Scenario scenario, Variation variation, Origin.Generated origin) {
    return new Case(new SmallProgram(scenario), Conditions.of(variation), origin);
  }

  /** Returns the case for a large stress program (a "probe") at the given size. */
  public static Case of(Probe probe, int size) {
    return new Case(
        probe.program().resized(size),
        probe.conditions(),
        new Origin.OnAxis(probe.axis(), probe.isRace()));
  }

  /**
   * Returns one case for each scenario ("variant") of a fixture, adapted to what the loop under
   * test can run.
   */
  static Stream<Case> of(StoredFixture stored, boolean isOwn, Subject subject) {
    // A Java loop has no promises, so each promise job becomes a microtask. Fixtures for the rules
    // about promises are not converted, because microtasks would not test those rules.
    boolean asMicrotasks = subject.isJava() && !isAboutPromises(stored);
    return stored.fixture().variants().stream()
        .map(
            variant ->
                new Case(
                    new SmallProgram(
                        asMicrotasks
                            ? Edits.withoutPromises(variant.scenario())
                            : variant.scenario()),
                    Conditions.PLAIN,
                    new Origin.Recorded(stored, variant.orders(), isOwn)));
  }

  /** Whether a fixture is for one of the rules about promises. */
  public static boolean isAboutPromises(StoredFixture stored) {
    return stored
        .rule()
        .filter(rule -> RuleId.of(rule).group() == RuleId.Group.PROMISES)
        .isPresent();
  }

  /**
   * Returns a copy that runs under another variation. A variation is a special condition of a run,
   * such as I/O being completed by other threads.
   */
  public Case under(Variation variation) {
    return new Case(program, new Conditions(variation, conditions.limit()), origin);
  }

  /**
   * Returns a copy with another program. The copy does not count as a fixture, because the outputs
   * that were recorded from Node do not apply to the new program.
   */
  public Case with(Program other) {
    return new Case(
        other, conditions, origin instanceof Origin.Recorded ? Origin.Generated.DIRECTED : origin);
  }

  /** The fixture that this case comes from, if any. */
  public Optional<StoredFixture> fixture() {
    return origin instanceof Origin.Recorded from ? Optional.of(from.stored()) : Optional.empty();
  }

  /**
   * Whether this case comes from one of the kit's fixtures, and is reported under that fixture's
   * rule.
   */
  public boolean isBundled() {
    return origin instanceof Origin.Recorded from && !from.isOwn();
  }

  /**
   * Whether this case comes from a fixture that is reported as a separate test, and not under a
   * rule. The user's fixtures are reported that way.
   */
  public boolean isOwn() {
    return origin instanceof Origin.Recorded from && from.isOwn();
  }

  /** Whether this case is one of the large stress programs that test size, time or threads. */
  public boolean isLarge() {
    return origin instanceof Origin.OnAxis;
  }

  /**
   * What this case stresses, if anything: size, time or threads. A small scenario whose final wait
   * is measured counts as a test of time.
   */
  public Optional<Axis> axis() {
    return origin instanceof Origin.OnAxis from
        ? Optional.of(from.axis())
        : Optional.of(Axis.TIME).filter(time -> origin == Origin.Generated.WAIT);
  }

  /** Whether this case looks for a race condition between threads. */
  public boolean isRace() {
    return origin instanceof Origin.OnAxis from && from.isRace();
  }

  /**
   * Whether this case is worth running at other sizes, to find the smallest size that fails. A case
   * with slow I/O is not, because the run at each size would have to wait for that I/O again.
   */
  public boolean canBeResized() {
    return isLarge()
        && !isRace()
        && !(conditions.variation() instanceof Variation.CompletedByThreads threads
            && !threads.ioTime().isZero());
  }

  /** The rule that this case was written to test, if any. */
  public Optional<Rule> purpose() {
    return fixture().flatMap(StoredFixture::rule).or(program::purpose);
  }

  /** Whether this case comes from a fixture that tests the given rule. */
  public boolean isFor(Rule rule) {
    return fixture().flatMap(StoredFixture::rule).filter(rule::equals).isPresent();
  }

  /** Whether this case is the example that the spec shows for the given rule. */
  public boolean isExampleOf(Rule rule) {
    return fixture().filter(Spec.of(rule)::hasAsExample).isPresent();
  }

  /**
   * This case as JavaScript: the fixture's script if there is one, and otherwise a script that is
   * generated from the program.
   */
  public String script() {
    return fixture()
        .map(StoredFixture::script)
        .filter(script -> !script.isEmpty())
        .orElseGet(program::script);
  }

  /** The capabilities that this case needs and that the given loop lacks. */
  public Set<Capability> missingFrom(Subject subject) {
    Set<Capability> missing = program.scenario().needs();
    missing.removeAll(subject.capabilities());
    return missing;
  }
}
