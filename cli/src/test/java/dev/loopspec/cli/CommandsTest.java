package dev.loopspec.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loopspec.internal.fixtures.TextFiles;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the commands that run without Node. */
class CommandsTest {
  @TempDir Path folder;

  static final class Exploding implements EventLoop {
    Exploding() {
      throw new IllegalStateException("no selector\nsecond line");
    }

    @Override
    public Set<Capability> capabilities() {
      return Set.of();
    }

    @Override
    public void run(Runnable main) {}
  }

  static final class TicksOnAStack implements EventLoop {
    private final Deque<Runnable> ticks = new ArrayDeque<>();

    @Override
    public Set<Capability> capabilities() {
      return Set.of(Capability.TICK, Capability.ENDS_WHEN_IDLE);
    }

    @Override
    public void run(Runnable main) {
      for (Runnable next = main; next != null; next = ticks.poll()) {
        next.run();
      }
    }

    @Override
    public void nextTick(Runnable callback) {
      ticks.push(callback);
    }
  }

  @Test
  void aClassThatCannotServeGetsOneLine() {
    Run.of("check", "--loop", "no.Such").isRefusedWith("class no.Such was not found");
    Run.of("check", "--loop", "java.lang.String").isRefusedWith("is not a loop");
    Run.of("check", "--loop", Exploding.class.getName())
        .isRefusedWith("threw on creation: java.lang.IllegalStateException: no selector");
    Run.of("check", "--loop", EventLoop.class.getName()).isRefusedWith("must be a concrete class");
    Run.of("check", "--loop", "a.B", "--classpath", folder.resolve("none"))
        .isRefusedWith("does not exist");
  }

  @Test
  void badUsageGetsOneLine() {
    Run.of("check", "--runtime", "no-such-runtime").isRefusedWith("cannot start 'no-such-runtime'");
    Run.of("check", "--loop", "a.B", "--runtime", "node").isRefusedWith("give only one of");
    Run.of("check", "--classpath", folder).isRefusedWith("name that class with --loop");
    Run.of("check", "--scenarios", -1).isRefusedWith("from 0 to");
    Run.of("check", "--known-broken", "drain.tick-first")
        .isRefusedWith("did you mean 'drain.ticks-first'?");
    Run.of("check", "--only", "check.inorder").isRefusedWith("did you mean 'check.in-order'?");
    Run.of("rules", "timers.not-erly").isRefusedWith("did you mean 'timers.not-early'?");
    Run.of("explain", folder.resolve("none.json")).isRefusedWith("no such file");
    Run.of("frobnicate").isRefusedWith("frobnicate");
  }

  @Test
  void aFaultIsReportedAndCanBeReplayedOrListed() {
    String loop = TicksOnAStack.class.getName();
    Run run =
        Run.of("check", "--loop", loop, "--scenarios", 20)
            .exits(1)
            .says("drain.ticks-in-order broken (MUST)")
            .says("--only drain.ticks-in-order");
    String saved =
        run.out()
            .lines()
            .filter(line -> line.startsWith("Saved: "))
            .findFirst()
            .orElseThrow()
            .substring(7);
    assertEquals(
        List.of("drain.ticks-in-order"),
        Run.of("check", "--loop", loop, "--replay", saved, "--json").exits(1).rulesWith("broken"));
    Run.of("check", "--replay", saved).exits(0);
    Run.of("check", "--loop", loop, "--scenarios", 20, "--known-broken", "drain.ticks-in-order")
        .exits(0)
        .says("drain.ticks-in-order (known)");
  }

  @Test
  void oneRuleOrFixtureRunsAlone() {
    assertEquals(
        List.of("check.in-order"),
        Run.of("check", "--only", "check.in-order", "--json").exits(0).rulesWith("held"));
    assertEquals(
        1,
        Run.of("check", "--only", "programs/await-tick-counts", "--json")
            .exits(0)
            .json()
            .path("scenarios")
            .asInt());
  }

  @Test
  void theReasonsAreTheCheckers() {
    JsonNode why =
        Run.of(
                "explain",
                Run.FIXTURES.resolve("timers.by-list/later-deadline-goes-first.json"),
                "--json")
            .exits(0)
            .json()
            .path("outputs")
            .get(0)
            .path("why");
    assertEquals(
        List.of("timers.same-delay-in-order", "timers.by-list", "timers.run-when-due"),
        why.findValuesAsText("rule"));
  }

  @Test
  void aFixtureIsKnownByItsEndingInUpperCaseToo() {
    Path race = Run.FIXTURES.resolve("timers.clock-slack/timeout-or-immediate-from-main.json");
    Run.of(
            "explain",
            Run.write(folder.resolve("RACE.JSON"), TextFiles.read(race)),
            "--runtime",
            "no-such-runtime")
        .exits(0)
        .says("permits 2 outputs");
  }

  @Test
  void aFixtureIsExplainedWithoutNode() {
    Path race = Run.FIXTURES.resolve("timers.clock-slack/timeout-or-immediate-from-main.json");
    Run run = Run.of("explain", race, "--json", "--runtime", "no-such-runtime").exits(0);
    assertEquals(List.of("immediate|timeout", "timeout|immediate"), run.outputs());
    assertTrue(run.json().path("complete").asBoolean());
    Run.of("explain", race)
        .says("allowing Node's thread to pause for up to 5 ms in total")
        .says("whether timeout 'timeout' is due yet");
  }

  /**
   * Each row is what Bun, Deno or Node 10 prints for a script, or an output that is wrong in
   * another way.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "programs/classic-read-file; tick|timeout|immediate; 2; check.after-poll",
        "programs/classic-read-file; tick|immediate; 3; callbacks.none-lost",
        "programs/classic-read-file; tick|tick|immediate|timeout; 2; callbacks.run-once",
        "programs/overdue-timer-at-startup; config loaded|first job|watchdog; 2; timers.first-pass",
        "programs/unhandled-rejection-timing; next in line|tick|nobody caught: disk full|logged it|follow-up; 1; drain.after-each-callback",
        "programs/unhandled-rejection-timing; tick|next in line|nobody caught: disk full|logged it|follow-up; 2; rejections.after-the-drain",
        "programs/socket-close-phase; tick|client closed false|check 1|check 2|timer; 2; check.after-poll",
        "programs/timer-lists-by-duration; short, due at 20|long, due at 35|short, due at 50; 2; timers.by-list",
        "exit.before-exit/before-exit-revives; beforeExit 1|immediate|beforeExit 2|tick|exit; 6; exit.microtasks-run",
        "close.newest-first/close-after-check-newest-first; close 1|close 2|immediate|timeout; 1; check.after-poll",
        "close.newest-first/close-after-check-newest-first; immediate|close 1|close 2|timeout; 2; close.newest-first",
        "timers.interval-rejoins/interval-rejoins-after-its-callback; interval 1|interval 2|timeout; 2; timers.interval-rejoins",
        "timers.list-keeps-place/cleared-unref-timer-leaves-its-list; delay 5|delay 20; 1; timers.list-keeps-place",
        "timers.refresh-too-late/refresh-from-a-tick-does-not-postpone; a|immediate|b; 2; timers.refresh-too-late",
        "pending.again-after-poll/pending-from-poll; immediate|pending; 1; pending.again-after-poll",
        "drain.microtasks-to-the-end/tick-from-microtask-waits; m1|tick|m2|m3; 2; drain.microtasks-to-the-end",
        "unref.still-runs/overdue-unref-timer-runs-in-last-turn; ''; 1; unref.still-runs",
        "unref.does-not-hold/unref-work-alone-never-runs; main|never; 2; unref.does-not-hold",
        "errors.drain-resumes/throw-in-a-tick; k1|caught|k2|microtask|immediate|timeout; 5; timers.first-pass",
        "errors.drain-resumes/throw-delays-the-drain; i1|caught|tick|i2; 0; permitted"
      })
  void anOutputIsJudged(String fixture, String lines, int line, String rule) {
    Path got = Run.write(folder.resolve("got.txt"), lines.replace('|', '\n'));
    JsonNode verdict =
        Run.of("explain", Run.FIXTURES.resolve(fixture + ".json"), "--output", got, "--json")
            .exits(line == 0 ? 0 : 1)
            .json();
    assertEquals(
        line + " " + rule,
        verdict.path("line").asInt() + " " + verdict.path("rule").asText("permitted"));
  }

  @Test
  void anOutputIsReadAsPeopleSaveIt() {
    Path got =
        Run.write(folder.resolve("got é.txt"), "\uFEFFtick \r\nimmediate\r\ntimeout\r\n\r\n");
    Run.of("explain", Run.FIXTURES.resolve("programs/classic-read-file.json"), "--output", got)
        .exits(0)
        .says("Permitted");
  }

  @Test
  void anOutputFromAPowerShellRedirectIsRead() throws IOException {
    Path got =
        Files.writeString(
            folder.resolve("got.txt"),
            "\uFEFFtick\r\nimmediate\r\ntimeout\r\n",
            StandardCharsets.UTF_16LE);
    Run.of("explain", Run.FIXTURES.resolve("programs/classic-read-file.json"), "--output", got)
        .exits(0);
  }

  @Test
  void controlCharactersInAnOutputStayText() {
    Path got = Run.write(folder.resolve("got.txt"), "\u001b[2Jtick\n");
    Run.of("explain", Run.FIXTURES.resolve("programs/classic-read-file.json"), "--output", got)
        .exits(1)
        .says("\\u001b[2Jtick");
  }
}
