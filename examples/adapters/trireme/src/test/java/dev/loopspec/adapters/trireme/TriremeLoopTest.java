package dev.loopspec.adapters.trireme;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.conformance.Check;
import dev.loopspec.internal.conformance.report.FailureText;
import dev.loopspec.internal.conformance.report.Status;
import dev.loopspec.internal.conformance.report.Summary;
import dev.loopspec.internal.conformance.report.Verdict;
import dev.loopspec.internal.harness.loop.LoopSubject;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.rules.Rule;
import dev.loopspec.verdict.Settings;
import java.util.List;
import org.junit.jupiter.api.Test;

class TriremeLoopTest {
  @Test
  void keepsEachQueueInOrderButDrainsOncePerPhaseAsOldNodeDid() {
    Verdict verdict =
        Check.run(
            LoopSubject.of(TriremeLoop::new), Settings.defaults().scenarios(50).parallelism(4));
    List<Rule> kept =
        List.of(
            Rulebook.byId("callbacks.calls-return"),
            Rulebook.byId("check.in-order"),
            Rulebook.byId("drain.ticks-in-order"),
            Rulebook.byId("exit.when-idle"));
    String report =
        Summary.of(verdict)
            + verdict.failures().stream().map(FailureText::of).collect(joining("\n", "\n", ""));
    assertTrue(verdict.with(Status.HELD).containsAll(kept), report);
    assertTrue(
        verdict.with(Status.BROKEN).contains(Rulebook.byId("drain.after-each-callback")), report);
  }
}
