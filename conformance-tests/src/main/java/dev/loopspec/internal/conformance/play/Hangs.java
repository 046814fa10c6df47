package dev.loopspec.internal.conformance.play;

import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.conformance.plan.Origin;
import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.internal.spec.check.Blame;
import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.internal.spec.check.RuleId;
import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.Capability;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Groups hangs by their likely cause, and tells the kit to skip further scenarios that would
 * probably hang for the same cause. Each hang takes seconds to detect, so a loop that always hangs
 * on some feature would otherwise make a check take hours.
 */
public final class Hangs {
  private static final int HANGS_PER_KIND = 3;

  /**
   * Limits the total number of hangs, to about this many for each loop that runs in parallel. Once
   * the limit is reached, all remaining scenarios are skipped.
   */
  private static final int HANGS_PER_LANE = 2;

  /**
   * If the recorded events do not show the cause of a hang, we suspect the first capability in this
   * list that the scenario uses.
   */
  private static final List<Capability> RAREST_FIRST =
      List.of(
          Capability.EXIT,
          Capability.BEFORE_EXIT,
          Capability.UNREF_IMMEDIATE,
          Capability.UNREF_TIMER,
          Capability.ERRORS,
          Capability.CANCEL_IMMEDIATE,
          Capability.CANCEL_TIMER);

  /** The likeliest cause of a hang. */
  public sealed interface Cause {
    /** The causes that are not tied to one capability. */
    enum Other implements Cause {
      NEVER_STARTED,
      /** The loop waits for a delay over 2^31-1 ms, which should count as 1 ms. */
      WAITS_OUT_HUGE_DELAY
    }

    /** The loop hangs when this capability is used. */
    record Feature(Capability capability) implements Cause {}

    /**
     * The loop hangs under this special condition of a run, such as another thread calling {@code
     * close}, whatever the scenario is.
     */
    record Varied(Variation variation) implements Cause {}
  }

  private final Map<Cause, Integer> counts = new HashMap<>();
  private final int mostInAll;

  Hangs(int parallelism) {
    this.mostInAll = HANGS_PER_LANE * Math.max(parallelism, HANGS_PER_KIND);
  }

  /** Returns the likeliest cause of a hang in a small scenario (not in a large stress program). */
  public static Cause causeOf(Run hung) {
    Trace trace = hung.trace();
    Scenario scenario = trace.scenario();
    if (trace.events().isEmpty()) {
      return Cause.Other.NEVER_STARTED;
    }
    if (hasHugeDelay(scenario) && Blame.of(trace).contains(RuleId.TIMERS_DELAY_LIMITS.rule())) {
      return Cause.Other.WAITS_OUT_HUGE_DELAY;
    }
    Conditions conditions = hung.source().conditions();
    if (hung.source().origin() == Origin.Generated.DIRECTED
        && !conditions.has(Variation.Simple.NONE)
        && !conditions.has(Variation.Simple.REUSES_PROCESS)) {
      return new Cause.Varied(conditions.variation());
    }
    Event last = trace.events().get(trace.events().size() - 1);
    int involved =
        last.type() == Event.Type.SCHEDULE
            ? last.callback()
            : Checker.check(trace)
                .filter(found -> found.event() == trace.events().size())
                .map(Violation::other)
                .orElse(0);
    return new Cause.Feature(
        scenario
            .kind(Math.max(0, involved))
            .capability()
            .or(() -> RAREST_FIRST.stream().filter(scenario.needs()::contains).findFirst())
            .orElse(Capability.ENDS_WHEN_IDLE));
  }

  private static boolean hasHugeDelay(Scenario scenario) {
    return scenario.callbacks().stream()
        .anyMatch(callback -> callback.delayMs() > Integer.MAX_VALUE);
  }

  /** Counts a hang, and says whether it is the first with this cause. */
  synchronized boolean add(Cause cause) {
    return counts.merge(cause, 1, Integer::sum) == 1;
  }

  /** Forgets the hangs with this cause, because those runs have turned out to be only slow. */
  public synchronized void forget(Cause cause) {
    counts.remove(cause);
  }

  synchronized boolean hasSeen(Cause cause) {
    return counts.containsKey(cause);
  }

  synchronized boolean keepsHanging(Capability capability) {
    return counts.getOrDefault(new Cause.Feature(capability), 0) >= HANGS_PER_KIND;
  }

  /**
   * Whether to skip a scenario, because similar scenarios have hung or because there have been too
   * many hangs in all.
   */
  public synchronized boolean gaveUpOn(Scenario scenario, Variation variation) {
    if (counts.isEmpty()) {
      return false;
    }
    int general =
        counts.entrySet().stream()
            .filter(
                entry ->
                    entry.getKey() instanceof Cause.Feature
                        || entry.getKey() == Cause.Other.NEVER_STARTED)
            .mapToInt(Map.Entry::getValue)
            .sum();
    return general >= mostInAll
        || scenario.needs().stream().anyMatch(this::keepsHanging)
        || hasSeen(new Cause.Varied(variation))
        || (hasSeen(Cause.Other.WAITS_OUT_HUGE_DELAY) && hasHugeDelay(scenario));
  }
}
