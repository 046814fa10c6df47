package dev.loopspec.system;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopspec.cli.Run;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Prints how long the commands take, from the start of their process, beside an empty command. */
@Tag("benchmark")
class CommandBenchmarkTest {
  private static final String TWENTY_CALLBACKS =
      """
      const log = (text) => () => console.log(text);
      require('fs').readFile(__filename, () => {
        for (const n of [1, 2, 3, 4]) {
          setTimeout(log(`timeout ${n}`), n * n);
          setImmediate(log(`immediate ${n}`));
          process.nextTick(log(`tick ${n}`));
          Promise.resolve().then(log(`then ${n}`));
        }
        setTimeout(() => setImmediate(() => setTimeout(log('last'), 1)), 3);
      });
      """;

  @Test
  void secondsPerCommand(@TempDir Path folder) throws Exception {
    Path script = Run.write(folder.resolve("twenty.js"), TWENTY_CALLBACKS);
    double empty = medianSeconds("--version");
    for (String[] command :
        List.of(
            new String[] {"check"},
            new String[] {"check", "--runtime", Run.node(24)},
            new String[] {"explain", script.toString(), "--runtime", Run.node(24)})) {
      double seconds = medianSeconds(command);
      System.out.printf(
          "%s%s: %.1f s, %.0f times --version%n",
          command[0], command.length > 1 ? " on Node 24" : "", seconds, seconds / empty);
    }
  }

  private static double medianSeconds(String... args) throws Exception {
    List<String> command =
        Stream.concat(Stream.of(Run.ROOT.resolve("loopspec").toString()), Stream.of(args)).toList();
    double[] seconds = new double[3];
    for (int run = 0; run < seconds.length; run++) {
      long start = System.nanoTime();
      assertEquals(
          0,
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start()
              .waitFor());
      seconds[run] = (System.nanoTime() - start) / 1e9;
    }
    Arrays.sort(seconds);
    return seconds[1];
  }
}
