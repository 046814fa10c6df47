package dev.loopspec.loops;

import dev.loopspec.rules.Rule;
import dev.loopspec.spi.Handle;
import java.time.Duration;
import java.util.List;

/** Loops that get ref, unref, exit or errors wrong. */
final class EndingFaults {
  static final List<Fault> ALL =
      List.of(
          new Fault(
              "never ends",
              Rule.EXIT_WHEN_IDLE,
              "the loop did not end",
              () ->
                  new PlainLoop() {
                    @Override
                    void live() {
                      super.live();
                      while (!closed) {
                        sleep(Long.MAX_VALUE);
                      }
                    }
                  }),
          new Fault(
              "a cancelled timer holds the loop",
              Rule.EXIT_WHEN_IDLE,
              "the loop did not end",
              () ->
                  new PlainLoop() {
                    @Override
                    void cancelTask(Task task) {
                      if (task.delay > 1000 * MS) {
                        task.callback = () -> {};
                      } else {
                        super.cancelTask(task);
                      }
                    }
                  }),
          new Fault(
              "unref is ignored",
              Rule.UNREF_DOES_NOT_HOLD,
              "though nothing kept",
              () ->
                  new PlainLoop() {
                    @Override
                    void setRef(Task task, boolean ref) {}
                  }),
          new Fault(
              "unref cancels",
              Rule.UNREF_STILL_RUNS,
              "'ref' ran while timeout 'unref' was waiting",
              () ->
                  new PlainLoop() {
                    @Override
                    void fire(Task timer) {
                      if (timer.ref) {
                        super.fire(timer);
                      }
                    }
                  }),
          new Fault(
              "it may end after the first pass",
              Rule.UNREF_STILL_RUNS,
              "the loop ended while immediate 'unref' was waiting",
              () ->
                  new PlainLoop() {
                    @Override
                    void spin() {
                      if (alive()) {
                        firstPass();
                      }
                      while (alive()) {
                        turn();
                      }
                    }
                  }),
          new Fault(
              "ref is ignored",
              Rule.UNREF_REF_UNDOES,
              "the loop ended while",
              () ->
                  new PlainLoop() {
                    @Override
                    void setRef(Task task, boolean ref) {
                      task.ref &= ref;
                    }
                  }),
          new Fault(
              "beforeExit cannot revive",
              Rule.EXIT_BEFORE_EXIT,
              "the loop ended while timeout",
              () ->
                  new PlainLoop() {
                    @Override
                    void live() {
                      spin();
                      if (beforeExit != null) {
                        callAndDrain(beforeExit);
                      }
                    }
                  }),
          new Fault(
              "repeating undoes unref",
              Rule.UNREF_DOES_NOT_HOLD,
              "though nothing kept",
              () ->
                  new PlainLoop() {
                    @Override
                    void repeat(Task timer, long start) {
                      timer.ref = true;
                      super.repeat(timer, start);
                    }
                  }),
          new Fault(
              "beforeExit runs after a fatal error",
              Rule.ERRORS_UNHANDLED_ENDS_LOOP,
              "ran after the loop should have ended",
              () ->
                  new PlainLoop() {
                    @Override
                    void fail(Throwable error) {
                      if (errorHandler == null && beforeExit != null) {
                        beforeExit.run();
                      }
                      super.fail(error);
                    }
                  }),
          new Fault(
              "an error empties the microtask queue",
              Rule.ERRORS_LOOP_GOES_ON,
              "microtask 'next'",
              () ->
                  new PlainLoop() {
                    @Override
                    void fail(Throwable error) {
                      microtasks.clear();
                      super.fail(error);
                    }
                  }),
          new Fault(
              "a drain after exit",
              Rule.EXIT_HANDLER_RUNS_LAST,
              "ran after the loop should have ended",
              () ->
                  new PlainLoop() {
                    @Override
                    void end() {
                      ticks.clear();
                      super.end();
                      List.copyOf(ticks).forEach(Runnable::run);
                    }
                  }),
          new Fault(
              "errors are logged and ignored",
              Rule.ERRORS_UNHANDLED_ENDS_LOOP,
              "ran after the loop should have ended",
              () ->
                  new PlainLoop() {
                    @Override
                    void fail(Throwable error) {
                      if (errorHandler != null) {
                        super.fail(error);
                      }
                    }
                  }),
          new Fault(
              "the error handler is queued",
              Rule.ERRORS_HANDLER_RUNS_NEXT,
              "while error handler 'caught' was waiting",
              () ->
                  new PlainLoop() {
                    @Override
                    void fail(Throwable error) {
                      if (errorHandler == null) {
                        super.fail(error);
                      }
                      microtasks.add(() -> errorHandler.accept(error));
                    }
                  }),
          new Fault(
              "an interval that throws stops",
              Rule.ERRORS_LOOP_GOES_ON,
              "the loop ended while",
              () ->
                  new PlainLoop() {
                    @Override
                    public Handle setInterval(Runnable callback, Duration delay) {
                      Task interval = timer(callback, delay, true);
                      interval.callback =
                          () -> {
                            interval.repeats = false;
                            callback.run();
                            interval.repeats = true;
                          };
                      return interval;
                    }
                  }));

  private EndingFaults() {}
}
