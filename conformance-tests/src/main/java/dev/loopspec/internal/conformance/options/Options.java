package dev.loopspec.internal.conformance.options;

import dev.loopspec.rules.Rule;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * What a user's settings come to. Settings changes only a fresh copy, and the kit only reads one.
 */
public final class Options {
  /** How many random scenarios are played unless the user says. */
  public static final int SCENARIOS = 2000;

  private static final int THOROUGH_SCENARIOS = 100_000;

  public boolean strict;
  public boolean thorough;
  public boolean requireAll;
  public long seed = 1;
  public OptionalInt scenarios = OptionalInt.empty();
  public OptionalInt parallelism = OptionalInt.empty();
  public Set<Rule> knownBroken = Set.of();
  public List<String> only = List.of();
  public Optional<Path> replay = Optional.empty();
  public Optional<Path> fixtures = Optional.empty();

  /** The defaults. */
  public Options() {}

  /** A copy. */
  public Options(Options other) {
    strict = other.strict;
    thorough = other.thorough;
    requireAll = other.requireAll;
    seed = other.seed;
    scenarios = other.scenarios;
    parallelism = other.parallelism;
    knownBroken = other.knownBroken;
    only = other.only;
    replay = other.replay;
    fixtures = other.fixtures;
  }

  /** How many random scenarios to play. */
  public int scenarioCount() {
    return scenarios.orElse(thorough ? THOROUGH_SCENARIOS : SCENARIOS);
  }
}
