package dev.loopspec.verdict;

import dev.loopspec.api.PublicApi;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.rules.Rule;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The settings for checking a loop. This class is immutable: each setter returns a changed copy.
 *
 * <p>A scenario is a small test program in the form of data. A fixture is a scenario together with
 * the outputs that real Node printed for it.
 */
@PublicApi
public final class Settings {
  /** The largest number of random scenarios that one check can run. */
  public static final int MOST_SCENARIOS = 1_000_000;

  /** The default number of random scenarios. */
  public static final int DEFAULT_SCENARIOS = 2000;

  private static final int THOROUGH_SCENARIOS = 100_000;
  private static final int MOST_SIDE_BY_SIDE = 1024;

  private boolean strict;
  private boolean thorough;
  private boolean requireAll;
  private long seed = 1;
  private OptionalInt scenarios = OptionalInt.empty();
  private OptionalInt parallelism = OptionalInt.empty();
  private Set<Rule> knownBroken = Set.of();
  private List<String> only = List.of();
  private Optional<Path> replay = Optional.empty();
  private Optional<Path> fixtures = Optional.empty();

  private Settings() {}

  /**
   * Returns the default settings, which run every fixture that comes with the kit, and 2,000 random
   * scenarios with seed 1.
   */
  public static Settings defaults() {
    return new Settings();
  }

  private Settings with(Consumer<Settings> change) {
    Settings copy = new Settings();
    copy.strict = strict;
    copy.thorough = thorough;
    copy.requireAll = requireAll;
    copy.seed = seed;
    copy.scenarios = scenarios;
    copy.parallelism = parallelism;
    copy.knownBroken = knownBroken;
    copy.only = only;
    copy.replay = replay;
    copy.fixtures = fixtures;
    change.accept(copy);
    return copy;
  }

  /** Whether differing from a SHOULD rule fails the check. */
  public Settings strict(boolean on) {
    return with(copy -> copy.strict = on);
  }

  /**
   * Whether lacking a capability fails the check. A Java loop is never required to have promises.
   */
  public Settings requireAll(boolean on) {
    return with(copy -> copy.requireAll = on);
  }

  /** The seed of the random scenarios. */
  public Settings seed(long value) {
    return with(copy -> copy.seed = value);
  }

  /**
   * Whether to run far more and larger scenarios, as for a nightly build. Such a check takes
   * minutes, and prints its progress.
   */
  public Settings thorough(boolean on) {
    return with(copy -> copy.thorough = on);
  }

  /**
   * How many random scenarios to run. With fewer than 2,000, the sizes and delays of the stress
   * tests shrink in proportion too.
   */
  public Settings scenarios(int count) {
    return with(
        copy -> copy.scenarios = OptionalInt.of(within("scenarios", count, 0, MOST_SCENARIOS)));
  }

  /** How many instances of the loop run in parallel. Use 1 if the instances share state. */
  public Settings parallelism(int count) {
    return with(
        copy ->
            copy.parallelism = OptionalInt.of(within("parallelism", count, 1, MOST_SIDE_BY_SIDE)));
  }

  /** Adds rules that the loop is known to break. They are reported, and do not fail the check. */
  public Settings knownBroken(String... ids) {
    return with(
        copy ->
            copy.knownBroken =
                Stream.concat(copy.knownBroken.stream(), Arrays.stream(ids).map(Rulebook::byId))
                    .collect(Collectors.toUnmodifiableSet()));
  }

  /**
   * Restricts the check to what these ids name. An id can name a rule (to run its fixtures), a
   * single fixture, or one of the stress tests {@code size}, {@code time} and {@code threads}. A
   * stress test also runs the kit's fixtures and its systematic scenarios. No small random
   * scenarios are run.
   */
  public Settings only(String... ids) {
    return with(copy -> copy.only = List.of(ids));
  }

  /** Runs only a scenario that an earlier failure saved. */
  public Settings replay(Path file) {
    return with(copy -> copy.replay = Optional.of(file));
  }

  /** Also runs the fixtures in this folder. */
  public Settings fixtures(Path folder) {
    return with(copy -> copy.fixtures = Optional.of(folder));
  }

  /** Whether SHOULD rules fail the check. */
  public boolean isStrict() {
    return strict;
  }

  /** Whether the check runs far more and larger scenarios than usual. */
  public boolean isThorough() {
    return thorough;
  }

  /** Whether a missing capability fails the check. */
  public boolean requiresAll() {
    return requireAll;
  }

  /** The seed of the random scenarios. */
  public long getSeed() {
    return seed;
  }

  /** How many random scenarios are run. */
  public int getScenarios() {
    return scenarios.orElse(thorough ? THOROUGH_SCENARIOS : DEFAULT_SCENARIOS);
  }

  /** How many instances of the loop run in parallel; empty if the kit decides. */
  public OptionalInt getParallelism() {
    return parallelism;
  }

  /** The rules that are listed as known to be broken. */
  public Set<Rule> getKnownBroken() {
    return knownBroken;
  }

  /** The ids that were given to {@link #only}; empty for a full check. */
  public List<String> getOnly() {
    return only;
  }

  /** The saved scenario to run, if any. */
  public Optional<Path> getReplay() {
    return replay;
  }

  /** The folder of the user's own fixtures, if any. */
  public Optional<Path> getFixtures() {
    return fixtures;
  }

  private static int within(String name, int value, int least, int most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          name + " must be from " + least + " to " + most + ", not " + value);
    }
    return value;
  }
}
