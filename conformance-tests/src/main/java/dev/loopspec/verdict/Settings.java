package dev.loopspec.verdict;

import dev.loopspec.api.PublicApi;
import dev.loopspec.internal.conformance.options.Options;
import dev.loopspec.internal.spec.check.Rulebook;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How to check a loop. Immutable: each setter returns a changed copy. */
@PublicApi
public final class Settings {
  /** The most random scenarios in one check. */
  public static final int MOST_SCENARIOS = 1_000_000;

  private static final int MOST_SIDE_BY_SIDE = 1024;

  private final Options options;

  private Settings(Options options) {
    this.options = options;
  }

  /** Every bundled fixture and 2,000 random scenarios of seed 1. */
  public static Settings defaults() {
    return new Settings(new Options());
  }

  /** For the kit itself; no part of the API. */
  public Options options() {
    return new Options(options);
  }

  private Settings with(Consumer<Options> change) {
    Options copy = options();
    change.accept(copy);
    return new Settings(copy);
  }

  /** Whether differing from a SHOULD rule fails the check. */
  public Settings strict(boolean on) {
    return with(copy -> copy.strict = on);
  }

  /**
   * Whether lacking any capability up to {@code EXIT} fails the check. Newer ones are never
   * required.
   */
  public Settings requireAll(boolean on) {
    return with(copy -> copy.requireAll = on);
  }

  /** The seed of the random scenarios. */
  public Settings seed(long value) {
    return with(copy -> copy.seed = value);
  }

  /** Whether to go much further, for a nightly build. It takes minutes, and prints its progress. */
  public Settings thorough(boolean on) {
    return with(copy -> copy.thorough = on);
  }

  /** How many random scenarios to play. Below 2,000, sizes and waits shrink in proportion. */
  public Settings scenarios(int count) {
    return with(
        copy -> copy.scenarios = OptionalInt.of(within("scenarios", count, 0, MOST_SCENARIOS)));
  }

  /** How many loops run side by side; 1 for loops that share state. */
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
   * Plays only the fixtures of these rules or with these ids, or these axes, and no random
   * scenario.
   */
  public Settings only(String... ids) {
    return with(copy -> copy.only = List.of(ids));
  }

  /** Plays only a scenario that an earlier failure saved. */
  public Settings replay(Path file) {
    return with(copy -> copy.replay = Optional.of(file));
  }

  /** Also plays the fixtures in this folder. */
  public Settings fixtures(Path folder) {
    return with(copy -> copy.fixtures = Optional.of(folder));
  }

  private static int within(String name, int value, int least, int most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          name + " must be from " + least + " to " + most + ", not " + value);
    }
    return value;
  }
}
