package dev.loopspec.internal.conformance.plan;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.conformance.plan.axes.Axis;
import dev.loopspec.internal.fixtures.FixtureFolder;
import dev.loopspec.internal.fixtures.FixtureJson;
import dev.loopspec.internal.fixtures.StoredFixture;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.internal.spec.spelling.Spelling;
import dev.loopspec.rules.Rule;
import dev.loopspec.verdict.Settings;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The fixtures and stress tests that the settings ask for.
 *
 * @param bundled the fixtures that come with the kit
 * @param own the fixtures that are each reported as a separate test, such as the user's fixtures or
 *     the saved scenario to replay
 * @param whole whether this is a full check, which also runs random scenarios
 * @param axes what to stress with large programs: any of size, time and threads
 */
public record Selection(
    List<StoredFixture> bundled, List<StoredFixture> own, boolean whole, Set<Axis> axes) {
  /** Reads the selection from the settings, and throws if an id names no rule, fixture or axis. */
  public static Selection of(Settings settings) {
    if (settings.getReplay().isPresent()) {
      Path file = settings.getReplay().get();
      return new Selection(
          List.of(),
          List.of(new StoredFixture(file.toString(), FixtureJson.read(file), "")),
          false,
          Set.of());
    }
    List<StoredFixture> own = settings.getFixtures().map(FixtureFolder::read).orElse(List.of());
    if (settings.getOnly().isEmpty()) {
      return new Selection(FixtureFolder.bundled(), own, true, EnumSet.allOf(Axis.class));
    }
    List<String> ids =
        Stream.of(
                Rulebook.all().stream().map(Rule::id),
                Arrays.stream(Axis.values()).map(Axis::toString),
                Stream.concat(FixtureFolder.bundled().stream(), own.stream())
                    .map(StoredFixture::id))
            .flatMap(Function.identity())
            .toList();
    for (String id : settings.getOnly()) {
      if (!ids.contains(id)) {
        throw new IllegalArgumentException(Spelling.unknown("rule or fixture", id, ids));
      }
    }
    Predicate<StoredFixture> wanted =
        fixture ->
            settings.getOnly().contains(fixture.id())
                || fixture.rule().map(Rule::id).filter(settings.getOnly()::contains).isPresent();
    Set<Axis> axes =
        Arrays.stream(Axis.values())
            .filter(axis -> settings.getOnly().contains(axis.toString()))
            .collect(Collectors.toSet());
    if (!axes.isEmpty()) {
      // Run the kit's fixtures even if only a stress test is selected. They show which rules the
      // loop breaks in small programs too, so that those failures are not put down to size, time or
      // threads.
      return new Selection(
          FixtureFolder.bundled(), own.stream().filter(wanted).toList(), false, axes);
    }
    Map<Boolean, List<StoredFixture>> byHavingRule =
        FixtureFolder.bundled().stream()
            .filter(wanted)
            .collect(Collectors.partitioningBy(fixture -> fixture.rule().isPresent()));
    // A selected fixture that belongs to no rule is reported as a separate test.
    return new Selection(
        requireNonNull(byHavingRule.get(true)),
        Stream.concat(requireNonNull(byHavingRule.get(false)).stream(), own.stream().filter(wanted))
            .toList(),
        false,
        Set.of());
  }
}
