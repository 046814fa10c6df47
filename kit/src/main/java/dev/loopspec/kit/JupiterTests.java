package dev.loopspec.kit;

import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;

/** Findings as tests of JUnit Jupiter. */
final class JupiterTests {
  /**
   * Surefire names a test that has a method as its source after that method, and any other as we
   * do.
   */
  private static final URI SOURCE = URI.create("classpath:/dev/loopspec/rules/SPEC.md");

  private JupiterTests() {}

  /** The tests in a container, whose name Surefire takes for that of their class. */
  static DynamicNode of(String name, List<Finding> findings) {
    return DynamicContainer.dynamicContainer(
        name,
        findings.stream()
            .map(
                finding -> DynamicTest.dynamicTest(finding.name(), SOURCE, () -> report(finding))));
  }

  private static void report(Finding finding) {
    if (finding.fails()) {
      throw new ConformanceError(List.of(finding));
    }
    Assumptions.assumeTrue(finding.passes(), finding.full());
  }
}
