package dev.loopspec.internal.spec.check;

import static java.util.Objects.requireNonNull;

import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The rules of the spec as constants, so that code never refers to a rule by the text of its id.
 */
public enum RuleId {
  CALLBACKS_ONE_THREAD("callbacks.one-thread", Level.MUST, Group.CALLBACKS),
  CALLBACKS_NEVER_INLINE("callbacks.never-inline", Level.MUST, Group.CALLBACKS),
  CALLBACKS_RUN_ONCE("callbacks.run-once", Level.MUST, Group.CALLBACKS),
  CALLBACKS_NONE_LOST("callbacks.none-lost", Level.MUST, Group.CALLBACKS),
  CALLBACKS_CANCELLED_NEVER_RUN("callbacks.cancelled-never-run", Level.MUST, Group.CALLBACKS),
  CALLBACKS_CALLS_RETURN("callbacks.calls-return", Level.MUST, Group.CALLBACKS),
  CALLBACKS_GET_THEIR_VALUES("callbacks.get-their-values", Level.MUST, Group.CALLBACKS),
  DRAIN_AFTER_EACH_CALLBACK("drain.after-each-callback", Level.MUST, Group.DRAIN),
  DRAIN_TICKS_FIRST("drain.ticks-first", Level.MUST, Group.DRAIN),
  DRAIN_MICROTASKS_TO_THE_END("drain.microtasks-to-the-end", Level.MUST, Group.DRAIN),
  DRAIN_UNTIL_EMPTY("drain.until-empty", Level.MUST, Group.DRAIN),
  DRAIN_TICKS_IN_ORDER("drain.ticks-in-order", Level.MUST, Group.DRAIN),
  DRAIN_MICROTASKS_IN_ORDER("drain.microtasks-in-order", Level.MUST, Group.DRAIN),
  PROMISES_ONE_QUEUE("promises.one-queue", Level.MUST, Group.PROMISES),
  PROMISES_STEPS("promises.steps", Level.MUST, Group.PROMISES),
  TIMERS_NOT_EARLY("timers.not-early", Level.MUST, Group.TIMERS),
  TIMERS_RUN_WHEN_DUE("timers.run-when-due", Level.MUST, Group.TIMERS),
  TIMERS_PASS_SKIPPED("timers.pass-skipped", Level.MAY, Group.TIMERS),
  TIMERS_FIRST_PASS("timers.first-pass", Level.MUST, Group.TIMERS),
  TIMERS_CLOCK_READ_ONCE("timers.clock-read-once", Level.MUST, Group.TIMERS),
  TIMERS_SAME_DELAY_IN_ORDER("timers.same-delay-in-order", Level.MUST, Group.TIMERS),
  TIMERS_EARLIER_FIRST("timers.earlier-first", Level.MUST, Group.TIMERS),
  TIMERS_DELAY_LIMITS("timers.delay-limits", Level.MUST, Group.TIMERS),
  TIMERS_INTERVAL_FROM_START("timers.interval-from-start", Level.MUST, Group.TIMERS),
  TIMERS_OWN_REFRESH_IGNORED("timers.own-refresh-ignored", Level.SHOULD, Group.TIMERS),
  TIMERS_REFRESH_REARMS("timers.refresh-rearms", Level.MUST, Group.TIMERS),
  TIMERS_REFRESH_TOO_LATE("timers.refresh-too-late", Level.SHOULD, Group.TIMERS),
  TIMERS_CLOCK_SLACK("timers.clock-slack", Level.MAY, Group.TIMERS),
  TIMERS_EXTRA_PASS("timers.extra-pass", Level.MAY, Group.TIMERS),
  TIMERS_BY_LIST("timers.by-list", Level.SHOULD, Group.TIMERS),
  TIMERS_LIST_KEEPS_PLACE("timers.list-keeps-place", Level.SHOULD, Group.TIMERS),
  TIMERS_EMPTIED_LIST("timers.emptied-list", Level.SHOULD, Group.TIMERS),
  TIMERS_INTERVAL_REJOINS("timers.interval-rejoins", Level.SHOULD, Group.TIMERS),
  PENDING_BEFORE_POLL("pending.before-poll", Level.MUST, Group.PENDING),
  PENDING_IN_ORDER("pending.in-order", Level.MUST, Group.PENDING),
  PENDING_AGAIN_AFTER_POLL("pending.again-after-poll", Level.SHOULD, Group.PENDING),
  PENDING_CHAIN_YIELDS("pending.chain-yields", Level.MUST, Group.PENDING),
  POLL_READY_IO_RUNS("poll.ready-io-runs", Level.MUST, Group.POLL),
  POLL_WAKES_FOR_IO("poll.wakes-for-io", Level.MUST, Group.POLL),
  POLL_WAKES_FOR_TIMERS("poll.wakes-for-timers", Level.MUST, Group.POLL),
  POLL_NO_WAIT_WITH_WORK("poll.no-wait-with-work", Level.MUST, Group.POLL),
  POLL_CHAIN_YIELDS("poll.chain-yields", Level.SHOULD, Group.POLL),
  POLL_SLEEPS_WHEN_IDLE("poll.sleeps-when-idle", Level.SHOULD, Group.POLL),
  POLL_WAKES_ON_TIME("poll.wakes-on-time", Level.SHOULD, Group.POLL),
  POLL_ANY_ORDER("poll.any-order", Level.MAY, Group.POLL),
  CHECK_AFTER_POLL("check.after-poll", Level.MUST, Group.CHECK),
  CHECK_IN_ORDER("check.in-order", Level.MUST, Group.CHECK),
  CHECK_NEW_WAITS_A_TURN("check.new-waits-a-turn", Level.MUST, Group.CHECK),
  CLOSE_AFTER_CHECK("close.after-check", Level.MUST, Group.CLOSE),
  CLOSE_BY_AGE("close.by-age", Level.MUST, Group.CLOSE),
  CLOSE_NEWEST_FIRST("close.newest-first", Level.SHOULD, Group.CLOSE),
  CLOSE_NEW_WAITS_A_TURN("close.new-waits-a-turn", Level.SHOULD, Group.CLOSE),
  EXIT_WHEN_IDLE("exit.when-idle", Level.MUST, Group.EXIT),
  UNREF_DOES_NOT_HOLD("unref.does-not-hold", Level.MUST, Group.UNREF),
  UNREF_STILL_RUNS("unref.still-runs", Level.MUST, Group.UNREF),
  UNREF_REF_UNDOES("unref.ref-undoes", Level.MUST, Group.UNREF),
  EXIT_BEFORE_EXIT("exit.before-exit", Level.MUST, Group.EXIT),
  EXIT_HANDLER_RUNS_LAST("exit.handler-runs-last", Level.MUST, Group.EXIT),
  EXIT_MICROTASKS_RUN("exit.microtasks-run", Level.SHOULD, Group.EXIT),
  EXIT_REJECTIONS_REPORTED("exit.rejections-reported", Level.SHOULD, Group.EXIT),
  EXIT_ERRORS_HANDLED("exit.errors-handled", Level.SHOULD, Group.EXIT),
  ERRORS_UNHANDLED_ENDS_LOOP("errors.unhandled-ends-loop", Level.MUST, Group.ERRORS),
  ERRORS_HANDLER_RUNS_NEXT("errors.handler-runs-next", Level.MUST, Group.ERRORS),
  ERRORS_LOOP_GOES_ON("errors.loop-goes-on", Level.MUST, Group.ERRORS),
  ERRORS_ONE_MORE_TURN("errors.one-more-turn", Level.SHOULD, Group.ERRORS),
  ERRORS_DRAIN_RESUMES("errors.drain-resumes", Level.MAY, Group.ERRORS),
  ERRORS_CHECK_EXTENDS("errors.check-extends", Level.MAY, Group.ERRORS),
  REJECTIONS_AFTER_THE_DRAIN("rejections.after-the-drain", Level.MUST, Group.REJECTIONS),
  REJECTIONS_TOGETHER("rejections.together", Level.SHOULD, Group.REJECTIONS),
  REJECTIONS_HANDLED_IN_BATCH("rejections.handled-in-batch", Level.MAY, Group.REJECTIONS),
  REJECTIONS_HANDLED_LATE("rejections.handled-late", Level.SHOULD, Group.REJECTIONS);

  /** What a rule is about. It is also the first word of the rule's id. */
  public enum Group {
    CALLBACKS,
    DRAIN,
    PROMISES,
    TIMERS,
    PENDING,
    POLL,
    CHECK,
    CLOSE,
    EXIT,
    UNREF,
    ERRORS,
    REJECTIONS
  }

  private static final Map<Rule, RuleId> BY_RULE =
      Arrays.stream(values()).collect(Collectors.toMap(RuleId::rule, id -> id));

  @SuppressWarnings("ImmutableEnumChecker") // A record of a string and an enum.
  private final Rule rule;

  private final Group group;

  RuleId(String id, Level level, Group group) {
    this.rule = new Rule(id, level);
    this.group = group;
  }

  /** The constant for a rule of the spec. */
  public static RuleId of(Rule rule) {
    return requireNonNull(BY_RULE.get(rule), rule.id());
  }

  /** The rule as the public API shows it. */
  public Rule rule() {
    return rule;
  }

  /** What the rule is about. */
  public Group group() {
    return group;
  }
}
