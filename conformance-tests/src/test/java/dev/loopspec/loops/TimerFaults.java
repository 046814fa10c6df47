package dev.loopspec.loops;

import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Loops whose timers are early, late or out of order. */
final class TimerFaults {
  static final List<Fault> ALL =
      List.of(
          new Fault(
              "timers take half their delay",
              "timers.not-early",
              "before its delay was over",
              () ->
                  new PlainLoop() {
                    @Override
                    boolean isDue(Task timer, long now) {
                      return timer.deadline - timer.delay / 2 <= now;
                    }

                    @Override
                    long timeToNextTimer() {
                      return timers.isEmpty()
                          ? Long.MAX_VALUE
                          : super.timeToNextTimer() - timers.peek().delay / 2;
                    }

                    @Override
                    void runTimers() {
                      long now = clock.nanoTime();
                      long before = armed;
                      while (!timers.isEmpty()
                          && timers.peek().order < before
                          && isDue(timers.peek(), now)) {
                        fire(timers.remove());
                      }
                    }
                  }),
          new Fault(
                  "delays count from a cached time",
                  "timers.not-early",
                  "before its delay was over",
                  () ->
                      new PlainLoop() {
                        long cached;

                        @Override
                        public void run(Runnable main) {
                          cached = clock.nanoTime();
                          super.run(main);
                        }

                        @Override
                        long now() {
                          return cached;
                        }

                        @Override
                        void runTimers() {
                          long now = clock.nanoTime();
                          cached = now;
                          while (!timers.isEmpty() && isDue(timers.peek(), now)) {
                            fire(timers.remove());
                          }
                        }

                        @Override
                        void sleep(long nanos) {
                          super.sleep(nanos);
                          cached = clock.nanoTime();
                        }
                      })
              .also(
                  "timers.same-delay-in-order",
                  "timers.earlier-first",
                  "timers.interval-from-start",
                  "timers.clock-read-once"),
          new Fault(
              "timers are always 6 ms late",
              "timers.run-when-due",
              "while timeout",
              () ->
                  new PlainLoop() {
                    @Override
                    boolean isDue(Task timer, long now) {
                      return timer.deadline + 6 * MS <= now;
                    }

                    @Override
                    long timeToNextTimer() {
                      return timers.isEmpty() ? Long.MAX_VALUE : super.timeToNextTimer() + 6 * MS;
                    }
                  }),
          new Fault(
              "a budget of 1024 timers a pass",
              "timers.run-when-due",
              "'immediate' ran while the timeout that prints nothing",
              () ->
                  new PlainLoop() {
                    @Override
                    int budget(Collection<?> queue) {
                      return queue == timers ? Math.min(1024, queue.size()) : queue.size();
                    }
                  }),
          new Fault(
              "no first timers pass",
              "timers.first-pass",
              "while timeout 'timeout' was waiting",
              () ->
                  new PlainLoop() {
                    @Override
                    void firstPass() {}
                  }),
          new Fault(
              "the clock is read after each timer",
              "timers.clock-read-once",
              "'timeout' ran",
              () ->
                  new PlainLoop() {
                    @Override
                    void runTimers() {
                      while (!timers.isEmpty() && isDue(timers.peek(), clock.nanoTime())) {
                        fire(timers.remove());
                      }
                    }
                  }),
          new Fault(
              "ties in the heap",
              "timers.same-delay-in-order",
              "while timeout 'b' was waiting",
              () ->
                  new PlainLoop() {
                    @Override
                    int compare(Task one, Task other) {
                      return Long.compare(one.deadline / MS, other.deadline / MS);
                    }
                  }),
          new Fault(
              "due timers run as they were armed",
              "timers.earlier-first",
              "'b' ran while timeout 'a' was waiting",
              () ->
                  new PlainLoop() {
                    @Override
                    void runTimers() {
                      long now = clock.nanoTime();
                      for (Task timer :
                          timers.stream()
                              .sorted(Comparator.comparingLong(task -> task.order))
                              .toList()) {
                        if (isDue(timer, now) && timers.remove(timer)) {
                          fire(timer);
                        }
                      }
                    }
                  }),
          new Fault(
              "a delay of zero is zero",
              "timers.delay-limits",
              "while timeout 'a' was waiting",
              () ->
                  new PlainLoop() {
                    @Override
                    long nanosOf(Duration delay) {
                      return delay.toMillis() < 1 ? 1 : super.nanosOf(delay);
                    }
                  }),
          new Fault(
              "fractions of a delay count",
              "timers.delay-limits",
              "'b' ran while timeout 'a' was waiting",
              () ->
                  new PlainLoop() {
                    @Override
                    long nanosOf(Duration delay) {
                      return super.nanosOf(delay)
                          + (delay.toMillis() < 1 ? 0 : delay.toNanos() % MS);
                    }
                  }),
          new Fault(
              "intervals catch up",
              "timers.interval-from-start",
              "ran",
              () ->
                  new PlainLoop() {
                    @Override
                    void repeat(Task timer, long start) {
                      arm(timer, start - Math.min(start - timer.deadline, timer.delay - 1));
                    }
                  }),
          new Fault(
              "intervals count from their end",
              "timers.interval-from-start",
              "while interval",
              () ->
                  new PlainLoop() {
                    @Override
                    void repeat(Task timer, long start) {
                      arm(timer, clock.nanoTime());
                    }
                  }),
          new Fault(
              "refresh is ignored",
              "timers.refresh-rearms",
              "",
              () ->
                  new PlainLoop() {
                    @Override
                    void refreshTimer(Task timer) {}
                  }),
          new Fault(
              "refresh cannot revive",
              "timers.refresh-rearms",
              "the loop ended while timeout",
              () ->
                  new PlainLoop() {
                    @Override
                    void refreshTimer(Task timer) {
                      if (timers.contains(timer)) {
                        super.refreshTimer(timer);
                      }
                    }
                  }));

  private TimerFaults() {}
}
