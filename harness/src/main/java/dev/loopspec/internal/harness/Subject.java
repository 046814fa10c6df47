package dev.loopspec.internal.harness;

import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.Capability;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/** What a check is about: a Java loop, an embedded JavaScript engine, or a runtime. */
public interface Subject extends AutoCloseable {
  /** Some capabilities, without those that no Java loop can have. */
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

  /** Whether it is called from Java, so that threads and the class of an error matter to it. */
  default boolean isJava() {
    return true;
  }

  /** How many callbacks of a kind can wait at once, for a reason that is no fault of its own. */
  default int mostWaiting(Kind kind) {
    return Integer.MAX_VALUE;
  }

  /** Whether {@link Variation.Simple#REUSES_PROCESS} makes its runs faster. */
  default boolean gainsFromReuse() {
    return false;
  }

  /** The way to run plain scripts on it, if it speaks JavaScript. */
  default Optional<Scripts> scripts() {
    return Optional.empty();
  }

  /** After this long one large run is cut, by default. */
  default Duration runLimit() {
    return Duration.ofMillis(2500);
  }

  /** How many scenarios are worth playing side by side. */
  int parallelism();

  /** Whether its timers follow real time, so that sleeping and waking can be measured. */
  default boolean onRealClock() {
    return true;
  }

  /** The same subject, no longer waited for to end by itself, if it can be played that way. */
  default Subject neverEnding() {
    return this;
  }

  @Override
  default void close() {}
}
