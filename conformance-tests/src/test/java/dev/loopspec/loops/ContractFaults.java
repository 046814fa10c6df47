package dev.loopspec.loops;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Loops that break the SPI's contract, or go wrong only when three features are used together. */
final class ContractFaults {
  private static final ThreadLocal<Deque<Runnable>> LEFT_TICKS =
      ThreadLocal.withInitial(ArrayDeque::new);
  private static final ThreadLocal<Consumer<Throwable>> HANDLER = new ThreadLocal<>();

  static final List<Fault> ALL =
      List.of(
          new Fault(
              "a timeout that refreshes itself and throws is dropped",
              "timers.refresh-rearms",
              "the loop ended while",
              () ->
                  new PlainLoop() {
                    @Override
                    void fire(Task timer) {
                      Runnable own = timer.callback;
                      timer.callback =
                          () -> {
                            timer.callback = own;
                            boolean returned = false;
                            try {
                              own.run();
                              returned = true;
                            } finally {
                              if (!returned && !timer.repeats) {
                                timers.remove(timer);
                              }
                            }
                          };
                      super.fire(timer);
                    }
                  }),
          new Fault(
              "a tick queued at exit is left for the next loop on the thread",
              "exit.handler-runs-last",
              "a second loop was started on the same thread",
              () ->
                  new PlainLoop() {
                    @Override
                    public void run(Runnable main) {
                      ticks.addAll(LEFT_TICKS.get());
                      LEFT_TICKS.remove();
                      super.run(main);
                    }

                    @Override
                    void end() {
                      ticks.clear();
                      super.end();
                      LEFT_TICKS.get().addAll(ticks);
                    }
                  }),
          new Fault(
              "an error handler is left for the next loop on the thread",
              "errors.unhandled-ends-loop",
              "another loop had run and ended on the same thread",
              () ->
                  new PlainLoop() {
                    @Override
                    public void run(Runnable main) {
                      errorHandler = HANDLER.get();
                      super.run(main);
                      HANDLER.set(errorHandler);
                    }
                  }),
          new Fault(
              "close runs the close callbacks itself",
              "callbacks.one-thread",
              "another thread called close()",
              () ->
                  new PlainLoop() {
                    @Override
                    public void close() {
                      List.copyOf(closes).forEach(Runnable::run);
                      super.close();
                    }
                  }),
          new Fault(
              "close makes run throw",
              "callbacks.calls-return",
              "another thread called close()",
              () ->
                  new PlainLoop() {
                    @Override
                    void end() {
                      if (closed) {
                        throw new IllegalStateException("the selector is closed");
                      }
                      super.end();
                    }
                  }),
          new Fault(
              "a second error handler is ignored",
              "errors.handler-runs-next",
              "each handler was registered twice",
              () ->
                  new PlainLoop() {
                    @Override
                    public void onError(Consumer<Throwable> handler) {
                      errorHandler = errorHandler == null ? handler : errorHandler;
                    }
                  }),
          new Fault(
              "handlers are called from the live list",
              "callbacks.calls-return",
              "once more each time that it ran",
              () ->
                  new PlainLoop() {
                    final List<Consumer<Throwable>> handlers = new ArrayList<>();

                    @Override
                    public void onError(Consumer<Throwable> handler) {
                      handlers.add(handler);
                      errorHandler = error -> handlers.forEach(one -> one.accept(error));
                    }
                  }),
          new Fault(
              "close makes a sleeping loop throw",
              "callbacks.calls-return",
              "while the loop was waiting",
              () ->
                  new PlainLoop() {
                    @Override
                    void sleep(long nanos) {
                      boolean wasOpen = !closed;
                      super.sleep(nanos);
                      if (wasOpen && closed) {
                        throw new IllegalStateException("the selector is closed");
                      }
                    }
                  }),
          new Fault(
              "close throws once the loop has ended",
              "callbacks.calls-return",
              "after the loop had ended",
              () ->
                  new PlainLoop() {
                    volatile boolean endedByItself;

                    @Override
                    void end() {
                      super.end();
                      endedByItself = !closed;
                    }

                    @Override
                    public void close() {
                      if (endedByItself) {
                        throw new IllegalStateException("the loop has ended");
                      }
                      super.close();
                    }
                  }),
          new Fault(
              "the error handler is looked up before the callback runs",
              "errors.handler-runs-next",
              "registered only at the end",
              () ->
                  new PlainLoop() {
                    Consumer<Throwable> handlerBefore;

                    @Override
                    void call(Runnable callback) {
                      handlerBefore = errorHandler;
                      super.call(callback);
                    }

                    @Override
                    public void run(Runnable main) {
                      super.run(
                          () -> {
                            try {
                              main.run();
                            } finally {
                              handlerBefore = errorHandler;
                            }
                          });
                    }

                    @Override
                    void fail(Throwable error) {
                      if (handlerBefore == null) {
                        throw new Ended();
                      }
                      super.fail(error);
                    }
                  }),
          new Fault(
              "a CompletionException is unwrapped",
              "callbacks.get-their-values",
              "CompletionException",
              () ->
                  new PlainLoop() {
                    @Override
                    void fail(Throwable error) {
                      super.fail(error instanceof CompletionException ? error.getCause() : error);
                    }
                  }),
          new Fault(
              "poll holds the lock that completion needs",
              "callbacks.calls-return",
              "must not hold a lock",
              () ->
                  new PlainLoop() {
                    final Object lock = new Object();

                    @Override
                    public Runnable startIo(Runnable callback) {
                      Runnable completion =
                          super.startIo(
                              () -> {
                                synchronized (lock) {
                                  callback.run();
                                }
                              });
                      return () -> {
                        synchronized (lock) {
                          completion.run();
                        }
                      };
                    }
                  }),
          new Fault(
              "close throws on a loop that was never run",
              "callbacks.calls-return",
              "never run",
              () ->
                  new PlainLoop() {
                    @Override
                    public void close() {
                      if (thread == null) {
                        throw new IllegalStateException("not started");
                      }
                      super.close();
                    }
                  }),
          new Fault(
                  "I/O that completes after the end runs at once",
                  "callbacks.one-thread",
                  "even if the loop had ended",
                  () ->
                      new PlainLoop() {
                        volatile boolean ended;

                        @Override
                        void end() {
                          super.end();
                          ended = true;
                        }

                        @Override
                        public Runnable startIo(Runnable callback) {
                          Runnable completion = super.startIo(callback);
                          return () -> (ended ? callback : completion).run();
                        }
                      })
              .also("exit.handler-runs-last", "errors.unhandled-ends-loop"),
          new Fault(
              "the error handler gets a wrapper",
              "callbacks.get-their-values",
              "a different object",
              () ->
                  new PlainLoop() {
                    @Override
                    void fail(Throwable error) {
                      super.fail(new ExecutionException(error));
                    }
                  }),
          new Fault(
              "an interrupt flag ends the loop",
              "callbacks.none-lost",
              "interrupt flag set",
              () ->
                  new PlainLoop() {
                    @Override
                    void sleep(long nanos) {
                      if (Thread.interrupted()) {
                        throw new Ended();
                      }
                      super.sleep(nanos);
                    }
                  }),
          new Fault(
              "an interrupt flag makes poll spin",
              "poll.sleeps-when-idle",
              "interrupt flag set",
              () ->
                  new PlainLoop() {
                    @Override
                    void sleep(long nanos) {
                      LockSupport.parkNanos(nanos);
                    }
                  }),
          new Fault(
              "poll waits by a stale clock",
              "poll.wakes-for-timers",
              "The slow callback before it took about that long",
              () ->
                  new PlainLoop() {
                    long lastCallbackBegan;

                    @Override
                    void call(Runnable callback) {
                      lastCallbackBegan = now();
                      super.call(callback);
                    }

                    @Override
                    void sleep(long nanos) {
                      long stale =
                          lastCallbackBegan == 0 || nanos > Long.MAX_VALUE / 2
                              ? 0
                              : now() - lastCallbackBegan;
                      lastCallbackBegan = 0;
                      super.sleep(nanos + stale);
                    }
                  }));

  private ContractFaults() {}
}
