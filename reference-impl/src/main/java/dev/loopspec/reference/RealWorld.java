package dev.loopspec.reference;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.reference.world.World;
import dev.loopspec.rules.Phase;
import dev.loopspec.spi.LoopClock;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The loop's normal environment, with the system clock, real waiting and real I/O. Wherever the
 * spec allows two behaviours, it chooses that of Node 24.
 */
class RealWorld implements World {
  static final long NANOS_PER_MS = 1_000_000;

  final WorkerPool pool;
  final Inbox inbox = new Inbox(this::wake);
  private final long origin = System.nanoTime();
  private volatile @Nullable Poller poller;
  private volatile @Nullable Thread sleeper;
  private volatile boolean selecting;
  private volatile boolean closed;

  /**
   * Whether a callback set the interrupt flag. The flag is cleared so that the loop can sleep, and
   * is set again when the loop ends.
   */
  private boolean interruptedInCallback;

  RealWorld(int workers) {
    this.pool = new WorkerPool(workers);
  }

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
    return inbox.start(callback);
  }

  @Override
  public void post(Runnable task) {
    inbox.post(task);
  }

  @Override
  public boolean stopTakingPosts() {
    return inbox.refusePostsIfEmpty();
  }

  @Override
  public void startWork(BlockingCall work) {
    Runnable complete = inbox.start(work::deliver);
    pool.execute(
        () -> {
          work.run();
          complete.run();
        });
  }

  /**
   * Returns the poller. It is opened on first use, so that a loop without channels holds no file
   * descriptor.
   */
  Poller poller() throws IOException {
    Poller opened = poller;
    if (opened == null) {
      opened = new Poller();
      poller = opened;
    }
    return opened;
  }

  @Override
  public boolean hasIo() {
    if (inbox.keepsLoopAlive()) {
      return true;
    }
    Poller opened = poller;
    return opened != null && opened.refs > 0;
  }

  @Override
  public void poll(long until, Consumer<Runnable> run) {
    Poller channels = channels();
    if (until != NO_WAIT) {
      awaitIo(until, channels);
    } else if (channels != null) {
      channels.select(0);
    }
    inbox.deliver(run);
    if (channels != null) {
      channels.deliver(run);
    }
  }

  /** Returns the poller, or null if no channel is registered. */
  final @Nullable Poller channels() {
    Poller opened = poller;
    return opened != null && opened.hasChannels() ? opened : null;
  }

  private void awaitIo(long until, @Nullable Poller channels) {
    long nanos = nanosUntil(until);
    do {
      sleep(nanos, channels);
      if (!inbox.isEmpty() || (channels != null && channels.hasReady()) || isClosed()) {
        return;
      }
      nanos = nanosUntil(until);
    } while (nanos > 0);
  }

  private long nanosUntil(long moment) {
    return moment == FOR_EVER ? Long.MAX_VALUE : origin + moment * NANOS_PER_MS - System.nanoTime();
  }

  /**
   * Sleeps until I/O completes or the time is over. It sets {@code selecting} or {@code sleeper}
   * before it checks the inbox. So if another thread completes I/O between the check and the sleep,
   * that thread knows how to wake this one.
   */
  final void sleep(long nanos, @Nullable Poller channels) {
    interruptedInCallback |= Thread.interrupted();
    if (channels != null) {
      selecting = true;
      boolean waits = nanos > 0 && inbox.isEmpty() && !closed;
      channels.select(waits ? (nanos - 1) / NANOS_PER_MS + 1 : 0);
      selecting = false;
    } else if (nanos > 0) {
      sleeper = Thread.currentThread();
      if (inbox.isEmpty() && !closed) {
        LockSupport.parkNanos(nanos);
      }
      sleeper = null;
    }
    // An interrupt during the wait can only come from another thread, which wants the loop to end.
    if (Thread.currentThread().isInterrupted()) {
      closed = true;
    }
  }

  private void wake() {
    if (selecting) {
      requireNonNull(poller).wake();
    } else {
      LockSupport.unpark(sleeper);
    }
  }

  @Override
  public boolean may(Choice choice, boolean onNode24) {
    return onNode24;
  }

  @Override
  public void enter(Phase phase) {
    if (phase == Phase.EXIT) {
      inbox.refusePosts();
    }
  }

  @Override
  public void close() {
    closed = true;
    wake();
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  @Override
  public void release() {
    inbox.refusePosts();
    pool.close();
    Poller opened = poller;
    if (opened != null) {
      opened.close();
    }
    if (interruptedInCallback) {
      Thread.currentThread().interrupt();
    }
  }
}
