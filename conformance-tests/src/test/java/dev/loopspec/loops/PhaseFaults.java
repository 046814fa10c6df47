package dev.loopspec.loops;

import dev.loopspec.rules.Rule;
import dev.loopspec.spi.Handle;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Loops that get pending, poll, check or close wrong. */
final class PhaseFaults {
  static final List<Fault> ALL =
      List.of(
          new Fault(
              "pending comes after poll",
              Rule.PENDING_BEFORE_POLL,
              "while pending callback 'pending' was waiting",
              () ->
                  new PlainLoop() {
                    @Override
                    void turn() {
                      poll();
                      runPending();
                      runImmediates();
                      runCloses();
                      runTimers();
                    }
                  }),
          new Fault(
              "pending on a stack",
              Rule.PENDING_IN_ORDER,
              "while pending callback",
              () ->
                  new PlainLoop() {
                    @Override
                    void runPending() {
                      List<Runnable> batch = new ArrayList<>(pending);
                      pending.clear();
                      Collections.reverse(batch);
                      batch.forEach(this::callAndDrain);
                    }
                  }),
          new Fault(
              "pending runs until empty",
              Rule.PENDING_CHAIN_YIELDS,
              "was waiting",
              () ->
                  new PlainLoop() {
                    @Override
                    void runPending() {
                      while (!pending.isEmpty()) {
                        callAndDrain(pending.remove());
                      }
                    }
                  }),
          new Fault(
              "one I/O callback a poll",
              Rule.POLL_READY_IO_RUNS,
              "while ready I/O",
              () ->
                  new PlainLoop() {
                    @Override
                    int budget(Collection<?> queue) {
                      return queue == completed ? Math.min(1, queue.size()) : queue.size();
                    }
                  }),
          new Fault(
              "immediates starve I/O",
              Rule.POLL_READY_IO_RUNS,
              "while ready I/O 'io' was waiting",
              () ->
                  new PlainLoop() {
                    @Override
                    void poll() {
                      if (immediates.stream().noneMatch(task -> task.ref)) {
                        super.poll();
                      }
                    }
                  }),
          new Fault(
              "a lost wake-up",
              Rule.POLL_WAKES_FOR_IO,
              "the loop stalled while",
              () ->
                  new PlainLoop() {
                    @Override
                    void wake() {}
                  }),
          new Fault(
              "poll waits for the newest timer",
              Rule.POLL_WAKES_FOR_TIMERS,
              "stalled while timeout 'near' was due",
              () ->
                  new PlainLoop() {
                    @Override
                    void sleep(long nanos) {
                      super.sleep(
                          timers.stream()
                              .max(Comparator.comparingLong(task -> task.order))
                              .filter(task -> task.delay > 1000 * MS)
                              .map(task -> task.delay)
                              .orElse(nanos));
                    }
                  }),
          new Fault(
              "poll overlooks unref'd timers",
              Rule.POLL_WAKES_FOR_TIMERS,
              "stalled while timeout 'unref' was due",
              () ->
                  new PlainLoop() {
                    @Override
                    long timeToNextTimer() {
                      return timers.stream()
                          .filter(task -> task.ref)
                          .mapToLong(task -> task.deadline - clock.nanoTime())
                          .min()
                          .orElse(Long.MAX_VALUE);
                    }
                  }),
          new Fault(
              "poll waits though a close is queued",
              Rule.POLL_NO_WAIT_WITH_WORK,
              "stalled while close callback",
              () ->
                  new PlainLoop() {
                    @Override
                    boolean hasWork() {
                      return immediates.stream().anyMatch(task -> task.ref) || !pending.isEmpty();
                    }

                    @Override
                    boolean alive() {
                      return super.alive() || (!closed && !closes.isEmpty());
                    }
                  }),
          new Fault(
              "check comes after timers",
              Rule.CHECK_AFTER_POLL,
              "while immediate 'immediate' was waiting",
              () ->
                  new PlainLoop() {
                    @Override
                    void turn() {
                      runPending();
                      poll();
                      runCloses();
                      runTimers();
                      runImmediates();
                    }
                  }),
          new Fault(
              "a budget of 1024 immediates",
              Rule.CHECK_AFTER_POLL,
              "'timeout' ran while a silent immediate",
              () ->
                  new PlainLoop() {
                    @Override
                    int budget(Collection<?> queue) {
                      return queue == immediates ? Math.min(1024, queue.size()) : queue.size();
                    }
                  }),
          new Fault(
              "immediates on a stack",
              Rule.CHECK_IN_ORDER,
              "while immediate 'a' was waiting",
              () ->
                  new PlainLoop() {
                    @Override
                    public Handle setImmediate(Runnable callback) {
                      immediates.addFirst(new Task(callback));
                      return immediates.getFirst();
                    }
                  }),
          new Fault(
              "check runs until empty",
              Rule.CHECK_NEW_WAITS_A_TURN,
              "'nested' ran while",
              () ->
                  new PlainLoop() {
                    @Override
                    void runImmediates() {
                      while (!immediates.isEmpty()) {
                        callAndDrain(immediates.remove().callback);
                      }
                    }
                  }),
          new Fault(
              "close comes after timers",
              Rule.CLOSE_AFTER_CHECK,
              "while close callback 'close' was waiting",
              () ->
                  new PlainLoop() {
                    @Override
                    void turn() {
                      runPending();
                      poll();
                      runImmediates();
                      runTimers();
                      runCloses();
                    }
                  }),
          new Fault(
              "close callbacks in a hash set",
              Rule.CLOSE_BY_AGE,
              "while close callback",
              () ->
                  new PlainLoop() {
                    @Override
                    void runCloses() {
                      List<Runnable> batch = new ArrayList<>(closes);
                      closes.clear();
                      Collections.rotate(batch, batch.size() / 2);
                      batch.forEach(this::callAndDrain);
                    }
                  }));

  private PhaseFaults() {}
}
