package dev.loopspec.loops;

import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Loops that make the obvious design choice in places where a SHOULD rule asks for Node's
 * behaviour.
 */
final class NaturalAlternatives {
  static final List<Fault> ALL =
      List.of(
          new Fault(
              "one heap of timers",
              "timers.by-list",
              "'due at 25' ran while",
              () -> only(Capability.TIMEOUT, Capability.ENDS_WHEN_IDLE)),
          new Fault(
              "a list follows its first timer",
              "timers.list-keeps-place",
              "'due at 25' ran while",
              () -> only(Capability.TIMEOUT, Capability.CANCEL_TIMER)),
          new Fault(
              "an emptied list keeps its place",
              "timers.emptied-list",
              "'delay 20' ran while timeout 'delay 5'",
              () ->
                  new PlainLoop() {
                    private final Map<Long, Long> places = new HashMap<>();

                    @Override
                    public Set<Capability> capabilities() {
                      return Set.of(Capability.TIMEOUT, Capability.CANCEL_TIMER);
                    }

                    @Override
                    void firstPass() {
                      // This applies only to the first timers phase, and only to a timer that is
                      // due and alone in its list.
                      for (Task timer : List.copyOf(timers)) {
                        if (places.containsKey(timer.delay)
                            && isDue(timer, now())
                            && timers.stream()
                                .allMatch(
                                    other ->
                                        other == timer
                                            || (other.delay != timer.delay
                                                && other.deadline > places.get(timer.delay)))) {
                          timers.remove(timer);
                          timer.deadline = places.get(timer.delay);
                          timers.add(timer);
                        }
                      }
                      super.firstPass();
                    }

                    @Override
                    void cancelTask(Task task) {
                      if (timers.contains(task)) {
                        places.putIfAbsent(task.delay, task.deadline);
                      }
                      super.cancelTask(task);
                    }
                  }),
          new Fault(
              "an interval goes by its deadline",
              "timers.interval-rejoins",
              "'run 2' ran while timeout",
              () -> only(Capability.TIMEOUT, Capability.INTERVAL, Capability.CANCEL_TIMER)),
          new Fault(
              "an interval counts from its own refresh",
              "timers.own-refresh-ignored",
              "'timeout' ran while interval",
              () ->
                  new PlainLoop() {
                    @Override
                    void repeat(Task timer, long start) {
                      if (!timers.contains(timer)) {
                        super.repeat(timer, start);
                      }
                    }
                  }),
          new Fault(
              "no report after exit",
              "exit.rejections-reported",
              "the loop ended while unhandled rejection",
              () ->
                  only(
                      Capability.MICROTASK,
                      Capability.REJECTIONS,
                      Capability.EXIT,
                      Capability.ENDS_WHEN_IDLE)),
          new Fault(
              "an error of the exit handler is dropped",
              "exit.errors-handled",
              "error handler 'caught' never ran",
              () ->
                  new PlainLoop() {
                    @Override
                    void end() {
                      errorHandler = null;
                      super.end();
                    }
                  }),
          new Fault(
              "late handling is never announced",
              "rejections.handled-late",
              "'next' ran while",
              () ->
                  new PlainLoop() {
                    @Override
                    public Set<Capability> capabilities() {
                      return EnumSet.complementOf(EnumSet.of(Capability.BACKGROUND_IO));
                    }

                    @Override
                    public void onRejectionHandled(Consumer<Throwable> handler) {}
                  }),
          new Fault(
              "refresh always postpones",
              "timers.refresh-too-late",
              "while timeout 'b' was waiting",
              () ->
                  only(
                      Capability.TIMEOUT,
                      Capability.IMMEDIATE,
                      Capability.TICK,
                      Capability.REFRESH)),
          new Fault(
              "one pending phase a turn",
              "pending.again-after-poll",
              "'immediate' ran while pending callback",
              () -> only(Capability.PENDING, Capability.IMMEDIATE)),
          new Fault(
              "close callbacks in order",
              "close.newest-first",
              "'older' ran while close callback 'newer' was waiting",
              () -> only(Capability.CLOSE)),
          new Fault(
              "no turn after an error",
              "errors.one-more-turn",
              "the loop ended",
              () ->
                  only(
                      Capability.IMMEDIATE,
                      Capability.UNREF_IMMEDIATE,
                      Capability.ERRORS,
                      Capability.ENDS_WHEN_IDLE)),
          new Fault(
              "nothing runs after exit",
              "exit.microtasks-run",
              "the loop ended while microtask 'microtask' was waiting",
              () -> only(Capability.MICROTASK, Capability.EXIT, Capability.ENDS_WHEN_IDLE)),
          new Fault(
              "a drain after each rejection",
              "rejections.together",
              "'tick a' ran while unhandled rejection 'b'",
              () -> only(Capability.TICK, Capability.REJECTIONS)),
          new Fault(
              "close runs until empty",
              "close.new-waits-a-turn",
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
              "poll.chain-yields",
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
              "poll.sleeps-when-idle",
              "of CPU time",
              () ->
                  new PlainLoop() {
                    @Override
                    void sleep(long nanos) {
                      // Only long waits spin. Spinning on all of them would take the cores from the
                      // other tests.
                      if (nanos < 15 * MS) {
                        super.sleep(nanos);
                      }
                    }
                  }),
          new Fault(
              "poll sleeps in slices of 10 ms",
              "poll.wakes-on-time",
              "ms late",
              () ->
                  new PlainLoop() {
                    @Override
                    void sleep(long nanos) {
                      var unused = Thread.interrupted();
                      clock.block(Duration.ofMillis(10));
                    }
                  }));

  private NaturalAlternatives() {}

  /**
   * The plain loop, limited to the capabilities that are needed to show one of its differences from
   * Node.
   */
  private static EventLoop only(Capability... capabilities) {
    return new PlainLoop() {
      @Override
      public Set<Capability> capabilities() {
        return Set.of(capabilities);
      }
    };
  }
}
