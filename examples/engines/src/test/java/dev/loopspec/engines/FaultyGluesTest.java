package dev.loopspec.engines;

import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.loopspec.internal.conformance.Check;
import dev.loopspec.internal.conformance.report.Status;
import dev.loopspec.internal.conformance.report.Summary;
import dev.loopspec.internal.conformance.report.Verdict;
import dev.loopspec.internal.harness.engine.EngineSubject;
import dev.loopspec.verdict.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.graalvm.polyglot.Source;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Faulty glues and polyfills, which a model wrote from the spec with no sight of the kit. {@code
 * -Dscenarios=2000} gives each the default settings.
 */
class FaultyGluesTest {
  private static final Path FAULTS = Path.of("src/test/resources/faults");

  static List<String> faults() throws IOException {
    try (Stream<Path> files = Files.list(FAULTS)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.matches(System.getProperty("fault", ".*")))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("faults")
  void isCaught(String fault) throws IOException {
    String globals =
        Graal.resource("node-globals.js").getCharacters().toString().strip().replaceFirst(";$", "");
    Source patched =
        Source.create(
            "js",
            "(host) => { const events = (\n%s\n)(host); {\n%s\n} return events; }"
                .formatted(globals, Files.readString(FAULTS.resolve(fault))));
    Verdict verdict =
        Check.run(
            new EngineSubject(fault, () -> new GraalOnTheLoop(patched)),
            Settings.defaults().scenarios(Integer.getInteger("scenarios", 0)));
    System.out.println(fault + ": " + verdict.with(Status.BROKEN));
    assertNotEquals(List.of(), verdict.with(Status.BROKEN), Summary.of(verdict));
  }
}
