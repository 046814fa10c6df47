package dev.loopspec.internal.harness;

import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.Capability;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/** The thing that is being checked: a Java loop, an embedded JavaScript engine, or a runtime. */
public interface Subject extends AutoCloseable {
  /** The given capabilities, minus those that only a JavaScript engine can have. */
  static Set<Capability> inJava(Set<Capability> claimed) {
    Set<Capability> has = EnumSet.complementOf(EnumSet.of(Capability.PROMISES, Capability.AWAIT));
    has.retainAll(claimed);
    return has;
  }

  /** What reports call it. */
  String name();

  /** What it can play. */
  Set<Capability> capabilities();

  /** Whether it can schedule a callback of this kind. */
  default boolean has(Kind kind) {
    return kind.capability().map(capabilities()::contains).orElse(true);
  }

  /** Starts to play a scenario on a fresh loop. It may be called from many threads. */
  Playing start(Scenario scenario, Conditions conditions);

  /** Plays a scenario until it ends or seems to hang. */
  default Trace play(Scenario scenario, Conditions conditions) {
    try (Playing run = start(scenario, conditions)) {
      return run.watch(Patience.of(scenario, conditions).allowingForLoad()).trace();
    }
  }

  /** The same, with no variation. */
  default Trace play(Scenario scenario) {
    return play(scenario, Conditions.PLAIN);
  }

  /** Whether the subject is a Java loop. Only then do threads and the class of an error matter. */
  default boolean isJava() {
    return true;
  }

  /**
   * The most callbacks of a kind that can wait at once. The limit comes from the kit or the system,
   * and is no fault of the subject.
   */
  default int mostWaiting(Kind kind) {
    return Integer.MAX_VALUE;
  }

  /** Whether {@link Variation.Simple#REUSES_PROCESS} makes its runs faster. */
  default boolean gainsFromReuse() {
    return false;
  }

  /** Runs plain scripts on the subject. It is empty if the subject cannot execute JavaScript. */
  default Optional<Scripts> scripts() {
    return Optional.empty();
  }

  /** The default time limit for one run of a large program. */
  default Duration runLimit() {
    return Duration.ofMillis(2500);
  }

  /** How many scenarios are worth playing side by side. */
  int parallelism();

  /** Whether its timers follow real time, so that sleeping and waking can be measured. */
  default boolean onRealClock() {
    return true;
  }

  /**
   * The same subject, treated as if it did not end by itself. A subject that cannot be played that
   * way returns itself.
   */
  default Subject neverEnding() {
    return this;
  }

  @Override
  default void close() {}
}
