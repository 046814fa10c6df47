package dev.loopspec.loops;

import dev.loopspec.rules.Rule;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Loops that do the natural thing where a SHOULD rule asks for what Node does. */
final class NaturalAlternatives {
  static final List<Fault> ALL =
      List.of(
          new Fault(
              "one heap of timers",
              Rule.TIMERS_BY_LIST,
              "'due at 25' ran while",
              () -> only(Capability.TIMEOUT, Capability.ENDS_WHEN_IDLE)),
          new Fault(
              "refresh always postpones",
              Rule.TIMERS_REFRESH_TOO_LATE,
              "while timeout 'b' was waiting",
              () ->
                  only(
                      Capability.TIMEOUT,
                      Capability.IMMEDIATE,
                      Capability.TICK,
                      Capability.REFRESH)),
          new Fault(
              "one pending phase a turn",
              Rule.PENDING_AGAIN_AFTER_POLL,
              "'immediate' ran while pending callback",
              () -> only(Capability.PENDING, Capability.IMMEDIATE)),
          new Fault(
              "close callbacks in order",
              Rule.CLOSE_NEWEST_FIRST,
              "'older' ran while close callback 'newer' was waiting",
              () -> only(Capability.CLOSE)),
          new Fault(
              "no turn after an error",
              Rule.ERRORS_ONE_MORE_TURN,
              "the loop ended",
              () ->
                  only(
                      Capability.IMMEDIATE,
                      Capability.UNREF_IMMEDIATE,
                      Capability.ERRORS,
                      Capability.ENDS_WHEN_IDLE)),
          new Fault(
              "nothing runs after exit",
              Rule.EXIT_MICROTASKS_RUN,
              "the loop ended while microtask 'microtask' was waiting",
              () -> only(Capability.MICROTASK, Capability.EXIT, Capability.ENDS_WHEN_IDLE)),
          new Fault(
              "a drain after each rejection",
              Rule.REJECTIONS_TOGETHER,
              "'tick a' ran while unhandled rejection 'b'",
              () -> only(Capability.TICK, Capability.REJECTIONS)),
          new Fault(
              "close runs until empty",
              Rule.CLOSE_NEW_WAITS_A_TURN,
              "'close' ran while immediate",
              () ->
                  new PlainLoop() {
                    @Override
                    void runCloses() {
                      while (!closes.isEmpty()) {
                        callAndDrain(closes.remove());
                      }
                    }
                  }),
          new Fault(
              "poll runs until empty",
              Rule.POLL_CHAIN_YIELDS,
              "'io' ran while immediate",
              () ->
                  new PlainLoop() {
                    @Override
                    void poll() {
                      super.poll();
                      while (!completed.isEmpty()) {
                        io--;
                        callAndDrain(completed.remove());
                      }
                    }
                  }),
          new Fault(
              "poll spins",
              Rule.POLL_SLEEPS_WHEN_IDLE,
              "of processor time",
              () ->
                  new PlainLoop() {
                    @Override
                    void sleep(long nanos) {
                      // Only long waits spin, which leaves the cores to the other tests.
                      if (nanos < 15 * MS) {
                        super.sleep(nanos);
                      }
                    }
                  }),
          new Fault(
              "poll sleeps in slices of 10 ms",
              Rule.POLL_WAKES_ON_TIME,
              "ms late",
              () ->
                  new PlainLoop() {
                    @Override
                    void sleep(long nanos) {
                      clock.block(Duration.ofMillis(10));
                    }
                  }));

  private NaturalAlternatives() {}

  /** The plain loop, with only the capabilities that show one of its differences. */
  private static EventLoop only(Capability... capabilities) {
    return new PlainLoop() {
      @Override
      public Set<Capability> capabilities() {
        return Set.of(capabilities);
      }
    };
  }
}
