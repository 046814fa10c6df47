package dev.loopspec.oracle;

import dev.loopspec.reference.Phase;
import dev.loopspec.reference.World;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells of one run whose clock readings are known: where each callback ran, and how to steer. */
final class Narrative {
  final List<Order.Run> runs = new ArrayList<>();
  final List<Order.Cue> cues = new ArrayList<>();

  private final Scenario scenario;
  private final long[] readings;
  private Phase phase = Phase.MAIN;
  private int turn;
  private int step;
  private long nowMs;
  private long ticks;
  private int polls;
  private boolean ranInPhase;

  private @Nullable Rule latitude;
  private boolean afterPoll;
  private boolean firstPass;

  Narrative(Scenario scenario, long[] readings) {
    this.scenario = scenario;
    this.readings = readings;
  }

  /** Each look at the clock is a nanosecond later, so that a trace's events are in order. */
  long nanoTime() {
    return nowMs * 1_000_000 + ticks++;
  }

  void blocks(long ms) {
    nowMs += ms;
  }

  void readsClock(int number) {
    nowMs = Math.max(nowMs, readings[number]);
    if (readings[number] > readings[number - 1]) {
      cues.add(cue(readings[number], 0));
    }
  }

  /** Completing each just before its turn keeps the order within a poll phase. */
  void completes(int callback) {
    cues.add(cue(0, callback));
  }

  private Order.Run last() {
    return runs.get(runs.size() - 1);
  }

  private Order.Cue cue(long untilMs, int completes) {
    return new Order.Cue(last().callback(), last().run(), step, untilMs, completes, polls);
  }

  void takes(World.Latitude taken) {
    latitude =
        taken == World.Latitude.EXTRA_PASS ? Rule.TIMERS_EXTRA_PASS : Rule.ERRORS_DRAIN_RESUMES;
  }

  void enters(Phase next) {
    firstPass = next == Phase.TIMERS && (phase == Phase.MAIN || phase == Phase.BEFORE_EXIT);
    afterPoll = next == Phase.PENDING && phase != Phase.TIMERS;
    turn += next == Phase.PENDING && !afterPoll ? 1 : 0;
    polls += next == Phase.POLL ? 1 : 0;
    latitude = latitude == Rule.TIMERS_EXTRA_PASS ? null : latitude;
    phase = next;
    ranInPhase = false;
  }

  void begins(int callback, int run) {
    Kind kind = scenario.kind(callback);
    runs.add(
        new Order.Run(
            callback, run, turn, phase, latitude != null ? latitude : reason(callback, kind)));
    latitude = null;
    ranInPhase = true;
    step = 0;
  }

  void reaches(int index) {
    step = index;
  }

  void ends() {
    step = scenario.callback(last().callback()).steps(last().run()).size();
  }

  private Rule reason(int callback, Kind kind) {
    Kind before = runs.isEmpty() ? Kind.MAIN : scenario.kind(last().callback());
    return switch (kind) {
      case MAIN -> Rule.CALLBACKS_NEVER_INLINE;
      case TICK ->
          before == Kind.TICK
              ? Rule.DRAIN_TICKS_IN_ORDER
              : before == Kind.MICROTASK
                  ? Rule.DRAIN_MICROTASKS_TO_THE_END
                  : Rule.DRAIN_AFTER_EACH_CALLBACK;
      case MICROTASK ->
          before == Kind.MICROTASK
              ? Rule.DRAIN_MICROTASKS_IN_ORDER
              : before == Kind.TICK
                  ? Rule.DRAIN_TICKS_FIRST
                  : before == Kind.EXIT ? Rule.EXIT_MICROTASKS_RUN : Rule.DRAIN_AFTER_EACH_CALLBACK;
      case TIMEOUT, INTERVAL -> timerReason(callback);
      case IMMEDIATE -> ranInPhase ? Rule.CHECK_IN_ORDER : Rule.CHECK_AFTER_POLL;
      case READY -> Rule.POLL_READY_IO_RUNS;
      case IO, SOCKET -> Rule.POLL_ANY_ORDER;
      case PENDING ->
          ranInPhase
              ? Rule.PENDING_IN_ORDER
              : afterPoll ? Rule.PENDING_AGAIN_AFTER_POLL : Rule.PENDING_BEFORE_POLL;
      case CLOSE -> ranInPhase ? Rule.CLOSE_NEWEST_FIRST : Rule.CLOSE_AFTER_CHECK;
      case ERROR -> Rule.ERRORS_HANDLER_RUNS_NEXT;
      case REJECTION ->
          before == Kind.REJECTION ? Rule.REJECTIONS_TOGETHER : Rule.REJECTIONS_AFTER_THE_DRAIN;
      case BEFORE_EXIT -> Rule.EXIT_BEFORE_EXIT;
      case EXIT -> Rule.EXIT_HANDLER_RUNS_LAST;
    };
  }

  private Rule timerReason(int callback) {
    for (int index = runs.size() - 1; ranInPhase && index >= 0; index--) {
      Callback earlier = scenario.callback(runs.get(index).callback());
      if (earlier.kind().isTimer()) {
        boolean sameDelay =
            (long) Math.max(1, earlier.delayMs())
                == (long) Math.max(1, scenario.callback(callback).delayMs());
        return sameDelay ? Rule.TIMERS_SAME_DELAY_IN_ORDER : Rule.TIMERS_EARLIER_FIRST;
      }
    }
    return firstPass ? Rule.TIMERS_FIRST_PASS : Rule.TIMERS_RUN_WHEN_DUE;
  }
}
