package dev.loopspec.internal.harness;

import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.Capability;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/**
 * The thing that is being checked: a Java loop, an embedded JavaScript engine, or a runtime such as
 * Bun. To "play" a scenario, which is a test program in the form of data, is to run it on the
 * subject.
 */
public interface Subject extends AutoCloseable {
  /** The given capabilities, minus those that only a JavaScript engine can have. */
  static Set<Capability> inJava(Set<Capability> claimed) {
    Set<Capability> has = EnumSet.complementOf(EnumSet.of(Capability.PROMISES, Capability.AWAIT));
    has.retainAll(claimed);
    return has;
  }

  /** The subject's name in reports. */
  String name();

  /** The features that the subject has. */
  Set<Capability> capabilities();

  /** Whether the subject can schedule a callback of this kind. */
  default boolean has(Kind kind) {
    return kind.capability().map(capabilities()::contains).orElse(true);
  }

  /** Starts to play a scenario on a fresh loop. This method may be called from many threads. */
  Playing start(Scenario scenario, Conditions conditions);

  /** Plays a scenario until it ends or seems to hang. */
  default Trace play(Scenario scenario, Conditions conditions) {
    try (Playing run = start(scenario, conditions)) {
      return run.watch(Patience.of(scenario, conditions).allowingForLoad()).trace();
    }
  }

  /** Like {@link #play(Scenario, Conditions)}, under the default conditions. */
  default Trace play(Scenario scenario) {
    return play(scenario, Conditions.PLAIN);
  }

  /**
   * Whether the subject is a Java loop. Tests about threads, and about which class of error is
   * thrown, apply only to Java loops.
   */
  default boolean isJava() {
    return true;
  }

  /**
   * The maximum number of callbacks of this kind that can be waiting at once. The limit comes from
   * the kit or the operating system, and is not a fault of the subject.
   */
  default int mostWaiting(Kind kind) {
    return Integer.MAX_VALUE;
  }

  /** Whether {@link Variation.Simple#REUSES_PROCESS} makes this subject's runs faster. */
  default boolean gainsFromReuse() {
    return false;
  }

  /**
   * Returns the means to run ordinary scripts on the subject, or empty if the subject cannot
   * execute JavaScript.
   */
  default Optional<Scripts> scripts() {
    return Optional.empty();
  }

  /** The default time limit for one run of a large program. */
  default Duration runLimit() {
    return Duration.ofMillis(2500);
  }

  /** How many scenarios should be played at the same time. */
  int parallelism();

  /**
   * Whether the subject's timers follow real time, so that its sleeping and waking can be measured.
   */
  default boolean onRealClock() {
    return true;
  }

  /**
   * Returns a view of this subject for which the kit does not wait for the loop to end by itself. A
   * subject that does not support such a view returns itself.
   */
  default Subject neverEnding() {
    return this;
  }

  @Override
  default void close() {}
}
