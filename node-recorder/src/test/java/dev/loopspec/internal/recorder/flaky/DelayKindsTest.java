package dev.loopspec.internal.recorder.flaky;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopspec.internal.harness.runtime.RuntimeLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * On every version of Node, flaky finds each kind of operation that it can delay, and delaying it
 * really holds the program up.
 */
@Tag("node")
class DelayKindsTest {
  private static final int DELAY_MS = 150;
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final TestCommand.Limits LIMITS =
      new TestCommand.Limits(MINUTE, MINUTE, any -> false);

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          START          | stat          | fs.stat('.', done)
          START          | writeFile     | fs.promises.writeFile(__filename + '.txt', 'a').then(done)
          COMPLETION     | readFile      | fs.readFile(__filename, done)
          COMPLETION     | close         | fs.promises.open(__filename).then((file) => file.close()).then(done)
          COMPLETION     | pbkdf2        | crypto.pbkdf2('a', 'b', 1, 8, 'sha1', done)
          COMPLETION     | zlib job      | require('zlib').gzip('a', done)
          COMPLETION     | name lookup   | require('dns').lookup('localhost', done)
          SOCKET         | write         | net.createServer((peer) => peer.on('data', done)).listen(0, '127.0.0.1', function () { const own = net.connect(this.address().port, '127.0.0.1', () => setTimeout(() => own.write('a'), 20)); })
          PROCESS        | child process | require('child_process').execFile(process.execPath, ['-e', '0'], done)
          PROCESS        | worker        | new (require('worker_threads').Worker)('', { eval: true }).on('exit', done)
          STALL_BEFORE   | new Date      | new Date(); done()
          STALL_AFTER    | timer         | setTimeout(done, 1)
          STALL_WHEN_DUE | timer         | setTimeout(done, 40)
          """)
  void aDelayHoldsTheProgramUp(Place.How how, String what, String code) throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("a.js"),
            "const [fs, net, crypto] = ['fs', 'net', 'crypto'].map(require), start = process.uptime();\n"
                + "const done = () => process.exit(1000 * (process.uptime() - start) > "
                + (DELAY_MS - 5)
                + " ? 7 : 0);\n"
                + code);
    for (int major :
        System.getProperty("versions", "").equals("all")
            ? List.of(20, 22, 24, 26)
            : List.of(what.length() % 2 == 0 ? 20 : 26)) {
      try (RuntimeLauncher launcher = new RuntimeLauncher()) {
        TestCommand command =
            new TestCommand(
                launcher, List.of("../.runtimes/node-" + major + "/bin/node", script.toString()));
        Collection<Place> places = command.run(List.of(), Scope.EVERYTHING, LIMITS).places.values();
        Place place =
            places.stream()
                .filter(one -> one.how() == how && one.what().contains(what))
                .findFirst()
                .orElseThrow(() -> new AssertionError("Node " + major + ": " + places));
        assertEquals(3, place.user().orElseThrow().number());
        List<Delay> delays = List.of(new Delay(place.id(), DELAY_MS, 0));
        TestRun run = command.run(delays, Scope.EVERYTHING, LIMITS);
        assertEquals(delays, run.appliedOf(delays), "Node " + major);
        assertEquals(7, run.status, "Node " + major);
      }
    }
  }
}
