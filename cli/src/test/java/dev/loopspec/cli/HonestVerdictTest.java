package dev.loopspec.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.conformance.spec.Citation;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A check may pass only if something was checked, and may fail only if the loop is at fault. */
class HonestVerdictTest {
  @TempDir Path folder;

  private static Run check(Class<?> loop, Object... options) {
    return Run.of(
        Stream.concat(Stream.of("check", "--loop", loop.getName()), Stream.of(options)).toArray());
  }

  @ParameterizedTest
  @ValueSource(classes = {OddLoops.ExitsTheJvm.class, OddLoops.ExitsOnCreation.class})
  @Tag("slow")
  void aLoopThatExitsTheJvmDoesNotConform(Class<?> loop) {
    Run run =
        Run.inJvm(folder, process -> {}, "check", "--loop", loop.getName(), "--json")
            .exits(1)
            .says("it called System.exit, at ")
            .says(loop.getName() + ".");
    assertFalse(run.json().path("conforms").asBoolean(true));
  }

  @Test
  void aLoopThatCanQueueNothingDoesNotConform() {
    check(OddLoops.OnlyMain.class, "--scenarios", 10)
        .exits(1)
        .says("does not conform")
        .says("nothing was checked");
  }

  @Test
  void aNullHandleIsShown() {
    check(OddLoops.NullHandles.class, "--scenarios", 10).exits(1).says("setTimeout returned null");
  }

  @Test
  void aCrashAtTheStartIsShownAndNoUsualCauseIsGuessed() {
    Run run = check(OddLoops.ThrowsChecked.class, "--scenarios", 10, "--json").exits(1);
    assertEquals(List.of("callbacks.calls-return"), run.rulesWith("broken"));
    for (String field : List.of("message", "ending")) {
      String text = run.json().findPath(field).asText();
      assertTrue(text.contains("java.io.IOException: no selector"), text);
    }
    assertFalse(run.out().contains("Usual cause"), run.out());
  }

  @ParameterizedTest
  @Tag("slow")
  @ValueSource(classes = {OddLoops.Leaks.class, OddLoops.RunsOutInACall.class})
  void runningOutOfMemoryIsOneLine(Class<?> loop) {
    Run run = Run.inJvm(folder, process -> {}, "check", "--loop", loop.getName()).exits(3);
    assertEquals("", run.out());
    assertTrue(run.err().matches("loopspec: ran out of memory.*\\R"), run.err());
  }

  @Test
  @Tag("slow")
  void timeToStartIsNoHang() {
    Stream.of(OddLoops.ColdStart.class, OddLoops.ColdTicks.class)
        .parallel()
        .forEach(loop -> check(loop, "--only", "drain.ticks-in-order").exits(0));
  }

  @Test
  @Tag("slow")
  void aHangThatHappensOnceIsReported() {
    Run run =
        check(OddLoops.HangsOnFirstUse.class, "--scenarios", 10, "--json")
            .exits(1)
            .says("callbacks.calls-return broken")
            .says("HangsOnFirstUse.nextTick");
    String remarks = run.json().findPath("remarks").toString();
    assertTrue(remarks.contains("It went wrong in 1 of 9 runs."), run.out());
  }

  @Test
  void loopsThatShareStateAreToldSoAndNoRuleIsBlamed() {
    Run run = check(OddLoops.SharesItsQueue.class, "--json").exits(1).says("the loops share state");
    assertEquals(List.of(), run.rulesWith("broken"));
    assertEquals(List.of(), run.rulesWith("held"));
    check(OddLoops.SharesItsQueue.class, "--parallelism", 1, "--only", "drain.ticks-in-order")
        .exits(0);
  }

  @Test
  @Tag("slow")
  void aLoopWithSeveralMistakesGetsAboutOneFailureForEach() {
    Run run = check(SevenMistakes.Adapter.class, "--scenarios", 100).exits(1);
    run.says("The same mistake seems to break: timers.run-when-due, poll.ready-io-runs")
        .says("The same mistake seems to break: drain.microtasks-to-the-end")
        .says("the same mistake seems to break check.after-poll");
    // Beside its seven mistakes, the loop stops when a callback leaves the interrupt flag set.
    assertEquals(
        8, run.out().lines().filter(line -> line.endsWith("broken (MUST)")).count(), run.out());
    // The example of errors.handler-runs-next passes: the loop only fails to catch an Error.
    assertFalse(run.out().contains("Usual cause: queueing the handler"), run.out());
    String known =
        run.out().substring(run.out().lastIndexOf("--known-broken ")).split("\\s+", -1)[1];
    check(SevenMistakes.Adapter.class, "--scenarios", 100, "--known-broken", known).exits(0);
  }

  @Test
  void aRuleLeftOpenIsNoPassEvenBesideADifference() {
    Run run =
        check(OddLoops.Blurred.class, "--only", "close.newest-first,timers.not-early", "--json")
            .exits(3);
    assertEquals(List.of("close.newest-first"), run.rulesWith("differs"));
    assertFalse(run.json().path("conforms").asBoolean(true));
  }

  @Test
  void theVerdictIsPrintedWhereNoFileCanBeWritten() {
    Run.write(folder.resolve("target"), "a file, where a folder is needed");
    Run run =
        Run.inJvm(
                folder,
                process -> {},
                "check",
                "--loop",
                CommandsTest.TicksOnAStack.class.getName(),
                "--scenarios",
                0,
                "--report",
                "target/report.html")
            .exits(1)
            .says("drain.ticks-in-order broken")
            .says("Not saved: ")
            .says("does not conform");
    assertTrue(run.err().contains("report.html: cannot be written"), run.err());
  }

  @Test
  void theCommandToRunAgainKeepsTheSettings() {
    check(
            CommandsTest.TicksOnAStack.class,
            "--parallelism",
            2,
            "--strict",
            "--scenarios",
            0,
            "--known-broken",
            "check.in-order",
            "--known-broken",
            "close.by-age")
        .exits(1)
        .says(" --parallelism 2 --strict --scenarios 0 --known-broken ")
        .says("check.in-order,close.by-age")
        .says(" --only drain.ticks-in-order");
  }

  @Test
  void aRuleIsCitedWithTheVersionOfTheSpec() {
    Run.of("rules", "check.in-order")
        .exits(0)
        .says("> `check.in-order` (loopspec " + Citation.ofThisBuild().version() + ")")
        .says("> Immediates MUST run")
        .says("const log = ")
        .says("// Node prints: ");
  }

  @Test
  @Tag("node")
  void aRuntimesSurroundingsChangeNoVerdict() {
    Path chatter =
        Run.write(
            folder.resolve("chatter.cjs"),
            "for (const fd of [1, 2]) require('fs').writeSync(fd, '@vendor/agent is on\\n'.repeat(200));");
    Run.inJvm(
            folder,
            process -> process.environment().put("NODE_OPTIONS", "--unhandled-rejections=warn"),
            "check",
            "--runtime",
            "'" + Run.node(24) + "' --require '" + chatter + "'",
            "--only",
            "errors.unhandled-ends-loop,rejections.after-the-drain")
        .exits(0)
        .says("2 held");
  }

  @Test
  @Tag("mocks")
  void theReferenceLoopConformsWithTheTimerOfWindows() throws Exception {
    String mock = Run.mock(folder, "windows-timer");
    Run run =
        Run.inJvm(
                folder,
                process -> process.environment().put("LD_PRELOAD", mock),
                "check",
                "--strict",
                "--json")
            .exits(0);
    assertEquals(
        List.of(
            "promises.one-queue", "promises.steps", "poll.sleeps-when-idle", "poll.wakes-on-time"),
        run.rulesWith("unsupported"));
  }
}
