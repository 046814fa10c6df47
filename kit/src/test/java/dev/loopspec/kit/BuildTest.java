package dev.loopspec.kit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopspec.internal.conformance.text.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BuildTest {
  private static final Map<String, String> ONLY = Map.of("only", "check.in-order");

  @TempDir Path folder;
  private final Properties properties = new Properties();

  private Build build(Shell shell) {
    return new Build("a.MyTest", properties, folder.resolve("module"), shell);
  }

  @Test
  void mavenIsGivenTheSettingsAgain() {
    properties.putAll(
        Map.of(
            "loopspec.parallelism",
            "1",
            "loopspec.replay",
            "old.json",
            "test",
            "MyTest",
            "other",
            "x"));
    assertEquals(
        "mvn verify -Dloopspec.only=check.in-order -Dloopspec.parallelism=1 -Dtest=MyTest",
        build(Shell.POSIX).again(ONLY));
    assertEquals(folder.resolve("module/target/loopspec"), build(Shell.POSIX).outputFolder());
  }

  @Test
  void aWrapperIsUsedAsTheShellNeedsIt() throws IOException {
    Files.createFile(folder.resolve("mvnw"));
    assertEquals(
        ".\\mvnw verify '-Dloopspec.only=check.in-order'", build(Shell.POWERSHELL).again(ONLY));
  }

  @Test
  void gradleRunsTheClassAgain() throws IOException {
    Files.createFile(Files.createDirectory(folder.resolve("module")).resolve("build.gradle.kts"));
    assertEquals("gradle test --tests a.MyTest", build(Shell.POSIX).again(ONLY));
    assertEquals(folder.resolve("module/build/loopspec"), build(Shell.POSIX).outputFolder());
  }
}
