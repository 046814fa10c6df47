package dev.loopspec.kit;

import dev.loopspec.internal.conformance.text.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The Maven or Gradle build that is running a test class.
 *
 * @param testClass the name of that class
 * @param properties the system properties of the tests
 * @param folder the folder of the module
 * @param shell the shell that the build was started from
 */
record Build(String testClass, Properties properties, Path folder, Shell shell) {
  static Build inUse(String testClass) {
    return new Build(
        testClass, System.getProperties(), Path.of("").toAbsolutePath(), Shell.inUse());
  }

  /**
   * Whether this is a Gradle build. Gradle sets a system property, but that is missing when an IDE
   * runs the tests. So without the property, we look at which build files exist.
   */
  private boolean isGradle() {
    return properties.containsKey("org.gradle.test.worker")
        || (!Files.exists(folder.resolve("pom.xml"))
            && Stream.of("build.gradle", "build.gradle.kts")
                .map(folder::resolve)
                .anyMatch(Files::exists));
  }

  Path outputFolder() {
    return folder.resolve(isGradle() ? "build" : "target").resolve("loopspec");
  }

  /**
   * Returns the shell command that runs the check again. If {@code narrowed} is not empty, its
   * settings replace any {@code loopspec.only} and {@code loopspec.replay} properties of this run.
   */
  String again(Map<String, String> narrowed) {
    if (isGradle()) {
      // Gradle does not pass -D options on to the tests. So the command runs the whole class again,
      // with the same settings.
      return shell.command(List.of(program("gradlew", "gradle"), "test", "--tests", testClass));
    }
    SortedMap<String, String> given = new TreeMap<>();
    for (String key : properties.stringPropertyNames()) {
      if (key.startsWith("loopspec.")
          || key.equals("test")
          || key.equals("surefire.failIfNoSpecifiedTests")) {
        given.put(key, properties.getProperty(key, ""));
      }
    }
    if (!narrowed.isEmpty()) {
      given.keySet().removeAll(Set.of("loopspec.only", "loopspec.replay"));
      narrowed.forEach((name, value) -> given.put("loopspec." + name, value));
    }
    List<String> words = new ArrayList<>(List.of(program("mvnw", "mvn"), "verify"));
    given.forEach((key, value) -> words.add("-D" + key + "=" + value));
    return shell.command(words);
  }

  private String program(String wrapper, String installed) {
    return Stream.iterate(folder, Objects::nonNull, Path::getParent)
            .anyMatch(above -> Files.exists(above.resolve(wrapper)))
        ? shell.local(wrapper)
        : installed;
  }
}
