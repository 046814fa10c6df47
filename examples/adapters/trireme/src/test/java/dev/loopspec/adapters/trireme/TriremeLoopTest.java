package dev.loopspec.adapters.trireme;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.play.LoopSubject;
import dev.loopspec.report.Summary;
import dev.loopspec.rules.Rule;
import dev.loopspec.verdict.Kit;
import dev.loopspec.verdict.Settings;
import dev.loopspec.verdict.Status;
import dev.loopspec.verdict.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;

class TriremeLoopTest {
  @Test
  void keepsEachQueueInOrderButDrainsOncePerPhaseAsOldNodeDid() {
    Verdict verdict =
        Kit.check(
            LoopSubject.of(TriremeLoop::new), Settings.defaults().scenarios(50).parallelism(4));
    List<Rule> kept =
        List.of(
            Rule.CALLBACKS_CALLS_RETURN,
            Rule.CHECK_IN_ORDER,
            Rule.DRAIN_TICKS_IN_ORDER,
            Rule.EXIT_WHEN_IDLE);
    assertTrue(verdict.with(Status.HELD).containsAll(kept), Summary.of(verdict));
    assertTrue(
        verdict.with(Status.BROKEN).contains(Rule.DRAIN_AFTER_EACH_CALLBACK), Summary.of(verdict));
  }
}
