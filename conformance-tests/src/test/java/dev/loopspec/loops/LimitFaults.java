package dev.loopspec.loops;

import java.time.Duration;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;

/** Loops that are correct until there is a lot of work, slow work or a long delay. */
final class LimitFaults {
  static final List<Fault> ALL =
      List.of(
          new Fault(
              "a budget of 256 close callbacks",
              "close.after-check",
              "while close callback '.'",
              () -> withBudget(loop -> loop.closes)),
          new Fault(
              "a budget of 256 pending callbacks",
              "pending.before-poll",
              "'io' ran while pending callback '.'",
              () -> withBudget(loop -> loop.pending)),
          new Fault(
              "a budget of 256 I/O callbacks",
              "poll.ready-io-runs",
              "'immediate' ran while ready I/O '.'",
              () -> withBudget(loop -> loop.completed)),
          new Fault(
              "1000 ticks, then microtasks",
              "drain.ticks-first",
              "'microtask' ran while tick '.'",
              () -> takingTurns(loop -> loop.ticks)),
          new Fault(
              "1000 microtasks, then ticks",
              "drain.microtasks-to-the-end",
              "'tick' ran while microtask '.'",
              () -> takingTurns(loop -> loop.microtasks)),
          new Fault(
              "check yields after 100 ms",
              "check.after-poll",
              "'timeout' ran while immediate 'second' was waiting",
              () ->
                  new PlainLoop() {
                    @Override
                    void runImmediates() {
                      long start = clock.nanoTime();
                      for (Task task : List.copyOf(immediates)) {
                        if (immediates.remove(task)) {
                          callAndDrain(task.callback);
                        }
                        if (clock.nanoTime() - start > 100 * MS) {
                          return;
                        }
                      }
                    }
                  }),
          new Fault(
              "a pass yields after 100 ms",
              "timers.run-when-due",
              "'immediate' ran while timeout 'second' was waiting",
              () ->
                  new PlainLoop() {
                    @Override
                    boolean isDue(Task timer, long now) {
                      return super.isDue(timer, now) && clock.nanoTime() - now < 100 * MS;
                    }
                  }),
          new Fault(
                  "delays are nanoseconds in an int",
                  "timers.not-early",
                  "before its delay was over",
                  () ->
                      new PlainLoop() {
                        @Override
                        long nanosOf(Duration delay) {
                          int nanos = (int) super.nanosOf(delay);
                          return Math.max(MS, nanos);
                        }
                      })
              .also("timers.earlier-first"));

  private LimitFaults() {}

  private static PlainLoop withBudget(Function<PlainLoop, Collection<?>> limited) {
    return new PlainLoop() {
      @Override
      int budget(Collection<?> queue) {
        return queue == limited.apply(this) ? Math.min(256, queue.size()) : queue.size();
      }
    };
  }

  private static PlainLoop takingTurns(Function<PlainLoop, Collection<?>> limited) {
    return new PlainLoop() {
      @Override
      void runAll(Deque<Runnable> queue) {
        for (int ran = 0; !queue.isEmpty() && (queue != limited.apply(this) || ran < 1000); ran++) {
          call(queue.remove());
        }
      }
    };
  }
}
