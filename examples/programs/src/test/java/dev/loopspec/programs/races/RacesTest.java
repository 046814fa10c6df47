package dev.loopspec.programs.races;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Each service in this package has a test named racy, which must fail, and one named fixed. */
class RacesTest {
  @ParameterizedTest
  @ValueSource(
      classes = {
        AccessRevocation.class,
        PaymentRetry.class,
        ConnectTimeout.class,
        PriceRetry.class
      })
  void theRaceIsFoundAndTheFixPasses(Class<?> service) {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request().selectors(selectClass(service)).build(),
            listener);
    TestExecutionSummary summary = listener.getSummary();
    assertEquals(1, summary.getTestsSucceededCount());
    TestExecutionSummary.Failure failure = summary.getFailures().get(0);
    assertTrue(failure.getTestIdentifier().getDisplayName().startsWith("racy"));
    assertTrue(
        failure.getException().getMessage().contains("AssertionFailedError"),
        failure.getException().getMessage());
  }
}
