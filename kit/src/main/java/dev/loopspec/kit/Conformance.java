package dev.loopspec.kit;

import dev.loopspec.api.PublicApi;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.verdict.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** The common base class of {@link EventLoopConformance} and {@link EngineConformance}. */
@PublicApi
public abstract class Conformance extends SingleTest {
  private static final Path OWN_FIXTURES = Path.of("src", "test", "resources", "loopspec");

  Conformance() {}

  abstract Subject subject();

  /**
   * Override this to change the default settings. A {@code -Dloopspec.*} property overrides what is
   * set here.
   */
  protected Settings configure(Settings defaults) {
    return defaults;
  }

  /** Runs the check, and returns its results as tests. JUnit calls this method. */
  @TestFactory
  public final Stream<DynamicNode> loopspec() {
    return Stream.of(JupiterTests.of(getClass().getName(), findings()));
  }

  final List<Finding> findings() {
    Settings defaults =
        Files.isDirectory(OWN_FIXTURES)
            ? Settings.defaults().fixtures(OWN_FIXTURES)
            : Settings.defaults();
    return Findings.of(this::subject, () -> configure(defaults), Build.inUse(getClass().getName()));
  }
}
