package dev.loopspec.reference.io;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(value = OS.LINUX, disabledReason = "descriptors are counted in /proc")
class SoakTest {
  private static final int CONNECTIONS = 1000;

  @Test
  void churnLosesNoCallbackAndLeaksNoDescriptor() {
    // The JDK opens a few descriptors of its own on first use, and keeps them.
    new Churn(1, Duration.ZERO).run();
    long before = openDescriptors();

    Churn churn = new Churn(CONNECTIONS, Duration.ofSeconds(Long.getLong("soak.seconds", 0)));
    long whenIdle = churn.run();

    System.out.printf(
        "%d connections; %d descriptors before, %d when idle, %d after%n",
        churn.opened, before, whenIdle, openDescriptors());
    assertEquals(churn.expected, churn.histories);
    assertTrue(churn.opened >= (long) CONNECTIONS * Churn.Ending.values().length);
    assertTrue(whenIdle <= churn.descriptorsAtStart, "a socket outlived its close callback");
    assertTrue(openDescriptors() <= before, "a descriptor outlived the loop");
  }

  /** Sockets and selectors only, since the JVM opens and closes files of its own at any time. */
  static long openDescriptors() {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      return descriptors.filter(SoakTest::isSocketOrSelector).count();
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  private static boolean isSocketOrSelector(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString().matches("(socket|anon_inode):.*");
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }
}
