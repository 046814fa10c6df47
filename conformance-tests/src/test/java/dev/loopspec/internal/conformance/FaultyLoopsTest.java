package dev.loopspec.internal.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.conformance.confirm.Controls;
import dev.loopspec.internal.conformance.evidence.Reading;
import dev.loopspec.internal.conformance.plan.Case;
import dev.loopspec.internal.conformance.plan.Origin;
import dev.loopspec.internal.conformance.plan.small.HandedOver;
import dev.loopspec.internal.conformance.play.Lanes;
import dev.loopspec.internal.conformance.play.Runner;
import dev.loopspec.internal.conformance.report.FailureReport;
import dev.loopspec.internal.conformance.report.FailureText;
import dev.loopspec.internal.conformance.report.Status;
import dev.loopspec.internal.conformance.report.Verdict;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.internal.harness.loop.LoopSubject;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.loops.AxisFaults;
import dev.loopspec.loops.Fault;
import dev.loopspec.loops.PlainLoop;
import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import dev.loopspec.verdict.Settings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Every faulty loop is caught and blamed on its rule. By default only some of them are checked
 * here, with a few random scenarios, and the rest in virtual time; {@code -Dseeds=3} gives each the
 * default settings on that many seeds.
 */
class FaultyLoopsTest {
  private static final int SEEDS = Integer.getInteger("seeds", 0);

  /**
   * A check spends most of its time waiting for timers or for the watchdog, so several can run at
   * once.
   */
  private static final int SIDE_BY_SIDE = SEEDS == 0 ? 5 : 3;

  private static final Set<Rule> PLAIN_DIFFERS =
      Set.of(
          Rulebook.byId("timers.by-list"),
          Rulebook.byId("timers.list-keeps-place"),
          Rulebook.byId("timers.interval-rejoins"),
          Rulebook.byId("exit.rejections-reported"),
          Rulebook.byId("timers.refresh-too-late"),
          Rulebook.byId("pending.again-after-poll"),
          Rulebook.byId("close.newest-first"),
          Rulebook.byId("errors.one-more-turn"),
          Rulebook.byId("exit.microtasks-run"),
          Rulebook.byId("rejections.together"));

  private static List<Settings> settings() {
    return SEEDS == 0
        ? List.of(Settings.defaults().scenarios(100))
        : LongStream.rangeClosed(1, SEEDS).mapToObj(Settings.defaults()::seed).toList();
  }

  private static List<Fault> faults() {
    List<Fault> virtual = Fault.inVirtualTime();
    Stream<Fault> share =
        Fault.all().stream()
            .filter(fault -> !virtual.contains(fault) || virtual.indexOf(fault) % 6 == 0);
    return Stream.concat(
            AxisFaults.NEAR.stream(),
            SEEDS == 0 ? share : Stream.concat(Fault.all().stream(), AxisFaults.FAR.stream()))
        .toList();
  }

  @TestFactory
  @Tag("slow")
  Stream<DynamicTest> eachFaultIsBlamedOnItsRule() {
    ExecutorService pool = Executors.newFixedThreadPool(SIDE_BY_SIDE);
    List<DynamicTest> tests = new ArrayList<>();
    List<DynamicTest> measured = new ArrayList<>();
    for (Settings settings : settings()) {
      for (Fault fault : faults()) {
        if (!fault.name().matches(System.getProperty("fault", ".*"))) {
          continue;
        }
        Runnable check =
            () -> assertCaught(fault, Check.run(LoopSubject.of(fault.loop()), settings));
        if (!Reading.MEASURED_RULES.contains(fault.rule())) {
          Future<?> running = pool.submit(check);
          tests.add(DynamicTest.dynamicTest(fault.name(), running::get));
        } else if (Controls.canMeasure(fault.rule())) {
          measured.add(DynamicTest.dynamicTest(fault.name(), check::run));
        }
      }
    }
    pool.shutdown();
    // The kit does not judge a loop's timing on a crowded machine, so these run last, one at a
    // time.
    return Stream.concat(tests.stream(), measured.stream());
  }

  private static void assertCaught(Fault fault, Verdict verdict) {
    Set<Rule> others = new HashSet<>(verdict.with(Status.BROKEN));
    others.remove(fault.rule());
    others.removeAll(fault.alsoBreaks());
    String found =
        fault
            + ": broken "
            + verdict.with(Status.BROKEN)
            + ", differs "
            + verdict.with(Status.DIFFERS).stream()
                .filter(rule -> !PLAIN_DIFFERS.contains(rule))
                .toList();
    FailureReport failure =
        verdict.failures().stream()
            .filter(one -> one.rule().equals(fault.rule()))
            .findFirst()
            .orElseThrow(() -> new AssertionError("missed " + found));
    String message = FailureText.of(failure);
    assertEquals(
        List.of(),
        verdict.failures().stream()
            .filter(one -> others.contains(one.rule()))
            .map(FailureText::of)
            .toList(),
        found);
    assertEquals(fault.rule().level() == Level.MUST, verdict.fails(), found);
    assertTrue(
        message.startsWith(fault.rule().id()) && message.contains(fault.says()),
        fault + ": " + message);
  }

  @Test
  @Tag("slow")
  void aSleepingNeighbourShowsAWakeUpThatGoesToTheWrongLoop() {
    try (Runner runner =
        new Runner(LoopSubject.of(AxisFaults.sharingWakeUps()), new Lanes(1), () -> {})) {
      Case alone =
          Case.of(HandedOver.forWaking(), Variation.Simple.NONE, Origin.Generated.DIRECTED);
      assertTrue(runner.playPatiently(alone).orElseThrow().conforms());
      assertTrue(
          runner
              .playPatiently(alone.under(Variation.Simple.BESIDE_A_SLEEPING_LOOP))
              .orElseThrow()
              .hung());
    }
  }

  @Test
  void everyMustAndShouldRuleHasAFaultyLoop() {
    Set<Rule> binding =
        Rulebook.all().stream()
            // The rules for promises are left out, because the faulty engines in the examples cover
            // them.
            .filter(rule -> rule.level() != Level.MAY && !rule.id().startsWith("promises."))
            .collect(Collectors.toSet());
    assertEquals(binding, Fault.all().stream().map(Fault::rule).collect(Collectors.toSet()));
  }

  @Test
  @Tag("slow")
  void thePlainLoopPassesAndDiffersOnlyOnShouldRules() {
    for (Settings settings : settings()) {
      Verdict verdict = Check.run(LoopSubject.of(PlainLoop::new), settings.scenarios(2000));
      assertEquals(
          List.of(),
          verdict.failures().stream()
              .filter(failure -> !PLAIN_DIFFERS.contains(failure.rule()))
              .map(FailureText::of)
              .toList());
      assertEquals(PLAIN_DIFFERS, Set.copyOf(verdict.with(Status.DIFFERS)));
      assertFalse(verdict.fails());
    }
  }
}
