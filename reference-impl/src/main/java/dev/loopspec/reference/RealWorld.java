package dev.loopspec.reference;

import dev.loopspec.spi.LoopClock;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The real clock, real waiting, and Node 24's choice for each MAY. */
final class RealWorld implements World {
  private static final long NANOS_PER_MS = 1_000_000;

  private final long origin = System.nanoTime();
  private final Queue<Runnable> completed = new ConcurrentLinkedQueue<>();
  private final Queue<Runnable> batch = new ArrayDeque<>();
  private volatile @Nullable Thread sleeper;
  private volatile boolean closed;
  private int outstanding;

  @Override
  public long now() {
    return (System.nanoTime() - origin) / NANOS_PER_MS;
  }

  @Override
  public boolean isBefore(long moment, long other) {
    return moment < other;
  }

  @Override
  public LoopClock clock() {
    return LoopClock.SYSTEM;
  }

  @Override
  public Runnable startIo(Runnable callback) {
    outstanding++;
    return () -> {
      completed.add(callback);
      LockSupport.unpark(sleeper);
    };
  }

  @Override
  public boolean hasIo() {
    return outstanding > 0;
  }

  @Override
  public void poll(long until, Consumer<Runnable> run) {
    if (until != NO_WAIT) {
      sleep(until);
    }
    for (Runnable callback = completed.poll(); callback != null; callback = completed.poll()) {
      batch.add(callback);
    }
    for (Runnable callback = batch.poll(); callback != null; callback = batch.poll()) {
      outstanding--;
      run.accept(callback);
    }
  }

  private void sleep(long until) {
    sleeper = Thread.currentThread();
    while (completed.isEmpty() && !closed && now() < until) {
      LockSupport.parkNanos(
          until == FOR_EVER ? Long.MAX_VALUE : origin + until * NANOS_PER_MS - System.nanoTime());
    }
    sleeper = null;
  }

  @Override
  public boolean may(Latitude latitude, boolean onNode24) {
    return onNode24;
  }

  @Override
  public void enter(Phase phase) {}

  @Override
  public void close() {
    closed = true;
    LockSupport.unpark(sleeper);
  }
}
