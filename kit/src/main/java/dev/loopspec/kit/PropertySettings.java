package dev.loopspec.kit;

import dev.loopspec.internal.spec.spelling.Spelling;
import dev.loopspec.verdict.Settings;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Reads settings from {@code -Dloopspec.*} properties. They override the settings of a test class.
 */
final class PropertySettings {
  private static final String PREFIX = "loopspec.";
  private static final Map<String, BiFunction<Settings, String, Settings>> SETTERS =
      Map.of(
          "strict",
          (settings, value) -> settings.strict(flag(value)),
          "thorough",
          (settings, value) -> settings.thorough(flag(value)),
          "requireAll",
          (settings, value) -> settings.requireAll(flag(value)),
          "seed",
          (settings, value) -> settings.seed(Long.parseLong(value)),
          "scenarios",
          (settings, value) -> settings.scenarios(Integer.parseInt(value)),
          "parallelism",
          (settings, value) -> settings.parallelism(Integer.parseInt(value)),
          "knownBroken",
          (settings, value) -> settings.knownBroken(value.split("\\s*,\\s*", -1)),
          "only",
          (settings, value) -> settings.only(value.split("\\s*,\\s*", -1)),
          "replay",
          (settings, value) -> settings.replay(Path.of(value)),
          "fixtures",
          (settings, value) -> settings.fixtures(Path.of(value)));

  /**
   * Properties that are not settings. They tell this repository's own test suite which loop to
   * check.
   */
  private static final Set<String> OTHERS = Set.of("loop", "classpath");

  private PropertySettings() {}

  static Settings apply(Settings base, Properties properties) {
    Settings settings = base;
    for (String key : new TreeSet<>(properties.stringPropertyNames())) {
      String name = key.startsWith(PREFIX) ? key.substring(PREFIX.length()) : "";
      String value = properties.getProperty(key, "").strip();
      if (name.isEmpty() || OTHERS.contains(name)) {
        continue;
      }
      var setter = SETTERS.get(name);
      if (setter == null) {
        throw new IllegalArgumentException(
            Spelling.unknown(
                "setting",
                key,
                Stream.concat(SETTERS.keySet().stream(), OTHERS.stream())
                    .map(PREFIX::concat)
                    .sorted()
                    .toList()));
      }
      try {
        settings = value.isEmpty() ? settings : setter.apply(settings, value);
      } catch (IllegalArgumentException bad) {
        throw new IllegalArgumentException(
            "-D"
                + key
                + ": "
                + (bad instanceof NumberFormatException
                    ? "'" + value + "' is not a whole number, or is too large"
                    : bad.getMessage()),
            bad);
      }
    }
    return settings;
  }

  private static boolean flag(String value) {
    if (!value.equals("true") && !value.equals("false")) {
      throw new IllegalArgumentException("'" + value + "' is neither true nor false");
    }
    return value.equals("true");
  }
}
