package dev.loopspec.cli;

import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.Handle;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A first attempt at a loop, with seven mistakes. */
final class SevenMistakes {
  public final class Task implements Comparable<Task> {
    final Runnable body;
    long due, period = -1, seq;
    boolean cancelled;

    Task(Runnable body) {
      this.body = body;
    }

    public void cancel() {
      cancelled = true;
      timers.remove(this);
    }

    @Override
    public int compareTo(Task o) {
      return due != o.due ? Long.compare(due, o.due) : Long.compare(seq, o.seq);
    }
  }

  private final PriorityQueue<Task> timers = new PriorityQueue<>();
  private final Queue<Task> immediates = new ArrayDeque<>();
  private final Queue<Runnable> micro = new ArrayDeque<>();
  private final BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();
  private Consumer<Throwable> onError;
  private int outstanding;
  private long seq;
  private volatile boolean stopped;

  public Task after(long ms, boolean repeat, Runnable body) {
    Task t = new Task(body);
    if (repeat) t.period = ms * 1_000_000;
    t.due = System.nanoTime() + ms * 1_000_000;
    t.seq = seq++;
    timers.add(t);
    return t;
  }

  public Task soon(Runnable body) {
    Task t = new Task(body);
    immediates.add(t);
    return t;
  }

  public void tick(Runnable body) {
    micro.add(body);
  }

  public void microtask(Runnable body) {
    micro.add(body);
  }

  public Runnable io(Runnable body) {
    outstanding++;
    return () ->
        inbox.add(
            () -> {
              outstanding--;
              body.run();
            });
  }

  public void onError(Consumer<Throwable> h) {
    onError = h;
  }

  public void stop() {
    stopped = true;
    inbox.add(() -> {});
  }

  public void run(Runnable main) {
    call(main);
    drain();
    while (!stopped && (!timers.isEmpty() || !immediates.isEmpty() || outstanding > 0)) {
      while (!timers.isEmpty() && timers.peek().due <= System.nanoTime()) {
        Task t = timers.poll();
        call(t.body);
        if (t.period >= 0 && !t.cancelled) {
          t.due += t.period;
          t.seq = seq++;
          timers.add(t);
        }
      }
      drain();
      poll();
      drain();
      for (Task t; (t = immediates.poll()) != null; ) if (!t.cancelled) call(t.body);
      drain();
    }
  }

  private void poll() {
    long wait =
        !immediates.isEmpty()
            ? 0
            : !timers.isEmpty()
                ? timers.peek().due - System.nanoTime()
                : outstanding > 0 ? Long.MAX_VALUE : 0;
    try {
      for (Runnable r = inbox.poll(wait, TimeUnit.NANOSECONDS); r != null; r = inbox.poll())
        call(r);
    } catch (InterruptedException e) {
      stopped = true;
    }
  }

  private void drain() {
    for (Runnable r; (r = micro.poll()) != null; ) call(r);
  }

  private void call(Runnable r) {
    try {
      r.run();
    } catch (RuntimeException e) {
      if (onError == null) throw e;
      onError.accept(e);
    }
  }

  public static class Adapter implements EventLoop {
    final SevenMistakes l = new SevenMistakes();

    @Override
    public Set<Capability> capabilities() {
      return Set.of(
          Capability.TIMEOUT,
          Capability.INTERVAL,
          Capability.IMMEDIATE,
          Capability.TICK,
          Capability.MICROTASK,
          Capability.IO,
          Capability.CANCEL_TIMER,
          Capability.CANCEL_IMMEDIATE,
          Capability.ENDS_WHEN_IDLE,
          Capability.ERRORS);
    }

    @Override
    public void run(Runnable main) {
      l.run(main);
    }

    @Override
    public Handle setTimeout(Runnable r, Duration d) {
      return l.after(d.toMillis(), false, r)::cancel;
    }

    @Override
    public Handle setInterval(Runnable r, Duration d) {
      return l.after(d.toMillis(), true, r)::cancel;
    }

    @Override
    public Handle setImmediate(Runnable r) {
      return l.soon(r)::cancel;
    }

    @Override
    public void nextTick(Runnable r) {
      l.tick(r);
    }

    @Override
    public void queueMicrotask(Runnable r) {
      l.microtask(r);
    }

    @Override
    public Runnable startIo(Runnable r) {
      return l.io(r);
    }

    @Override
    public void onError(Consumer<Throwable> h) {
      l.onError(h);
    }

    @Override
    public void close() {
      l.stop();
    }
  }
}
