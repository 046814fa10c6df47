package dev.loopspec.internal.recorder.flaky;

import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Says which of a command's tests to run.
 *
 * @param testsByFile the files to run, each with the names of the tests to run in it. An empty map
 *     means all files, and an empty set means all the tests of that file.
 */
record Scope(Map<String, Set<String>> testsByFile) {
  static final Scope EVERYTHING = new Scope(Map.of());

  /**
   * A scope that runs only these tests. If the file of any of them is unknown, everything is run.
   */
  static Scope of(Collection<TestId> tests, Predicate<String> runsWhole) {
    if (tests.stream().anyMatch(test -> test.file().isEmpty())) {
      return EVERYTHING;
    }
    Map<String, Set<String>> byFile =
        tests.stream()
            .collect(
                Collectors.groupingBy(
                    TestId::file, Collectors.mapping(TestId::name, Collectors.toSet())));
    byFile.replaceAll(
        (file, names) -> runsWhole.test(file) || names.contains("") ? Set.of() : names);
    return new Scope(byFile);
  }

  static Scope filesOf(Collection<TestId> tests) {
    return of(tests, file -> true);
  }
}
