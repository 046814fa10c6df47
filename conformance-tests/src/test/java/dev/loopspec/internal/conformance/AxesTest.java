package dev.loopspec.internal.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.conformance.output.Outputs;
import dev.loopspec.internal.conformance.report.FailureReport;
import dev.loopspec.internal.conformance.report.ReachText;
import dev.loopspec.internal.conformance.report.Status;
import dev.loopspec.internal.conformance.report.Summary;
import dev.loopspec.internal.conformance.report.Verdict;
import dev.loopspec.internal.conformance.report.html.VerdictPage;
import dev.loopspec.internal.fixtures.TextFiles;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.loop.LoopSubject;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.loops.AxisFaults;
import dev.loopspec.loops.VirtualSubject;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.scenario.Kind;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.verdict.Settings;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AxesTest {
  private static final Settings QUICK = Settings.defaults().scenarios(100);

  private static Supplier<EventLoop> faulty(String name) {
    return AxisFaults.NEAR.stream()
        .filter(fault -> fault.name().equals(name))
        .findFirst()
        .orElseThrow()
        .loop();
  }

  @Test
  void aLoopOnAVirtualClockGetsEveryDelayAndChainInFull() {
    Verdict verdict =
        Check.run(
            LoopSubject.of(ReferenceLoop::onVirtualClock), QUICK.strict(true).only("size", "time"));
    assertTrue(verdict.conforms(), Summary.of(verdict));
    assertEquals(
        List.of(
            "5,000 callbacks at once in each queue",
            "5,000 callbacks in each chain",
            "no timer fired early, with delays up to 24 days; no timer fired late, with delays up to 24 days"),
        ReachText.of(verdict.reach()));
  }

  @Test
  void aVirtualClockShowsADayThatIsASecondLong() {
    Verdict verdict = Check.run(new VirtualSubject(AxisFaults::lateAfterADay), QUICK.only("time"));
    assertEquals(Rulebook.byId("timers.run-when-due"), verdict.causes().get(0));
    assertTrue(
        verdict.failures().get(0).script().contains("block(86400004);"),
        verdict.failures().get(0).script());
  }

  @Test
  void aLargeFailureReadsLikeThis(@TempDir Path folder) {
    Verdict verdict =
        Check.run(new VirtualSubject(faulty("a budget of 4,096 immediates")), QUICK.only("size"));
    String message =
        new Outputs(folder, narrowed -> "mvn verify -Dloopspec.only=" + narrowed.get("only"))
            .report("MyLoop", verdict.failures().get(0));
    assertEquals(
        """
        check.after-poll broken (MUST)
        The check phase MUST follow the poll phase, and run every immediate that was queued before the check phase began.

          const close = (callback) => new MessageChannel().port1.on('close', callback).close();
          const N = 4097;
          function round(i) { setImmediate(() => { console.log('a' + i); next(i); }); }
          function next(i) { if (i === 0 || i === N - 1) { close(() => console.log('close')); } }
          for (let i = 0; i < N; i++) round(i);

          Node:       ... a4092 a4093 a4094 a4095 a4096 close close
          your loop:  ... a4092 a4093 a4094 a4095 close a4096 close    'close' ran while immediate 'a4096' was waiting

        The rule holds for N = 4,096, and breaks at N = 4,097. Look for a limit of that size, such as a budget or a fixed capacity.
        """,
        message.substring(0, message.indexOf("Rule: ")));
    assertTrue(message.endsWith("Again: mvn verify -Dloopspec.only=size\n"), message);
    assertTrue(
        TextFiles.read(
                Path.of(VerdictPage.write(folder.resolve("report.html"), verdict, any -> "")))
            .contains("breaks at N = 4,097"));
  }

  @Test
  void aSizeThatFailsOnlySometimesIsNotCalledALimit() {
    Verdict verdict =
        Check.run(new VirtualSubject(AxisFaults.failingOnceAtEachSize()), QUICK.only("size"));
    String remarks = String.join("\n", verdict.failures().get(0).remarks());
    assertTrue(
        remarks.startsWith("At this value of N the program fails in only some runs"), remarks);
    assertFalse(remarks.contains("Look for a limit"), remarks);
  }

  @Test
  void aRuleThatBreaksOnlyAtSizeCanBeListed() {
    Verdict verdict =
        Check.run(
            new VirtualSubject(faulty("a budget of 4,096 immediates")),
            QUICK.knownBroken("check.after-poll"));
    assertTrue(verdict.conforms(), Summary.of(verdict));
    assertEquals("[check.after-poll]", verdict.with(Status.BROKEN).toString());
  }

  @Test
  void aSavedScenarioFailsAgainThoughItDoesNotSayHowItWasPlayed(@TempDir Path folder) {
    for (String name : List.of("a set of ticks", "only a RuntimeException reaches the handler")) {
      Subject subject = new VirtualSubject(faulty(name));
      FailureReport failure = Check.run(subject, QUICK).failures().get(0);
      String again =
          new Outputs(folder, narrowed -> narrowed.get("replay"))
              .report("MyLoop", failure)
              .replaceFirst("(?s).*Again: ", "")
              .strip();
      assertEquals(
          List.of(failure.rule()),
          Check.run(subject, QUICK.replay(Path.of(again))).with(Status.BROKEN),
          name);
    }
  }

  @Test
  void aSlowLoopGetsSmallerSizesAndIsNotFailed() {
    Verdict verdict = Check.run(LoopSubject.of(AxisFaults::slowButRight), QUICK.only("size"));
    assertTrue(verdict.conforms(), Summary.of(verdict));
    int reached = verdict.reach().queues().get(Kind.TICK);
    assertTrue(reached > 0 && reached < 5000, Summary.of(verdict));
  }

  @Test
  void aLongCheckSaysHowFarItIs() {
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    new ProgressLines(new PrintStream(said, true, StandardCharsets.UTF_8)).accept(1200);
    assertTrue(
        said.toString(StandardCharsets.UTF_8).startsWith("loopspec: 1,200 scenarios run in "));
  }
}
