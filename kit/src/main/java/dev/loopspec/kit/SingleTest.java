package dev.loopspec.kit;

import dev.loopspec.api.PublicApi;
import java.util.List;

/**
 * The whole check as one test, for a build that does not run on the JUnit Platform and would
 * otherwise pass with nothing checked. It is not abstract, or Gradle would not show it to TestNG.
 */
@PublicApi
public class SingleTest {
  SingleTest() {}

  /** JUnit 4 and TestNG call this; its name is what an old Surefire looks for. */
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
