package dev.loopspec.internal.conformance.verdict;

import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.spec.check.RuleId;
import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.LoopClock;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Measures the two rules that no order shows: that poll sleeps, and that it wakes on time. Noise
 * only adds to lateness, so one good try clears a loop of that, and a late try counts only if a
 * control thread, sleeping beside it, woke on time. A busy machine can keep a spinning loop off its
 * core, so it takes a few good tries in a row to clear it of spinning, and a good try counts only
 * if a control thread, spinning beside it, got the processor.
 */
final class IdleMeasurement {
  private static final Rule SLEEPS = RuleId.POLL_SLEEPS_WHEN_IDLE.rule();
  static final Rule ON_TIME = RuleId.POLL_WAKES_ON_TIME.rule();
  static final Set<Rule> RULES = Set.of(SLEEPS, ON_TIME);

  private static final long MS = 1_000_000;
  static final long MOST_LATE = 5 * MS;
  private static final long CONTROL_ON_TIME = MS;
  private static final long LEAST_WAIT = 40 * MS;
  private static final int BUSY_PERCENT = 5;
  private static final int QUIET_TRIES = 4;
  private static final int BAD_TRIES = 25;
  private static final int MOST_TRIES = 100;
  private static final int PROBES = 15;

  /**
   * What was measured.
   *
   * @param status held, differs or unsupported
   * @param reason why it is unsupported, or nothing
   * @param failure the evidence, if it differs
   */
  record Reading(Status status, String reason, Optional<Failure> failure) {
    static final Reading HELD = new Reading(Status.HELD, "", Optional.empty());

    static Reading differs(Failure failure) {
      return new Reading(Status.DIFFERS, "", Optional.of(failure));
    }

    static Reading unmeasurable(String why) {
      return new Reading(Status.UNSUPPORTED, "cannot be measured here: " + why, Optional.empty());
    }
  }

  private IdleMeasurement() {}

  /** Measures the rule's fixtures, and those further waits whose first run looks wrong. */
  static Reading measure(Rule rule, List<Case> fixtures, List<CaseRun> further, CasePlayer player) {
    if (!canMeasure(rule)) {
      return Reading.unmeasurable(
          rule.equals(ON_TIME)
              ? "this system wakes threads late"
              : "this system counts processor time coarsely");
    }
    Reading worst = Reading.HELD;
    for (Case one : fixtures) {
      Reading reading = measure(rule, one, player);
      if (reading.status() == Status.DIFFERS) {
        return reading;
      }
      worst = reading.status() == Status.HELD ? worst : reading;
    }
    return further.stream()
        .filter(
            run ->
                LastWait.of(run.trace())
                    .filter(wait -> cost(rule, run, wait) > allowed(rule, wait))
                    .isPresent())
        .map(run -> measure(rule, run.source(), player))
        .filter(reading -> reading.status() == Status.DIFFERS)
        .findFirst()
        .orElse(worst);
  }

  private static long cost(Rule rule, CaseRun run, LastWait wait) {
    return rule.equals(SLEEPS) ? run.trace().waitingCpuNanos() : wait.late();
  }

  private static long allowed(Rule rule, LastWait wait) {
    return rule.equals(SLEEPS) ? Math.max(wait.idle(), LEAST_WAIT) * BUSY_PERCENT / 100 : MOST_LATE;
  }

  /** Before the case's last callback, the loop has only that to wait for. */
  private static Reading measure(Rule rule, Case one, CasePlayer player) {
    long delay =
        MS
            * (long)
                one.scenario().callbacks().stream()
                    .mapToDouble(Callback::delayMs)
                    .filter(ms -> ms <= Trace.NEAR.toMillis())
                    .max()
                    .orElse(0);
    boolean sleeps = rule.equals(SLEEPS);
    long least = Long.MAX_VALUE;
    for (int tries = 0, bad = 0, good = 0; tries < MOST_TRIES; tries++) {
      CompletableFuture<Boolean> control =
          sleeps
              ? beside(() -> spin(delay) >= 2 * delay * BUSY_PERCENT / 100)
              : wakesOnTimeAfter(delay);
      Optional<CaseRun> run =
          player.play(
              sleeps ? one.under(Conditions.with(Conditions.Extra.COUNTS_OTHER_THREADS)) : one);
      Optional<LastWait> wait = run.map(CaseRun::trace).flatMap(LastWait::of);
      boolean calm = control.join();
      if (wait.isEmpty()) {
        break;
      }
      long cost = cost(rule, run.get(), wait.get());
      if (sleeps && cost < 0) {
        break;
      }
      if (cost <= allowed(rule, wait.get())) {
        if (!sleeps || (calm && ++good == QUIET_TRIES)) {
          return Reading.HELD;
        }
        continue;
      }
      good = 0;
      least = Math.min(least, cost);
      if ((calm || sleeps) && ++bad == BAD_TRIES) {
        String what =
            sleeps
                ? "waiting for %1$s took " + least / MS + " ms of processor time"
                : tooLate(least);
        return Reading.differs(failure(rule, run.get(), what, BAD_TRIES));
      }
    }
    return Reading.unmeasurable("no try was both whole and undisturbed");
  }

  static String tooLate(long nanos) {
    return "%1$s ran " + nanos / MS + " ms late";
  }

  static Failure failure(Rule rule, CaseRun run, String what, int tries) {
    LastWait wait = LastWait.of(run.trace()).orElseThrow();
    return Evidence.failure(
        rule,
        run,
        new Violation(
            rule,
            wait.event(),
            wait.callback(),
            -1,
            what + " or more, in each of " + tries + " tries"),
        false);
  }

  static CompletableFuture<Boolean> wakesOnTimeAfter(long delay) {
    return beside(() -> oversleep(delay) <= CONTROL_ON_TIME);
  }

  private static CompletableFuture<Boolean> beside(Supplier<Boolean> control) {
    return CompletableFuture.supplyAsync(control, task -> JvmGuard.daemon(task).start());
  }

  /** Windows, for one, ends timed waits and counts processor time in ticks of 15.6 ms. */
  static boolean canMeasure(Rule rule) {
    return rule.equals(ON_TIME)
        ? LongStream.range(0, PROBES).filter(probe -> oversleep(MS) <= MOST_LATE).count()
            > PROBES / 2
        : LongStream.range(0, PROBES)
            .map(probe -> spin(MS / 10))
            .anyMatch(used -> used > 0 && used < MS);
  }

  /** The processor time that a thread gets by asking for all of it. */
  private static long spin(long nanos) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadCpuTime();
    for (long end = System.nanoTime() + nanos; System.nanoTime() < end; ) {
      Thread.onSpinWait();
    }
    return threads.getCurrentThreadCpuTime() - before;
  }

  private static long oversleep(long nanos) {
    long start = System.nanoTime();
    LoopClock.SYSTEM.block(Duration.ofNanos(nanos));
    return System.nanoTime() - start - nanos;
  }
}
