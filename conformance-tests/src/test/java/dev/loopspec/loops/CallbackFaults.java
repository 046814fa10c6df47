package dev.loopspec.loops;

import dev.loopspec.spi.Handle;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;

/** Loops that run a callback twice, never, inline or elsewhere, or that fail or hang. */
final class CallbackFaults {
  static final List<Fault> ALL =
      List.of(
          new Fault(
              "I/O runs on the completing thread",
              "callbacks.one-thread",
              "ran on a different thread",
              () ->
                  new PlainLoop() {
                    @Override
                    public Runnable startIo(Runnable callback) {
                      Runnable release = super.startIo(() -> {});
                      Runnable usual =
                          () -> {
                            completed.add(callback);
                            wake();
                          };
                      return () -> {
                        if (Thread.currentThread().equals(thread)) {
                          usual.run();
                        } else {
                          try {
                            callback.run();
                          } finally {
                            release.run();
                          }
                        }
                      };
                    }
                  }),
          new Fault(
              "a zero delay runs inline",
              "callbacks.never-inline",
              "ran inside the main script",
              () ->
                  new PlainLoop() {
                    @Override
                    public Handle setTimeout(Runnable callback, Duration delay) {
                      if (!delay.isZero()) {
                        return super.setTimeout(callback, delay);
                      }
                      callback.run();
                      return new Task(() -> {});
                    }
                  }),
          new Fault(
              "complete I/O runs inline",
              "callbacks.never-inline",
              "ran inside the main script",
              () ->
                  new PlainLoop() {
                    @Override
                    public Runnable startIo(Runnable callback) {
                      Runnable complete = super.startIo(callback);
                      return () -> {
                        if (Thread.currentThread().equals(thread)) {
                          io--;
                          callback.run();
                        } else {
                          complete.run();
                        }
                      };
                    }
                  }),
          new Fault(
              "immediates run twice",
              "callbacks.run-once",
              "ran a second time",
              () ->
                  new PlainLoop() {
                    @Override
                    public Handle setImmediate(Runnable callback) {
                      return super.setImmediate(
                          () -> {
                            callback.run();
                            ticks.add(callback);
                          });
                    }
                  }),
          new Fault(
                  "timeouts repeat for ever",
                  "callbacks.run-once",
                  "ran a second time",
                  () ->
                      new PlainLoop() {
                        @Override
                        public Handle setTimeout(Runnable callback, Duration delay) {
                          return timer(callback, delay, true);
                        }
                      })
              .also("timers.refresh-rearms"),
          new Fault(
              "I/O does not keep it alive",
              "callbacks.none-lost",
              "the loop ended while the I/O that prints nothing",
              () ->
                  new PlainLoop() {
                    @Override
                    boolean alive() {
                      return !closed
                          && (hasWork()
                              || !completed.isEmpty()
                              || timers.stream().anyMatch(timer -> timer.ref));
                    }
                  }),
          new Fault(
              "a full queue drops immediates",
              "callbacks.none-lost",
              "the loop ended while immediate",
              () ->
                  new PlainLoop() {
                    @Override
                    public Handle setImmediate(Runnable callback) {
                      return immediates.size() < 256
                          ? super.setImmediate(callback)
                          : new Task(callback);
                    }
                  }),
          new Fault(
              "cancel misses the batch under way",
              "callbacks.cancelled-never-run",
              "ran though it was cancelled",
              () ->
                  new PlainLoop() {
                    @Override
                    void runImmediates() {
                      for (Task task : List.copyOf(immediates)) {
                        immediates.remove(task);
                        callAndDrain(task.callback);
                      }
                    }
                  }),
          new Fault(
              "an interval cannot cancel itself",
              "callbacks.cancelled-never-run",
              "ran though it was cancelled",
              () ->
                  new PlainLoop() {
                    @Override
                    void cancelTask(Task task) {
                      if (!task.repeats || timers.contains(task)) {
                        super.cancelTask(task);
                      }
                    }
                  }),
          new Fault(
              "cancel throws once the timer ran",
              "callbacks.calls-return",
              "already ran",
              () ->
                  new PlainLoop() {
                    @Override
                    void cancelTask(Task task) {
                      if (task.delay > 0 && !task.repeats && !timers.contains(task)) {
                        throw new IllegalStateException("already ran");
                      }
                      super.cancelTask(task);
                    }
                  }),
          new Fault(
              "scheduling from a timer deadlocks",
              "callbacks.calls-return",
              "Semaphore.acquire",
              () ->
                  new PlainLoop() {
                    final Semaphore lock = new Semaphore(1);

                    @Override
                    void runTimers() {
                      lock.acquireUninterruptibly();
                      super.runTimers();
                      lock.release();
                    }

                    @Override
                    public Handle setTimeout(Runnable callback, Duration delay) {
                      lock.acquireUninterruptibly();
                      lock.release();
                      return super.setTimeout(callback, delay);
                    }
                  }));

  private CallbackFaults() {}
}
