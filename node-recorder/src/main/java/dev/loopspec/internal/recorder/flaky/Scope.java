package dev.loopspec.internal.recorder.flaky;

import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;

/**
 * The part of a test command that needs to run.
 *
 * @param skippedFiles the test files that need not
 * @param onlyTest the name of the one test that does, or empty for all
 */
record Scope(Set<String> skippedFiles, String onlyTest) {
  static final Scope EVERYTHING = new Scope(Set.of(), "");

  /** Only the files of some tests, or everything if one of those files is not known. */
  static Scope filesOf(Collection<TestId> tests, Set<String> allFiles) {
    Set<String> skipped = new TreeSet<>(allFiles);
    tests.forEach(test -> skipped.remove(test.file()));
    return tests.stream().anyMatch(test -> test.file().isEmpty())
        ? EVERYTHING
        : new Scope(skipped, "");
  }

  Scope only(TestId test) {
    return new Scope(skippedFiles, test.name());
  }
}
