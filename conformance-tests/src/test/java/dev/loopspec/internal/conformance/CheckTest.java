package dev.loopspec.internal.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.conformance.evidence.Reading;
import dev.loopspec.internal.conformance.output.Outputs;
import dev.loopspec.internal.conformance.report.FailureReport;
import dev.loopspec.internal.conformance.report.FailureText;
import dev.loopspec.internal.conformance.report.Status;
import dev.loopspec.internal.conformance.report.Summary;
import dev.loopspec.internal.conformance.report.Verdict;
import dev.loopspec.internal.fixtures.FixtureFolder;
import dev.loopspec.internal.fixtures.FixtureJson;
import dev.loopspec.internal.fixtures.StoredFixture;
import dev.loopspec.internal.fixtures.TextFiles;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.loop.LoopSubject;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.loops.Combinations;
import dev.loopspec.loops.Fault;
import dev.loopspec.loops.PlainLoop;
import dev.loopspec.loops.VirtualSubject;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.rules.Rule;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.verdict.Settings;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class CheckTest {
  private static final Settings QUICK = Settings.defaults().scenarios(100);

  private static final List<Rule> IN_JAVA =
      Rulebook.all().stream().filter(rule -> !rule.id().startsWith("promises.")).toList();

  @TempDir Path folder;

  private static Verdict check(Supplier<EventLoop> loops, Settings settings) {
    return Check.run(new VirtualSubject(loops), settings);
  }

  private static FailureReport failureOf(Verdict verdict, Rule rule) {
    return verdict.failures().stream()
        .filter(failure -> failure.rule().equals(rule))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void theReferenceLoopHoldsEveryRuleThatNeedsNoRealClock() {
    Verdict verdict =
        Check.run(
            LoopSubject.of(ReferenceLoop::onVirtualClock), QUICK.strict(true).requireAll(true));
    assertTrue(verdict.conforms(), Summary.of(verdict));
    assertEquals(
        IN_JAVA.size() - Reading.MEASURED_RULES.size(),
        verdict.with(Status.HELD).size(),
        Summary.of(verdict));
  }

  @Test
  @EnabledIfSystemProperty(named = "repeats", matches = "\\d+")
  void theReferenceLoopHoldsEveryRule() {
    for (int seed = 1; seed <= Integer.getInteger("repeats"); seed++) {
      Verdict verdict =
          Check.run(
              LoopSubject.of(ReferenceLoop::new), Settings.defaults().strict(true).seed(seed));
      assertEquals(IN_JAVA, verdict.with(Status.HELD), Summary.of(verdict));
    }
  }

  @Test
  void aLoopIsAskedForEveryCapabilityThatItClaims() {
    Verdict verdict =
        Check.run(
            LoopSubject.of(Combinations::claimingAll),
            Settings.defaults().only("rejections.handled-late"));
    assertTrue(
        FailureText.of(failureOf(verdict, Rulebook.byId("callbacks.calls-return")))
            .contains("UnsupportedOperationException: onRejectionHandled"));
  }

  @Test
  void requiringAllAsksForEveryCapabilityThatAJavaLoopCanHave() {
    assertEquals(
        List.of("requireAll is set, and these capabilities are missing: [REJECTION_HANDLED]"),
        check(PlainLoop::new, Settings.defaults().only("check.in-order").requireAll(true))
            .faults());
  }

  @Test
  void noRuleOfOrderIsHeldByALoopThatRunsNothing() {
    Verdict verdict = check(Combinations::droppingAll, QUICK.knownBroken("callbacks.none-lost"));
    assertEquals("[callbacks.none-lost]", verdict.causes().toString());
    assertEquals(
        List.of(),
        verdict.with(Status.HELD).stream()
            .filter(rule -> rule.id().matches("(timers|check|poll)\\..*"))
            .toList());
  }

  @Test
  void aListedRuleHidesNoOtherAndLetsNoneBeHeld() {
    Verdict verdict =
        Check.run(
            LoopSubject.of(Combinations::backwardsOnAnotherThread),
            QUICK.knownBroken("callbacks.one-thread"));
    assertEquals(
        Set.of("callbacks.one-thread", "drain.ticks-in-order", "check.in-order"),
        verdict.causes().stream().map(Rule::id).collect(Collectors.toSet()));
    assertEquals(
        List.of(),
        verdict.with(Status.HELD).stream()
            .filter(rule -> rule.id().matches("(drain|check)\\..*"))
            .toList());
  }

  @Test
  void aListFromBeforeARuleWasSplitStillCoversItsParts() {
    Verdict verdict =
        check(
            Fault.named("a list follows its first timer").loop(),
            QUICK.strict(true).knownBroken("timers.by-list"));
    assertTrue(verdict.conforms(), Summary.of(verdict));
  }

  @Test
  void aFailureReadsLikeThis() {
    Verdict verdict =
        check(
            Fault.named("drains once per phase").loop(),
            Settings.defaults().only("drain.after-each-callback"));
    String message =
        new Outputs(folder, narrowed -> "mvn verify -Dloopspec.only=" + narrowed.get("only"))
            .report("MyLoop", failureOf(verdict, Rulebook.byId("drain.after-each-callback")));
    assertEquals(
        """
        drain.after-each-callback broken (MUST)
        Ticks and microtasks MUST run after every callback, before the next one.

          const log = (text) => () => console.log(text);
          setImmediate(() => { console.log('a'); process.nextTick(log('b')); });
          setImmediate(log('c'));

          Node:       a b c
          your loop:  a c b    'c' ran while tick 'b' was waiting

        Usual cause: running ticks and microtasks only once per phase, as Node did up to version 10.
        Fixture: drain.after-each-callback/tick-between-immediates
        Rule:  DIR/spec.html#drain.after-each-callback
        Saved: DIR/MyLoop/drain.after-each-callback.json
        Again: mvn verify -Dloopspec.only=drain.after-each-callback
        """,
        message
            .replace(folder.toUri().toString(), "DIR/")
            .replace(folder.toString(), "DIR")
            .replace(File.separatorChar, '/'));
    assertTrue(
        TextFiles.read(folder.resolve("spec.html"))
            .contains("<h3 id=\"drain.after-each-callback\">"));
  }

  @Test
  void aListedFaultHidesNoOtherAndAListedRuleThatHeldIsPointedOut() {
    Verdict one =
        check(Combinations::withTwoFaults, QUICK.knownBroken("check.in-order", "pending.in-order"));
    assertEquals(
        List.of(Rulebook.byId("drain.ticks-in-order")),
        one.rules().stream()
            .filter(Verdict.RuleResult::fails)
            .map(Verdict.RuleResult::rule)
            .toList());
    assertTrue(Summary.of(one).contains("check.in-order (known)"), Summary.of(one));
    assertTrue(
        Summary.of(one).contains("pending.in-order is listed as known to be broken, but it held"),
        Summary.of(one));
    assertFalse(
        check(
                Combinations::withTwoFaults,
                QUICK.knownBroken("check.in-order", "drain.ticks-in-order"))
            .fails());
  }

  @Test
  void aFaultThatOnlyRandomScenariosShowIsShrunk() {
    FailureReport failure =
        failureOf(
            check(Combinations::withAnObscureFault, Settings.defaults()),
            Rulebook.byId("drain.ticks-in-order"));
    assertEquals(Optional.empty(), failure.fixture());
    assertTrue(failure.traced().orElseThrow().trace().scenario().size() <= 5, failure.script());
    assertFalse(
        failure.outputs().node().contains(failure.outputs().got()), FailureText.of(failure));
  }

  @Test
  void randomScenariosHandleRejectionsInTime() {
    Verdict verdict = check(Combinations::ignoringLateHandlers, Settings.defaults());
    assertEquals(List.of(Rulebook.byId("rejections.after-the-drain")), verdict.with(Status.BROKEN));
    assertTrue(
        FailureText.of(failureOf(verdict, Rulebook.byId("rejections.after-the-drain")))
            .contains("though it had been handled"));
  }

  @Test
  void aLoopWithOnlyTimeoutsThatNeverEndsGetsAFullShare() {
    Subject timeoutsOnly = LoopSubject.of(Combinations::onItsOwnThread);
    Verdict verdict = Check.run(timeoutsOnly, QUICK);
    assertFalse(verdict.fails(), Summary.of(verdict));
    assertTrue(
        verdict.scenarios() > 100
            && verdict.with(Status.HELD).contains(Rulebook.byId("timers.same-delay-in-order")));
    assertTrue(Summary.of(verdict).contains(" rules, which need "), Summary.of(verdict));
    assertTrue(Check.run(timeoutsOnly, QUICK.only("timers.not-early").requireAll(true)).fails());
  }

  @Test
  void differingFailsOnlyUnderStrict() {
    Settings settings = Settings.defaults().only("close.newest-first");
    assertFalse(check(PlainLoop::new, settings).fails());
    assertTrue(check(PlainLoop::new, settings.strict(true)).fails());
  }

  @Test
  void aFailureThatDoesNotComeAgainStandsAndIsCounted() {
    Settings settings = Settings.defaults().only("drain.ticks-in-order/two-ticks");
    Rule rule = Rulebook.byId("drain.ticks-in-order");
    Verdict once = check(Combinations.failingOnce(), settings);
    assertTrue(once.fails());
    assertEquals("It went wrong in 1 of 9 runs.", failureOf(once, rule).remarks().get(0));
    assertEquals(
        List.of("It went wrong in 1 of 9 runs."),
        failureOf(check(Combinations.failingOnce(), settings.parallelism(1)), rule).remarks());
    assertEquals(
        List.of(), failureOf(check(Combinations::withTwoFaults, settings), rule).remarks());
  }

  @Test
  void aLoopThatNeverRunsItsMainScriptIsToldSo() {
    Verdict verdict =
        check(
            () ->
                new PlainLoop() {
                  @Override
                  public void run(Runnable main) {}
                },
            Settings.defaults().only("drain.ticks-in-order"));
    assertTrue(
        FailureText.of(failureOf(verdict, Rulebook.byId("callbacks.none-lost")))
            .contains("the main script never ran"));
  }

  @Test
  void aUsersFixtureGetsAResultOfItsOwn() {
    StoredFixture bundled =
        FixtureFolder.bundled().stream()
            .filter(stored -> stored.id().equals("check.in-order/three-immediates"))
            .findFirst()
            .orElseThrow();
    TextFiles.write(folder.resolve("mine.js"), bundled.script());
    TextFiles.write(folder.resolve("mine.json"), FixtureJson.format(bundled.fixture()));
    Settings settings = Settings.defaults().fixtures(folder).only("mine");
    assertEquals(
        List.of(new Verdict.FixtureResult("mine", "", Optional.empty())),
        check(PlainLoop::new, settings).ownFixtures());
    assertEquals(
        Rulebook.byId("check.in-order"),
        check(Combinations::withTwoFaults, settings)
            .ownFixtures()
            .get(0)
            .failure()
            .orElseThrow()
            .rule());
    assertEquals(
        "it differs from Node on [check.in-order]",
        check(Combinations::withTwoFaults, settings.knownBroken("check.in-order"))
            .ownFixtures()
            .get(0)
            .skipped());
    assertEquals(
        "needs IMMEDIATE",
        Check.run(LoopSubject.of(Combinations::onItsOwnThread), settings)
            .ownFixtures()
            .get(0)
            .skipped());
  }
}
