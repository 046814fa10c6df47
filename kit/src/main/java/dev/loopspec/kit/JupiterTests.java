package dev.loopspec.kit;

import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;

/** Reports each {@link Finding} as a dynamic test of JUnit Jupiter. */
final class JupiterTests {
  /**
   * The source location that each test reports to JUnit. If a test's source were a method, Surefire
   * would name the test after that method, and not after the test's rule.
   */
  private static final URI SOURCE = URI.create("classpath:/dev/loopspec/rules/SPEC.md");

  private JupiterTests() {}

  /**
   * Wraps the tests in a container. Surefire reports the container's name as the tests' class name.
   */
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
