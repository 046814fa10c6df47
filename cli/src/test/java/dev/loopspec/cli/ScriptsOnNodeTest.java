package dev.loopspec.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loopspec.internal.fixtures.Fixture;
import dev.loopspec.internal.fixtures.FixtureJson;
import dev.loopspec.internal.fixtures.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Recording and explaining scripts as people write them. */
@Tag("node")
class ScriptsOnNodeTest {
  private static final String NODE = Run.node(24);

  @TempDir Path folder;

  private Path script(String name, String text) {
    return Run.write(folder.resolve(name), text);
  }

  private Run explain(String text) {
    return Run.of("explain", script("bug.js", text), "--runtime", NODE, "--json", "--time", 120);
  }

  @Test
  void recordingAgainLeavesTheBytesAloneAndAnotherNodeAddsToThem() {
    Path script =
        script(
            "naïve bug.js",
            "#!/usr/bin/env node\r\nsetImmediate(() => console.log('später'));\r\nprocess.nextTick(() => console.log('früh'));\r\n");
    Path fixture = folder.resolve("naïve bug.json");
    Run.of("record", script, "--runtime", NODE).exits(0);
    String first = TextFiles.read(fixture);
    Run.of("record", script, "--runtime", NODE).exits(0).says("unchanged");
    assertEquals(first, TextFiles.read(fixture));
    Run.of("record", script, "--runtime", Run.node(20)).exits(0).says("updated");
    Fixture.Variant variant = FixtureJson.read(fixture).variants().get(0);
    assertEquals(2, variant.recordings().size());
    assertEquals(List.of(List.of("früh", "später")), variant.orders());
    Run.of("check", "--fixtures", folder, "--only", "naïve bug").exits(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      value = {
        "process.stdout.write('a'); process.nextTick(() => require('fs').writeSync(1, 'b\\n')); setImmediate(() => console.info('c')); # ab|c",
        "\uFEFFconsole.log('with a mark'); # with a mark",
        "(async () => { for (let i = 0; i < 5000; i++) await null; console.log('deep'); })(); setImmediate(() => console.log('next')); # deep|next",
        "const t = require('timers/promises'); t.setImmediate().then(() => { console.log('a'); return t.setTimeout(1); }).then(() => console.log('b')); # a|b",
        "const fs = require('fs'); for (const n of 'ab') fs.readFile(__filename, () => console.log(n)); # a|b,b|a",
        "require('stream').Readable.from(['x', 'y']).on('data', console.log).on('end', () => console.log('end')); # x|y|end",
        "require('zlib').gzip('x', () => { setTimeout(console.log, 0, 'b'); setImmediate(console.log, 'a'); }); # a|b",
        "const a = new (require('async_hooks').AsyncResource)('x'); a.runInAsyncScope(() => setImmediate(console.log, 'b')); console.log('a'); # a|b",
        "let n = 0; const i = setInterval(() => { console.log(++n); if (n === 2) clearInterval(i); }, 1); # 1|2",
        "Promise.race([require('timers/promises').setTimeout(5000, 'slow', { ref: false }), require('fs/promises').readFile(__filename).then(() => 'read')]).then(console.log); # read,slow",
        "const fs = require('fs'), b = Buffer.alloc(1); fs.read(fs.openSync(__filename), b, 0, 1, 0, () => {}); setImmediate(() => console.log(b[0] > 0)); # false,true",
        "const fs = require('fs'), f = __filename + '.txt'; fs.writeFileSync(f, ''); fs.symlinkSync(f, f + '.link'); fs.appendFile(f, 'x', () => {}); fs.stat(f + '.link', (e, s) => console.log(s.size)); # 0,1",
        "const http = require('http'), server = http.createServer((q, r) => r.end()).listen(0, '127.0.0.1', async () => { for (const n of 'ab') await new Promise((done) => http.get({ host: '127.0.0.1', port: server.address().port }, (r) => r.resume().on('close', () => setImmediate(done, console.log(n, r.req.reusedSocket))))); server.close(); }); # a false|b true",
        "process.chdir(__dirname); require('fs').stat('bug.js', (error) => console.log(error?.code ?? 'found')); process.chdir('..'); # ENOENT,found",
        "const fs = require('fs'), fd = fs.openSync(__filename); fs.fstat(fd, (error, stats) => console.log(error?.code ?? stats.isFile())); fs.closeSync(fd); fs.openSync(__dirname); # EBADF,false,true",
        "let x = 'no'; setTimeout(() => { x = 'yes'; }); setImmediate(() => console.log(x)); # no,yes",
        "const { stat } = require('fs/promises'); Promise.all(['a', 'b'].map((n) => stat('.').then(() => console.log(n)))).then(() => console.log('done')); # a|b|done,b|a|done",
        "require('dns').lookup('127.0.0.1', () => console.log('a')); require('fs').opendir('.', (e, dir) => dir.close(() => console.log('b'))); # a|b",
        "setTimeout(console.log, 1, 'timeout'); setImmediate(console.log, 'immediate'); for (const end = Date.now() + 9; Date.now() < end;); # timeout|immediate"
      })
  void itListsTheOutputs(String script, String outputs) {
    assertEquals(List.of(outputs.split(",", -1)), explain(script).exits(0).outputs());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      value = {
        "console.log(process.pid); # differs even between runs with the same timing",
        "require('os').freemem(); # uses os.freemem, which loopspec does not control (line 1)",
        "require('fs').stat('.', () => console.log(performance.now() > 5000)); # reads the clock after asynchronous I/O",
        "require('readline').createInterface(require('stream').Readable.from([String.fromCharCode(13)])); # crlfDelay",
        "const fs = require('fs'); fs.mkdir(__dirname + '/a/b', { recursive: true }, () => {}); fs.existsSync(__dirname + '/a'); # while a long operation on that file",
        "new WeakRef({}); # uses WeakRef, which loopspec does not control (line 1)",
        "require('inspector'); # uses inspector, which loopspec does not control (line 1)",
        "console.log(new Date().getDay() > 6); # the date or the time of day",
        "const fs = require('fs'), d = fs.mkdtempSync(__filename); fs.rmdirSync(d); d.endsWith('1'); # name of a temporary file",
        "const fs = require('fs'); fs.writeFileSync(__filename + '.txt', ''); fs.statSync(__filename + '.txt').mtimeMs; # timestamp of a file",
        "const fs = require('fs'), b = Buffer.from('a'); fs.write(fs.openSync(__filename + '.txt', 'w'), b, () => {}); b[0] = 0; # changes a buffer",
        "console.log(Math.random() < 2); # random numbers",
        "new (require('worker_threads').Worker)('0', { eval: true }); # worker thread",
        "require('child_process').execFile('true', () => console.log('done')); # child process",
        "for (const n of 'abcdefg') require('fs').stat('.', () => console.log(n)); # than could be tried within the time limit"
      })
  void itSaysWhyAnAnswerIsIncomplete(String script, String reason) {
    JsonNode result =
        Run.of("explain", script("bug.js", script), "--runtime", NODE, "--json", "--time", 2)
            .exits(3)
            .json();
    assertFalse(result.path("complete").asBoolean());
    assertTrue(
        result.path("incomplete").toString().contains(reason),
        result.path("incomplete").toString());
    assertFalse(result.path("outputs").isEmpty());
  }

  @Test
  void aScriptThatCannotRunIsRefusedAndNothingIsLeft() {
    explain("console.log('a');\nlet = = 1;").isRefusedWith("line 2: SyntaxError");
    explain("require('./missing');").isRefusedWith("Cannot find module");
    Run.of("record", script("bug.js", "setInterval(() => {}, 50);"), "--runtime", NODE)
        .isRefusedWith("did not end");
    Run.of("record", script("bug.js", "0"), "--runtime", Run.node(10))
        .isRefusedWith("Node 20 or later");
    assertFalse(Files.exists(folder.resolve("bug.json")));
    assertEquals(List.of(), ProcessHandle.current().descendants().toList());
  }
}
