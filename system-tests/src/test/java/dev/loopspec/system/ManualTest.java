package dev.loopspec.system;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.JavaClasses;
import dev.loopspec.api.PublicApi;
import dev.loopspec.cli.Run;
import dev.loopspec.internal.fixtures.TextFiles;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every command and code sample in the manual is run: here, or where it is quoted from. */
class ManualTest {
  private static final Pattern SAMPLE =
      Pattern.compile("(?ms)^```(sh|java|xml|kotlin|json|text)\\n(.*?)^```");
  private static final Pattern IMPORT = Pattern.compile("(?m)^import ([\\w.]+\\.(\\w+));");
  private static final Pattern TYPE = Pattern.compile("(?<![\\w.\"])[A-Z][a-z]\\w*");
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]+)");

  /** Pages that are written by a command, or whose samples have a test beside their code. */
  private static final Set<String> TESTED_ELSEWHERE =
      Set.of("scoreboard.md", "reference-loop.md", "reference-loop-speed.md");

  private static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(Run.ROOT.resolve("docs"))) {
      return Stream.concat(
              Stream.of(Run.ROOT.resolve("README.md")),
              docs.filter(file -> file.toString().endsWith(".md")))
          .toList();
    }
  }

  private static List<String> samples(Predicate<String> language) throws IOException {
    return pages().stream()
        .filter(page -> !TESTED_ELSEWHERE.contains(page.getFileName().toString()))
        .flatMap(page -> SAMPLE.matcher(TextFiles.read(page)).results())
        .filter(found -> language.test(found.group(1)))
        .map(found -> found.group(2))
        .toList();
  }

  private static Stream<String> commands() throws IOException {
    return samples("sh"::equals).stream()
        .flatMap(String::lines)
        .map(line -> line.replaceFirst(" +#.*", ""))
        .distinct();
  }

  private static boolean runsHere(String command) {
    return command.startsWith("./loopspec") && !command.contains("example.MyLoop");
  }

  static Stream<String> ownCommands() throws IOException {
    return commands().filter(ManualTest::runsHere);
  }

  private static String squeezed(String text) {
    return IMPORT.matcher(text).replaceAll("").replaceAll("\\s+", "");
  }

  @Test
  void everyOtherSampleIsQuotedFromSomethingThatRuns() throws IOException {
    StringBuilder running = new StringBuilder();
    for (String place :
        List.of(
            "examples/consumer/src",
            "examples/consumer/pom.xml",
            "examples/consumer/build.gradle.kts",
            "scripts/test-consumer",
            "kit/src/test/java",
            "reference-impl/src/test/java/dev/loopspec/explore",
            "examples/engines/src/test/java",
            "conformance-tests/src/test/java/dev/loopspec/internal/conformance",
            "reference-impl/src/test/java/dev/loopspec/oracle")) {
      try (Stream<Path> files = Files.walk(Run.ROOT.resolve(place))) {
        files
            .filter(Files::isRegularFile)
            .forEach(file -> running.append(squeezed(TextFiles.read(file))));
      }
    }
    Stream<String> quoted =
        Stream.concat(
            samples(language -> !language.equals("sh")).stream(),
            commands().filter(command -> !runsHere(command)));
    assertEquals(
        List.of(), quoted.filter(sample -> running.indexOf(squeezed(sample)) < 0).toList());
  }

  @Test
  void aJavaSampleImportsItsTypesAndOursArePublicApi() throws IOException {
    JavaClasses ours = ArchitectureTest.ALL;
    for (Path page : pages()) {
      for (MatchResult sample :
          SAMPLE
              .matcher(TextFiles.read(page))
              .results()
              .filter(found -> found.group(1).equals("java"))
              .toList()) {
        Set<String> known =
            new HashSet<>(
                Set.of(
                    "Override",
                    "String",
                    "Void",
                    "SearchBox",
                    "MyLoop",
                    "MyLoopTest",
                    "GraalOnTheLoop",
                    "GraalOnTheLoopTest"));
        for (MatchResult type : IMPORT.matcher(sample.group(2)).results().toList()) {
          known.add(type.group(2));
          assertTrue(
              type.group(1).startsWith("java.")
                  || ours.get(type.group(1)).isAnnotatedWith(PublicApi.class),
              type.group());
        }
        assertEquals(
            List.of(),
            TYPE.matcher(sample.group(2))
                .results()
                .map(MatchResult::group)
                .filter(type -> !known.contains(type))
                .toList(),
            sample.group());
      }
    }
  }

  @Test
  void everyLinkLeadsToAFile() throws IOException {
    assertEquals(
        List.of(),
        Stream.concat(pages().stream(), Stream.of(Run.ROOT.resolve("spec/SPEC.md")))
            .flatMap(
                page ->
                    LINK.matcher(TextFiles.read(page))
                        .results()
                        .map(link -> page.resolveSibling(link.group(1))))
            .filter(file -> !Files.exists(file))
            .toList());
  }

  @Tag("node")
  @ParameterizedTest
  @MethodSource("ownCommands")
  void aCommandSucceeds(String command) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-c", command)
            .directory(Run.ROOT.toFile())
            .redirectErrorStream(true);
    builder
        .environment()
        .merge(
            "PATH",
            Path.of(Run.node(24)).getParent().toString(),
            (path, node) -> node + File.pathSeparator + path);
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertEquals(0, process.waitFor(), command + "\n" + output);
  }
}
