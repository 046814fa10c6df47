package dev.loopspec.internal.spec.check;

import static dev.loopspec.internal.spec.check.RuleDefinition.must;
import static dev.loopspec.scenario.Trace.Ending.ENDED;
import static dev.loopspec.scenario.Trace.Ending.FAILED;
import static dev.loopspec.scenario.Trace.Ending.STALLED;

import dev.loopspec.scenario.Kind;
import java.util.List;
import java.util.Set;

/** The rules for every callback. */
final class CallbackRules {

  static final List<RuleDefinition> ALL =
      List.of(
          must("callbacks.one-thread")
              .refusesUnusualStart(
                  m ->
                      m.onOtherThread
                          && m.refuse("%1$s ran on another thread than the main script"))
              .keptByAnyStart(m -> m.work.kind != Kind.MAIN && !m.onOtherThread)
              // A queue keeps its order on any thread, until two callbacks run at once.
              .onceBrokenCovers(
                  m ->
                      m.past.anyOverlap
                          || m.past.running() != Work.NONE
                          || !m.asked().rule.id().endsWith("in-order")),
          must("callbacks.never-inline")
              .refusesUnusualStart(
                  m ->
                      m.past.running() != Work.NONE
                          && !m.onOtherThread
                          && m.refuse("%1$s ran inside %2$s", m.past.running()))
              .places(Set.of(Kind.MAIN))
              .keptByAnyStart(m -> m.work.kind != Kind.MAIN && m.past.running() == Work.NONE)
              .onceBrokenCovers(m -> true),
          must("callbacks.run-once")
              .refusesUnusualStart(
                  m ->
                      !m.work.waiting
                          && !m.work.cancelledInTime
                          && !m.past.exitBegan()
                          && m.refuse(
                              m.past.hasBegun(m.work)
                                  ? "%1$s ran a second time"
                                  : "%1$s ran before it was scheduled"))
              .keptAtEnd(m -> m.past.previous.kind != Kind.MAIN)
              .ifBrokenCovers(m -> m.isBy("exit.when-idle") && m.past.anyTimeoutRan)
              .onceBrokenCovers(m -> true),
          must("callbacks.none-lost")
              .refusesToTurn(
                  EndingRules.ASKING_IF_ALIVE,
                  m ->
                      m.next.next() == null
                          && m.past.refd > 0
                          && m.past.any(
                              work ->
                                  work.waiting
                                      && work.ref
                                      && Stage.of(work.kind) != null
                                      && m.refuseFor(work)))
              .refusesEnding(
                  m ->
                      m.past.rank == 0
                          && (m.endsAs(ENDED) || m.endsAs(STALLED))
                          && m.refuse("the main script never ran"))
              .keptAtEnd(m -> m.past.refd == 0 && m.past.phaseKind != Kind.MAIN)
              .ifBrokenCovers(m -> m.past.isLost(m.rival))
              .suspectedLast(),
          must("callbacks.cancelled-never-run")
              .refusesUnusualStart(
                  m ->
                      !m.work.waiting
                          && m.work.cancelledInTime
                          && m.work.kind != Kind.REJECTION
                          && m.refuse("%1$s ran though it was cancelled"))
              .keptAtEnd(
                  m -> m.past.any(work -> work.cancelledInTime && work.kind != Kind.REJECTION))
              .ifBrokenCovers(m -> m.isBy("exit.when-idle") && m.past.anyCancelled)
              .onceBrokenCovers(m -> true),
          must("callbacks.calls-return")
              .refusesEnding(CallbackRules::refusesFailure)
              .keptAtEnd(m -> m.past.scenario.size() > 1)
              .onceBrokenCovers(m -> true));

  private CallbackRules() {}

  private static boolean refusesFailure(Move m) {
    Work caller = m.past.running();
    if (caller == Work.NONE) {
      return m.endsAs(FAILED) && m.refuse("the loop itself failed");
    }
    return m.endsAs(STALLED)
        ? m.refuse("a call from %2$s to the loop never returned", caller)
        : (m.endsAs(FAILED) || m.endsAs(ENDED))
            && m.refuse("a call from %2$s to the loop failed", caller);
  }
}
