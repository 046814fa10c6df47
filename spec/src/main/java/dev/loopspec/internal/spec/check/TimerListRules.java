package dev.loopspec.internal.spec.check;

import static dev.loopspec.internal.spec.check.Kinds.TIMERS;
import static dev.loopspec.internal.spec.check.RuleDefinition.rule;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_BY_LIST;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_EARLIER_FIRST;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_EMPTIED_LIST;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_INTERVAL_REJOINS;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_LIST_KEEPS_PLACE;
import static java.util.Objects.requireNonNull;

import dev.loopspec.scenario.Event;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rules that follow from how Node stores timers. Node keeps one list of timers for each delay.
 * It sorts the lists by a time that the spec calls the list's "place", which at first is the
 * deadline of the list's first timer.
 */
final class TimerListRules {

  static final List<RuleDefinition> ALL =
      List.of(
          rule(TIMERS_BY_LIST)
              .permits(m -> m.isBy(TIMERS_EARLIER_FIRST) && goesOnWithItsList(m))
              .refusesStartAt(TIMERS, TimerListRules::refusesToSplitAList)
              .keptBy(TIMERS, m -> goesOnWithItsList(m) && overtakes(m)),
          rule(TIMERS_LIST_KEEPS_PLACE)
              .permits(m -> m.isBy(TIMERS_EARLIER_FIRST) && mayBeAheadAt(keptPlace(m), m))
              .refusesStartAt(TIMERS, TimerListRules::refusesForKeptPlace)
              .afterLeaving(
                  TimerRules.PASSES,
                  (m, next) -> {
                    if (!m.past.timers.leftLists.isEmpty()) {
                      next.listsSeenAt =
                          m.at.ran() || m.at.readFrom >= m.at.restsUntil
                              ? m.at.readFrom
                              : m.at.listsSeenAt;
                      next.lastPassBy = m.at.readBy;
                    }
                  })
              .keptBy(TIMERS, m -> !goesOnWithItsList(m) && keptPlace(m) != null && overtakes(m)),
          rule(TIMERS_EMPTIED_LIST)
              .after(Event.Type.CANCEL, TimerListRules::dropIfEmptied)
              .keptBy(
                  TIMERS,
                  m ->
                      m.past.timers.heap.any(
                          Long.MAX_VALUE,
                          head -> {
                            Deadline dropped = head.list().placeWhenDropped;
                            return dropped != null
                                && dropped.surelyPrecedes(m.work.deadline)
                                && TimerRules.precedes(m.work, head);
                          })),
          rule(TIMERS_INTERVAL_REJOINS)
              .refusesStartAt(
                  TIMERS,
                  m ->
                      m.work.older != null
                          && m.work.older.queued >= m.work.deadline.reading()
                          && m.refuseFor(m.work.older))
              .keptBy(
                  TIMERS,
                  m ->
                      m.work.older == null
                          && m.work.newer != null
                          && (m.work.threw
                              || m.work.newer.deadline.reading() < m.work.deadline.reading())));

  private TimerListRules() {}

  private static boolean goesOnWithItsList(Move m) {
    return m.at.ran() && m.past.timers.current == m.work.list;
  }

  private static boolean overtakes(Move m) {
    return m.past.timers.heap.any(
        m.work.deadline.latest(), head -> TimerRules.precedes(head, m.work));
  }

  static boolean mayBeAheadAt(@Nullable Deadline place, Move m) {
    return place != null && !m.rival.owedAt.surelyPrecedes(place);
  }

  private static boolean refusesToSplitAList(Move m) {
    TimerList last = m.past.timers.current;
    if (!m.at.ran() || last == m.work.list) {
      return false;
    }
    return (last != null
            && last.hasBefore(m.at.owesBefore)
            && (m.at.foundDue(last.head().owedAt)
                || last.head().owedAt.precedesAtAnySpeed(m.past.timers.ranFor))
            && m.refuseFor(last.head()))
        || (m.work.list().lastRan >= m.at.admitsBefore
            && m.refuse("%1$s did not run together with the other due timers of the same delay"));
  }

  /**
   * A list keeps its place when its first timer is cancelled or refreshed. Returns the old place
   * that the starting timer's list may have kept in this way, or null if there is none.
   */
  private static @Nullable Deadline keptPlace(Move m) {
    TimerList list = m.work.list();
    Deadline left = list.oldestLeft;
    return left == null
            || requireNonNull(list.newestLeft).surelyDueAt(m.at.listsSeenAt)
            || left.reading() > m.work.deadline.reading()
        ? null
        : left;
  }

  /**
   * Rejects the starting timer if another list should have run first. That is the case if the other
   * list has a due timer, and has certainly kept an old place ahead of the starting timer's list.
   */
  private static boolean refusesForKeptPlace(Move m) {
    if (m.past.timers.leftLists.isEmpty() || goesOnWithItsList(m)) {
      return false;
    }
    Deadline own = Objects.requireNonNullElse(keptPlace(m), m.work.deadline);
    return m.past.timers.leftLists.stream()
        .limit(Move.MOST_RIVALS)
        .anyMatch(
            list -> {
              Deadline place = list.placeWhenLeft;
              return list != m.work.list
                  && place != null
                  && !list.isEmpty()
                  && place.surelyNotDueAt(m.at.lastPassBy)
                  && place.surelyPrecedes(own)
                  && m.at.foundDue(list.head().owedAt)
                  && m.refuseFor(list.head());
            });
  }

  private static void dropIfEmptied(History past, Work timer, Event call) {
    if (timer.kind.isTimer() && timer.wasLive && timer.ref && timer.list().isEmpty()) {
      TimerList list = timer.list();
      list.placeWhenDropped =
          list.placeWhenDropped == null ? list.oldestLeft : list.placeWhenDropped;
      past.timers.forgetLeavers(list);
    }
  }
}
