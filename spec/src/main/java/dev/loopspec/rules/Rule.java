package dev.loopspec.rules;

import java.util.Arrays;
import java.util.Optional;

/**
 * The rules of the spec. Where several could explain a fault, the one declared first is blamed, so
 * narrow rules come before broad ones.
 */
public enum Rule {
  CALLBACKS_ONE_THREAD("callbacks.one-thread", Level.MUST),
  CALLBACKS_NEVER_INLINE("callbacks.never-inline", Level.MUST),
  CALLBACKS_CALLS_RETURN("callbacks.calls-return", Level.MUST),
  DRAIN_TICKS_IN_ORDER("drain.ticks-in-order", Level.MUST),
  DRAIN_MICROTASKS_IN_ORDER("drain.microtasks-in-order", Level.MUST),
  DRAIN_MICROTASKS_TO_THE_END("drain.microtasks-to-the-end", Level.MUST),
  DRAIN_TICKS_FIRST("drain.ticks-first", Level.MUST),
  DRAIN_UNTIL_EMPTY("drain.until-empty", Level.MUST),
  REJECTIONS_TOGETHER("rejections.together", Level.SHOULD),
  REJECTIONS_AFTER_THE_DRAIN("rejections.after-the-drain", Level.MUST),
  DRAIN_AFTER_EACH_CALLBACK("drain.after-each-callback", Level.MUST),
  CLOSE_NEWEST_FIRST("close.newest-first", Level.SHOULD),
  CLOSE_BY_AGE("close.by-age", Level.MUST),
  CLOSE_NEW_WAITS_A_TURN("close.new-waits-a-turn", Level.SHOULD),
  CHECK_IN_ORDER("check.in-order", Level.MUST),
  CHECK_NEW_WAITS_A_TURN("check.new-waits-a-turn", Level.MUST),
  PENDING_IN_ORDER("pending.in-order", Level.MUST),
  PENDING_AGAIN_AFTER_POLL("pending.again-after-poll", Level.SHOULD),
  PENDING_CHAIN_YIELDS("pending.chain-yields", Level.MUST),
  POLL_CHAIN_YIELDS("poll.chain-yields", Level.SHOULD),
  TIMERS_REFRESH_TOO_LATE("timers.refresh-too-late", Level.SHOULD),
  TIMERS_BY_LIST("timers.by-list", Level.SHOULD),
  TIMERS_DELAY_LIMITS("timers.delay-limits", Level.MUST),
  TIMERS_REFRESH_REARMS("timers.refresh-rearms", Level.MUST),
  TIMERS_INTERVAL_FROM_START("timers.interval-from-start", Level.MUST),
  TIMERS_SAME_DELAY_IN_ORDER("timers.same-delay-in-order", Level.MUST),
  TIMERS_EARLIER_FIRST("timers.earlier-first", Level.MUST),
  TIMERS_FIRST_PASS("timers.first-pass", Level.MUST),
  TIMERS_CLOCK_READ_ONCE("timers.clock-read-once", Level.MUST),
  TIMERS_NOT_EARLY("timers.not-early", Level.MUST),
  ERRORS_ONE_MORE_TURN("errors.one-more-turn", Level.SHOULD),
  UNREF_REF_UNDOES("unref.ref-undoes", Level.MUST),
  UNREF_DOES_NOT_HOLD("unref.does-not-hold", Level.MUST),
  UNREF_STILL_RUNS("unref.still-runs", Level.MUST),
  PENDING_BEFORE_POLL("pending.before-poll", Level.MUST),
  POLL_READY_IO_RUNS("poll.ready-io-runs", Level.MUST),
  CLOSE_AFTER_CHECK("close.after-check", Level.MUST),
  CHECK_AFTER_POLL("check.after-poll", Level.MUST),
  TIMERS_RUN_WHEN_DUE("timers.run-when-due", Level.MUST),
  EXIT_MICROTASKS_RUN("exit.microtasks-run", Level.SHOULD),
  ERRORS_HANDLER_RUNS_NEXT("errors.handler-runs-next", Level.MUST),
  ERRORS_UNHANDLED_ENDS_LOOP("errors.unhandled-ends-loop", Level.MUST),
  EXIT_HANDLER_RUNS_LAST("exit.handler-runs-last", Level.MUST),
  EXIT_BEFORE_EXIT("exit.before-exit", Level.MUST),
  EXIT_WHEN_IDLE("exit.when-idle", Level.MUST),
  POLL_WAKES_FOR_IO("poll.wakes-for-io", Level.MUST),
  POLL_WAKES_FOR_TIMERS("poll.wakes-for-timers", Level.MUST),
  POLL_NO_WAIT_WITH_WORK("poll.no-wait-with-work", Level.MUST),
  CALLBACKS_CANCELLED_NEVER_RUN("callbacks.cancelled-never-run", Level.MUST),
  CALLBACKS_RUN_ONCE("callbacks.run-once", Level.MUST),
  ERRORS_LOOP_GOES_ON("errors.loop-goes-on", Level.MUST),
  CALLBACKS_NONE_LOST("callbacks.none-lost", Level.MUST),
  POLL_SLEEPS_WHEN_IDLE("poll.sleeps-when-idle", Level.SHOULD),
  POLL_WAKES_ON_TIME("poll.wakes-on-time", Level.SHOULD),
  TIMERS_CLOCK_SLACK("timers.clock-slack", Level.MAY),
  TIMERS_EXTRA_PASS("timers.extra-pass", Level.MAY),
  POLL_ANY_ORDER("poll.any-order", Level.MAY),
  ERRORS_DRAIN_RESUMES("errors.drain-resumes", Level.MAY);

  private final String id;
  private final Level level;

  Rule(String id, Level level) {
    this.id = id;
    this.level = level;
  }

  /** The name by which the rule is cited. It never changes. */
  public String id() {
    return id;
  }

  /** How strictly it binds. */
  public Level level() {
    return level;
  }

  /** The rule with this id, if there is one. */
  public static Optional<Rule> find(String id) {
    return Arrays.stream(values()).filter(rule -> rule.id.equals(id)).findFirst();
  }

  /**
   * The rule with this id.
   *
   * @throws IllegalArgumentException that suggests the nearest id, if there is none
   */
  public static Rule byId(String id) {
    return find(id)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    Spelling.unknown("rule", id, Arrays.stream(values()).map(Rule::id).toList())));
  }

  @Override
  public String toString() {
    return id;
  }
}
