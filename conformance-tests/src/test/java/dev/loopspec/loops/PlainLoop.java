package dev.loopspec.loops;

import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.Handle;
import dev.loopspec.spi.LoopClock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * A second correct loop, written directly from the MUST rules. It has one heap of timers, and runs
 * close callbacks in order. Its methods are small and overridable, so that a faulty loop can change
 * just one step.
 */
public class PlainLoop implements EventLoop {
  static final long MS = 1_000_000;

  /** A timer, an immediate or a rejection. */
  class Task implements Handle {
    Runnable callback;
    long delay = -1;
    long deadline;
    long order;
    boolean repeats;
    boolean cancelled;
    boolean ref = true;

    Task(Runnable callback) {
      this.callback = callback;
    }

    @Override
    public void cancel() {
      cancelTask(this);
    }

    @Override
    public void refresh() {
      refreshTimer(this);
    }

    @Override
    public void ref() {
      setRef(this, true);
    }

    @Override
    public void unref() {
      setRef(this, false);
    }
  }

  static final class Ended extends Error {}

  final Deque<Runnable> ticks = new ArrayDeque<>();
  final Deque<Runnable> microtasks = new ArrayDeque<>();
  final Deque<Task> rejections = new ArrayDeque<>();
  final Deque<Task> immediates = new ArrayDeque<>();
  final Deque<Runnable> pending = new ArrayDeque<>();
  final Deque<Runnable> closes = new ArrayDeque<>();
  final Queue<Runnable> completed = new ConcurrentLinkedQueue<>();

  @SuppressWarnings("this-escape") // The heap compares nothing until a timer is added.
  final PriorityQueue<Task> timers = new PriorityQueue<>(this::compare);

  LoopClock clock = LoopClock.SYSTEM;
  int io;
  long armed;
  Consumer<Throwable> errorHandler;
  Consumer<Throwable> rejectionHandler;
  Runnable beforeExit;
  Runnable onExit;
  boolean exitAsked;
  volatile Thread thread;
  volatile boolean closed;

  @Override
  public Set<Capability> capabilities() {
    return EnumSet.complementOf(EnumSet.of(Capability.BACKGROUND_IO, Capability.REJECTION_HANDLED));
  }

  @Override
  public void run(Runnable main) {
    thread = Thread.currentThread();
    try {
      callAndDrain(main);
      live();
    } catch (Ended abruptly) {
      // The exit handler still runs.
    }
    end();
  }

  void live() {
    do {
      spin();
      if (beforeExit != null) {
        callAndDrain(beforeExit);
      }
    } while (alive());
  }

  void end() {
    try {
      if (onExit != null) {
        onExit.run();
      }
    } catch (Ended | VirtualRun.Stopped own) {
      throw own;
    } catch (Throwable error) {
      if (errorHandler != null) {
        errorHandler.accept(error);
      }
    }
  }

  void spin() {
    if (alive()) {
      firstPass();
      do {
        turn();
      } while (alive());
    }
  }

  void firstPass() {
    runTimers();
  }

  void turn() {
    runPending();
    poll();
    runImmediates();
    runCloses();
    runTimers();
  }

  boolean alive() {
    return !closed && (hasWork() || io > 0 || timers.stream().anyMatch(timer -> timer.ref));
  }

  boolean hasWork() {
    return immediates.stream().anyMatch(task -> task.ref)
        || !pending.isEmpty()
        || !closes.isEmpty();
  }

  int budget(Collection<?> queue) {
    return queue.size();
  }

  void runPending() {
    runBatch(pending);
  }

  void runCloses() {
    runBatch(closes);
  }

  void runBatch(Deque<Runnable> queue) {
    for (int left = budget(queue); left > 0; left--) {
      callAndDrain(queue.remove());
    }
  }

  void poll() {
    while (completed.isEmpty() && !hasWork() && alive() && timeToNextTimer() > 0) {
      sleep(timeToNextTimer());
    }
    for (int left = budget(completed); left > 0; left--) {
      io--;
      callAndDrain(completed.remove());
    }
  }

  long timeToNextTimer() {
    return timers.isEmpty() ? Long.MAX_VALUE : timers.peek().deadline - clock.nanoTime();
  }

  void sleep(long nanos) {
    if (clock instanceof VirtualRun virtual) {
      virtual.sleep(nanos);
    } else {
      var unused = Thread.interrupted();
      LockSupport.parkNanos(nanos);
    }
  }

  void wake() {
    if (clock instanceof VirtualRun virtual) {
      virtual.wake();
    } else {
      LockSupport.unpark(thread);
    }
  }

  void runImmediates() {
    for (Task task : List.copyOf(immediates).subList(0, budget(immediates))) {
      if (immediates.remove(task)) {
        callAndDrain(task.callback);
      }
    }
  }

  void runTimers() {
    long now = clock.nanoTime();
    for (int left = budget(timers);
        left > 0 && !timers.isEmpty() && isDue(timers.peek(), now);
        left--) {
      fire(timers.remove());
    }
  }

  boolean isDue(Task timer, long now) {
    return timer.deadline <= now;
  }

  void fire(Task timer) {
    long start = clock.nanoTime();
    callAndDrain(
        () -> {
          try {
            timer.callback.run();
          } finally {
            if (timer.repeats && !timer.cancelled) {
              repeat(timer, start);
            }
          }
        });
  }

  void repeat(Task timer, long start) {
    arm(timer, start);
  }

  void arm(Task timer, long start) {
    if (timer.deadline != 0) {
      timers.remove(timer);
    }
    timer.deadline = start + timer.delay;
    timer.order = armed++;
    timers.add(timer);
  }

  int compare(Task one, Task other) {
    return one.deadline == other.deadline
        ? Long.compare(one.order, other.order)
        : Long.compare(one.deadline, other.deadline);
  }

  long nanosOf(Duration delay) {
    long ms = delay.toMillis();
    return (ms < 1 || ms > Integer.MAX_VALUE ? 1 : ms) * MS;
  }

  long now() {
    return clock.nanoTime();
  }

  void cancelTask(Task task) {
    task.cancelled = true;
    timers.remove(task);
    immediates.remove(task);
    rejections.remove(task);
  }

  void refreshTimer(Task timer) {
    if (!timer.cancelled) {
      arm(timer, now());
    }
  }

  void setRef(Task task, boolean ref) {
    task.ref = ref;
  }

  void callAndDrain(Runnable callback) {
    call(callback);
    drain();
  }

  void call(Runnable callback) {
    try {
      callback.run();
    } catch (Ended | VirtualRun.Stopped own) {
      throw own;
    } catch (Throwable error) {
      fail(error);
    }
    if (exitAsked || closed) {
      throw new Ended();
    }
  }

  void fail(Throwable error) {
    if (errorHandler == null) {
      throw new Ended();
    }
    errorHandler.accept(error);
  }

  void drain() {
    while (!ticks.isEmpty() || !microtasks.isEmpty() || !rejections.isEmpty()) {
      runAll(ticks);
      runAll(microtasks);
      if (ticks.isEmpty() && !rejections.isEmpty()) {
        call(rejections.remove().callback);
      }
    }
  }

  void runAll(Deque<Runnable> queue) {
    while (!queue.isEmpty()) {
      call(queue.remove());
    }
  }

  Task timer(Runnable callback, Duration delay, boolean repeats) {
    Task timer = new Task(callback);
    timer.delay = nanosOf(delay);
    timer.repeats = repeats;
    arm(timer, now());
    return timer;
  }

  Task rejection(Throwable reason) {
    return new Task(
        () ->
            (rejectionHandler == null ? (Consumer<Throwable>) this::fail : rejectionHandler)
                .accept(reason));
  }

  @Override
  public Handle setTimeout(Runnable callback, Duration delay) {
    return timer(callback, delay, false);
  }

  @Override
  public Handle setInterval(Runnable callback, Duration delay) {
    return timer(callback, delay, true);
  }

  @Override
  public Handle setImmediate(Runnable callback) {
    immediates.add(new Task(callback));
    return immediates.getLast();
  }

  @Override
  public void nextTick(Runnable callback) {
    ticks.add(callback);
  }

  @Override
  public void queueMicrotask(Runnable callback) {
    microtasks.add(callback);
  }

  @Override
  public Runnable startIo(Runnable callback) {
    io++;
    return () -> {
      completed.add(callback);
      wake();
    };
  }

  @Override
  public void queuePending(Runnable callback) {
    pending.add(callback);
  }

  @Override
  public void queueClose(Runnable callback) {
    closes.add(callback);
  }

  @Override
  public Handle reject(Throwable reason) {
    rejections.add(rejection(reason));
    return rejections.getLast();
  }

  @Override
  public void onError(Consumer<Throwable> handler) {
    errorHandler = handler;
  }

  @Override
  public void onUnhandledRejection(Consumer<Throwable> handler) {
    rejectionHandler = handler;
  }

  @Override
  public void onBeforeExit(Runnable handler) {
    beforeExit = handler;
  }

  @Override
  public void onExit(Runnable handler) {
    onExit = handler;
  }

  @Override
  public void exit() {
    exitAsked = true;
  }

  @Override
  public LoopClock clock() {
    return clock;
  }

  @Override
  public void close() {
    closed = true;
    LockSupport.unpark(thread);
  }
}
