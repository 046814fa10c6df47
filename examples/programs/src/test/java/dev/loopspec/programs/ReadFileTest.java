package dev.loopspec.programs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadFileTest {
  @Test
  void printsWhatTheManualSays(@TempDir Path folder) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ReadFile.run(
        Files.writeString(folder.resolve("file"), "hello"),
        new PrintStream(out, true, StandardCharsets.UTF_8));
    assertEquals(
        Manual.blocks("text"), List.of(out.toString(StandardCharsets.UTF_8).lines().toList()));
  }
}
