package dev.loopspec.loops;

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
              "pending.before-poll",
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
              "pending.in-order",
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
              "pending.chain-yields",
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
              "poll.ready-io-runs",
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
              "poll.ready-io-runs",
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
              "poll.wakes-for-io",
              "the loop hung while",
              () ->
                  new PlainLoop() {
                    @Override
                    void wake() {}
                  }),
          new Fault(
              "poll waits for the newest timer",
              "poll.wakes-for-timers",
              "hung while timeout 'near' was ready to run",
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
              "poll.wakes-for-timers",
              "hung while timeout 'unref' was ready to run",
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
              "poll.no-wait-with-work",
              "hung while close callback",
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
              "check.after-poll",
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
              "check.after-poll",
              "'timeout' ran while the immediate that prints nothing",
              () ->
                  new PlainLoop() {
                    @Override
                    int budget(Collection<?> queue) {
                      return queue == immediates ? Math.min(1024, queue.size()) : queue.size();
                    }
                  }),
          new Fault(
              "immediates on a stack",
              "check.in-order",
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
              "check.new-waits-a-turn",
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
              "close.after-check",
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
              "close.by-age",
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
