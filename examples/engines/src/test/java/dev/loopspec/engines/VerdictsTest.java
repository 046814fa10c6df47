package dev.loopspec.engines;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.conformance.Check;
import dev.loopspec.internal.conformance.report.FailureReport;
import dev.loopspec.internal.conformance.report.FailureText;
import dev.loopspec.internal.conformance.report.Status;
import dev.loopspec.internal.conformance.report.Summary;
import dev.loopspec.internal.conformance.report.Verdict;
import dev.loopspec.internal.harness.UnusableSubjectException;
import dev.loopspec.internal.harness.engine.EngineSubject;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.rules.Rule;
import dev.loopspec.spi.JsEngine;
import dev.loopspec.verdict.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the kit's verdicts on engines that are faulty, or that lack most of Node's functions. */
class VerdictsTest {
  @TempDir Path folder;

  private static Verdict check(Supplier<JsEngine> engines, Settings settings) {
    return Check.run(new EngineSubject("GraalJS", engines), settings);
  }

  private static Supplier<JsEngine> after(String prelude) {
    return () -> (source, print) -> new GraalOnTheLoop().run(prelude + "\n" + source, print);
  }

  @Test
  void theObviousGlueFailsInThreeLines() {
    Verdict verdict = check(ObviousGraal::new, Settings.defaults().scenarios(0));
    assertEquals(
        Set.of(
            "callbacks.get-their-values",
            "drain.ticks-first",
            "drain.microtasks-to-the-end",
            "promises.one-queue"),
        verdict.with(Status.BROKEN).stream().map(Rule::id).collect(Collectors.toSet()));
    FailureReport failure =
        verdict.failures().stream()
            .filter(one -> one.rule().id().equals("drain.ticks-first"))
            .findFirst()
            .orElseThrow();
    assertEquals(3, failure.script().lines().count());
    assertEquals(List.of("reaction", "tick"), failure.outputs().got());
  }

  @Test
  void aClockOfWindowsFailsNothing() {
    Verdict verdict =
        check(
            after(
                "{ const { now } = performance; delete globalThis.performance; Date.now = () => Math.floor(Math.floor(now() / 15.6) * 15.6); }"),
            Settings.defaults().scenarios(50));
    assertEquals(List.of(), verdict.with(Status.BROKEN), Summary.of(verdict));
    assertTrue(verdict.with(Status.HELD).contains(Rulebook.byId("promises.steps")));
  }

  @Test
  void anEngineThatCannotPrintIsToldSo() {
    assertEquals(
        "'GraalJS' printed nothing for a script that calls console.log or print: java.io.IOException: no licence",
        assertThrows(
                UnusableSubjectException.class,
                () ->
                    check(
                        () ->
                            (source, print) -> {
                              throw new IOException("no licence");
                            },
                        Settings.defaults()))
            .getMessage());
  }

  /** Checks one of the bundled fixtures as if a user had added it. */
  private Verdict checkOwn(String fixture, String prelude) throws IOException {
    for (String ending : List.of(".js", ".json")) {
      Files.copy(
          Path.of("../../fixtures/src/main/resources/loopspec-fixtures", fixture + ending),
          folder.resolve("mine" + ending));
    }
    return check(after(prelude), Settings.defaults().fixtures(folder).only("mine"));
  }

  @Test
  void aUsersScriptIsRunAndItsWrongOrderBlamed() throws IOException {
    Verdict verdict =
        checkOwn(
            "promises.steps/finally-takes-three",
            "Promise.prototype.finally = function (last) { return this.then((value) => (last(), value)); };");
    assertTrue(verdict.fails());
    String message = FailureText.of(verdict.ownFixtures().get(0).failure().orElseThrow());
    assertTrue(
        message.startsWith("promises.steps broken")
            && message.contains("came from running the script itself"),
        message);
  }

  @Test
  void otherTextIsCalledThat() throws IOException {
    Verdict verdict =
        checkOwn(
            "programs/arguments-reach-their-callbacks",
            "{ const { nextTick } = process; process.nextTick = (callback) => nextTick(callback, 'lost'); }");
    assertEquals(
        List.of("mine: the script printed 'lost' where Node prints 'tick'"), verdict.faults());
    assertEquals(List.of(), verdict.failures());
  }

  @Test
  void aScriptThatNeedsMoreIsSkipped() throws IOException {
    Verdict verdict = checkOwn("promises.steps/all-and-race-take-one-more", "delete Promise.race;");
    assertEquals("its script needs Promise.race", verdict.ownFixtures().get(0).skipped());
  }
}
