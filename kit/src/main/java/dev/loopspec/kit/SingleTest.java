package dev.loopspec.kit;

import dev.loopspec.api.PublicApi;
import java.util.List;

/**
 * Runs the whole conformance check as one JUnit 4 or TestNG test. Without this class, a build that
 * does not use the JUnit Platform would pass without checking anything. The class is not abstract,
 * because Gradle hides an abstract class from TestNG.
 */
@PublicApi
public class SingleTest {
  SingleTest() {}

  /**
   * JUnit 4 and TestNG call this. Its name starts with "test" so that an old Surefire finds it too.
   */
  @org.junit.Test
  @org.testng.annotations.Test
  public final void testLoopspec() {
    List<Finding> failures =
        ((Conformance) this).findings().stream().filter(Finding::fails).toList();
    if (!failures.isEmpty()) {
      throw new ConformanceError(failures);
    }
  }
}
