package dev.loopspec.internal.kit;

import dev.loopspec.kit.Conformance;
import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;

/**
 * Stops the conformance check from running twice. On the JUnit Platform, the Jupiter engine runs
 * the check. This filter hides the check's other entry point, {@code testLoopspec}, from the JUnit
 * 4 and TestNG engines.
 */
public final class OneTestFilter implements PostDiscoveryFilter {
  /** JUnit creates this class as a service. */
  public OneTestFilter() {}

  @Override
  public FilterResult apply(TestDescriptor test) {
    // If JUnit 4 cannot instantiate the class, it reports that as a test named initializationError.
    String name =
        test.getSource().orElse(null) instanceof MethodSource method
            ? method.getMethodName()
            : test.getDisplayName();
    return FilterResult.includedIf(
        !(Set.of("testLoopspec", "initializationError").contains(name) && isOurs(test)));
  }

  private static boolean isOurs(TestDescriptor test) {
    return test.getSource().orElse(null) instanceof ClassSource source
        ? Conformance.class.isAssignableFrom(source.getJavaClass())
        : test.getParent().filter(OneTestFilter::isOurs).isPresent();
  }
}
