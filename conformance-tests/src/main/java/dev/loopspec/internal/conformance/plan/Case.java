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

/** A program to play, how to play it, and where it comes from. */
public record Case(Program program, Conditions conditions, Origin origin) {
  /** A small scenario that the kit has generated. */
  public static Case of(Scenario scenario, Variation variation, Origin.Generated origin) {
    return new Case(new SmallProgram(scenario), Conditions.of(variation), origin);
  }

  /** A probe's program at some size. */
  public static Case of(Probe probe, int size) {
    return new Case(
        probe.program().resized(size),
        probe.conditions(),
        new Origin.OnAxis(probe.axis(), probe.isRace()));
  }

  /** One case for each variant of a fixture, adapted to what the subject can run. */
  static Stream<Case> of(StoredFixture stored, boolean isOwn, Subject subject) {
    // A Java loop has no promises, so each promise job becomes a microtask. That is not done for
    // the rules about promises, which it would not test.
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

  /** The same case with another variation. */
  public Case under(Variation variation) {
    return new Case(program, new Conditions(variation, conditions.limit()), origin);
  }

  /**
   * A copy with another program. It no longer counts as a fixture, because the recorded outputs do
   * not apply to the new program.
   */
  public Case with(Program other) {
    return new Case(
        other, conditions, origin instanceof Origin.Recorded ? Origin.Generated.DIRECTED : origin);
  }

  /** Its fixture, if it comes from one. */
  public Optional<StoredFixture> fixture() {
    return origin instanceof Origin.Recorded from ? Optional.of(from.stored()) : Optional.empty();
  }

  /** Whether it comes from one of the kit's fixtures, and is reported under that fixture's rule. */
  public boolean isBundled() {
    return origin instanceof Origin.Recorded from && !from.isOwn();
  }

  /** Whether it comes from a fixture that gets a test of its own, as the user's fixtures do. */
  public boolean isOwn() {
    return origin instanceof Origin.Recorded from && from.isOwn();
  }

  /** Whether it is one of the large programs that test size, time or threads. */
  public boolean isLarge() {
    return origin instanceof Origin.OnAxis;
  }

  /** The axis that it lies on, if any. The waits that are measured belong to the axis of time. */
  public Optional<Axis> axis() {
    return origin instanceof Origin.OnAxis from
        ? Optional.of(from.axis())
        : Optional.of(Axis.TIME).filter(time -> origin == Origin.Generated.WAIT);
  }

  /** Whether it is a race between threads. */
  public boolean isRace() {
    return origin instanceof Origin.OnAxis from && from.isRace();
  }

  /**
   * Whether it is worth playing at other sizes. A case with slow I/O is not, because each size
   * would have to wait for that I/O again.
   */
  public boolean canBeResized() {
    return isLarge()
        && !isRace()
        && !(conditions.variation() instanceof Variation.CompletedByThreads threads
            && !threads.ioTime().isZero());
  }

  /** The rule that it was written to test, if any. */
  public Optional<Rule> purpose() {
    return fixture().flatMap(StoredFixture::rule).or(program::purpose);
  }

  /** Whether it comes from a fixture of this rule. */
  public boolean isFor(Rule rule) {
    return fixture().flatMap(StoredFixture::rule).filter(rule::equals).isPresent();
  }

  /** Whether it is the example that the spec shows for this rule. */
  public boolean isExampleOf(Rule rule) {
    return fixture().filter(Spec.of(rule)::hasAsExample).isPresent();
  }

  /** Its fixture's script, or else its program's. */
  public String script() {
    return fixture()
        .map(StoredFixture::script)
        .filter(script -> !script.isEmpty())
        .orElseGet(program::script);
  }

  /** The capabilities that it needs and a subject lacks. */
  public Set<Capability> missingFrom(Subject subject) {
    Set<Capability> missing = program.scenario().needs();
    missing.removeAll(subject.capabilities());
    return missing;
  }
}
