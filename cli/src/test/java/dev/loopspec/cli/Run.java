package dev.loopspec.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loopspec.internal.fixtures.TextFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The result of running the {@code loopspec} command once. */
public record Run(int status, String out, String err) {
  public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  public static final Path FIXTURES = ROOT.resolve("fixtures/src/main/resources/loopspec-fixtures");
  public static final List<Integer> MAJORS = List.of(20, 22, 24, 26);

  public static final boolean ON_ALL_VERSIONS = System.getProperty("versions", "").equals("all");

  public static Run of(Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.run(
            new PrintWriter(out),
            new PrintWriter(err),
            Arrays.stream(args).map(Object::toString).toArray(String[]::new));
    return new Run(status, out.toString(), err.toString());
  }

  /**
   * Runs the command in a new JVM with a heap of 256 MB. The caller may configure the process
   * further.
   */
  public static Run inJvm(Path folder, Consumer<ProcessBuilder> setUp, Object... args) {
    ProcessBuilder builder = jvm(folder, args);
    setUp.accept(builder);
    try {
      Process process = builder.start();
      if (!process.waitFor(2, TimeUnit.MINUTES)) {
        process.destroyForcibly();
      }
      return new Run(
          process.waitFor(),
          TextFiles.read(folder.resolve("out.txt")),
          TextFiles.read(folder.resolve("err.txt")));
    } catch (IOException | InterruptedException error) {
      throw new AssertionError(error);
    }
  }

  /**
   * Prepares a new JVM for the command. It runs in the folder, and prints to out.txt and err.txt
   * there.
   */
  public static ProcessBuilder jvm(Path folder, Object... args) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    Arrays.stream(args).map(Object::toString).forEach(command::add);
    Path out = folder.resolve("out.txt");
    Path err = folder.resolve("err.txt");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder
        .environment()
        .keySet()
        .removeAll(List.of("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"));
    return builder;
  }

  /** Compiles one of scripts/mocks into the folder, and returns the value for LD_PRELOAD. */
  public static String mock(Path folder, String name) throws IOException, InterruptedException {
    String library = folder.resolve(name + ".so").toString();
    String source = ROOT.resolve("scripts/mocks/" + name + ".c").toString();
    assertEquals(
        0,
        new ProcessBuilder("cc", "-shared", "-fPIC", "-o", library, source, "-ldl")
            .start()
            .waitFor());
    return library;
  }

  /**
   * Chooses the versions of Node for a test case. With {@code -Dversions=all}, these are all that
   * can run it. Otherwise one is chosen from the case's name, so that the cases are spread over the
   * versions.
   */
  public static List<Integer> majorsFor(String name, Predicate<Integer> isAble) {
    List<Integer> able = MAJORS.stream().filter(isAble).toList();
    return ON_ALL_VERSIONS ? able : List.of(able.get(Math.floorMod(name.hashCode(), able.size())));
  }

  /** Returns the path at which scripts/fetch-node installs this version. */
  public static String node(int major) {
    return ROOT.resolve(".runtimes/node-" + major + "/bin/node").toString();
  }

  public static Path write(Path file, String text) {
    TextFiles.write(file, text);
    return file;
  }

  public Run exits(int expected) {
    assertEquals(expected, status, out + err);
    return this;
  }

  public Run says(String part) {
    assertTrue(out.contains(part), out + err);
    return this;
  }

  /**
   * Asserts that the input was refused with a one-line message, and that nothing else was printed.
   */
  public void isRefusedWith(String part) {
    exits(2);
    assertEquals("", out);
    assertEquals(1, err.lines().count(), err);
    assertTrue(err.contains(part), err);
  }

  public JsonNode json() {
    try {
      return new ObjectMapper().readTree(out);
    } catch (JsonProcessingException error) {
      throw new AssertionError(out + err, error);
    }
  }

  public List<String> rulesWith(String status) {
    return json()
        .path("rules")
        .valueStream()
        .filter(rule -> rule.path("status").asText().equals(status))
        .map(rule -> rule.path("id").asText())
        .toList();
  }

  public List<String> outputs() {
    return json()
        .path("outputs")
        .valueStream()
        .map(
            output ->
                output
                    .path("lines")
                    .valueStream()
                    .map(JsonNode::asText)
                    .collect(Collectors.joining("|")))
        .sorted()
        .toList();
  }
}
