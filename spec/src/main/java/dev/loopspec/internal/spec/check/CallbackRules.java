package dev.loopspec.internal.spec.check;

import static dev.loopspec.internal.spec.check.RuleDefinition.rule;
import static dev.loopspec.internal.spec.check.RuleId.CALLBACKS_CALLS_RETURN;
import static dev.loopspec.internal.spec.check.RuleId.CALLBACKS_CANCELLED_NEVER_RUN;
import static dev.loopspec.internal.spec.check.RuleId.CALLBACKS_GET_THEIR_VALUES;
import static dev.loopspec.internal.spec.check.RuleId.CALLBACKS_NEVER_INLINE;
import static dev.loopspec.internal.spec.check.RuleId.CALLBACKS_NONE_LOST;
import static dev.loopspec.internal.spec.check.RuleId.CALLBACKS_ONE_THREAD;
import static dev.loopspec.internal.spec.check.RuleId.CALLBACKS_RUN_ONCE;
import static dev.loopspec.scenario.Trace.Ending.ENDED;
import static dev.loopspec.scenario.Trace.Ending.FAILED;
import static dev.loopspec.scenario.Trace.Ending.STALLED;

import dev.loopspec.scenario.Kind;
import java.util.List;
import java.util.Set;

/** The rules that apply to every kind of callback. */
final class CallbackRules {

  static final List<RuleDefinition> ALL =
      List.of(
          rule(CALLBACKS_ONE_THREAD)
              .refusesUnusualStart(
                  m ->
                      m.onOtherThread
                          && m.refuse("%1$s ran on a different thread from the main script"))
              .keptByAnyStart(m -> m.work.kind != Kind.MAIN && !m.onOtherThread),
          rule(CALLBACKS_NEVER_INLINE)
              .refusesUnusualStart(
                  m ->
                      m.past.running() != Work.NONE
                          && !m.onOtherThread
                          && m.refuse("%1$s ran inside %2$s", m.past.running()))
              .places(Set.of(Kind.MAIN))
              .keptByAnyStart(m -> m.work.kind != Kind.MAIN && m.past.running() == Work.NONE),
          rule(CALLBACKS_RUN_ONCE)
              .refusesUnusualStart(
                  m ->
                      !m.work.waiting
                          && !m.work.cancelledInTime
                          && !m.past.exitBegan()
                          && m.refuse(
                              m.past.hasBegun(m.work)
                                  ? "%1$s ran a second time"
                                  : "%1$s ran before it was scheduled"))
              .keptAtEnd(m -> m.past.previous.kind != Kind.MAIN),
          rule(CALLBACKS_NONE_LOST)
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
              .keptAtEnd(m -> m.past.refd == 0 && m.past.phaseKind != Kind.MAIN),
          rule(CALLBACKS_CANCELLED_NEVER_RUN)
              .refusesUnusualStart(
                  m ->
                      !m.work.waiting
                          && m.work.cancelledInTime
                          && m.work.kind != Kind.REJECTION
                          && m.refuse("%1$s ran though it was cancelled"))
              .keptAtEnd(
                  m -> m.past.any(work -> work.cancelledInTime && work.kind != Kind.REJECTION)),
          rule(CALLBACKS_CALLS_RETURN)
              .refusesEnding(CallbackRules::refusesFailure)
              .keptAtEnd(m -> m.past.scenario.size() > 1),
          rule(CALLBACKS_GET_THEIR_VALUES)
              .refusesUnusualStart(
                  m ->
                      m.withOtherObject
                          && m.refuse(
                              "%1$s was given a different object from the one that was thrown"))
              .keptByAnyStart(
                  m ->
                      (m.work.kind == Kind.ERROR || m.work.kind == Kind.REJECTION)
                          && !m.withOtherObject));

  private CallbackRules() {}

  private static boolean refusesFailure(Move m) {
    Work caller = m.past.running();
    if (caller == Work.NONE) {
      return m.endsAs(FAILED) && m.refuse("the loop itself failed");
    }
    return m.endsAs(STALLED)
        ? m.refuse("%2$s called one of the loop's methods, and that call never returned", caller)
        : (m.endsAs(FAILED) || m.endsAs(ENDED))
            && m.refuse("%2$s called one of the loop's methods, and that call failed", caller);
  }
}
