package dev.loopspec.internal.conformance.play;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.SortedMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs in parallel. Each thread is called a lane, and the number of lanes is reduced when the
 * machine runs short of resources. The calling thread is one of the lanes, so the work goes on even
 * if no other thread can be started.
 */
public final class Lanes {
  private final int atFirst;
  private int limit;
  private int open;
  private String cause = "";

  /** Starts with the given number of lanes. */
  public Lanes(int count) {
    this.atFirst = count;
    this.limit = count;
  }

  /** How many jobs may run at once now. */
  public synchronized int limit() {
    return limit;
  }

  /** Whether only one job is running, and no second one may start. */
  public synchronized boolean isDownToOne() {
    return limit == 1 && open <= 1;
  }

  /**
   * Halves the number of lanes. It does nothing while an earlier halving has yet to take effect,
   * that is, while more threads are running than the limit allows.
   */
  public synchronized void narrow(String why) {
    if (open <= limit && limit > 1) {
      limit /= 2;
      cause = why;
    }
  }

  /**
   * If the number of lanes has been reduced, returns a sentence that tells the user so, and why.
   */
  public synchronized Optional<String> note() {
    return limit == atFirst
        ? Optional.empty()
        : Optional.of(
            "the kit reduced the number of loops that it runs at once from "
                + atFirst
                + " to "
                + limit
                + ", because "
                + cause);
  }

  /**
   * Applies a job to each item in parallel. Returns the results that are present, in the order of
   * the items.
   */
  public <T, R> List<R> map(Stream<T> items, Function<T, Optional<R>> job) {
    return new Work<>(items.iterator(), job).finish();
  }

  private final class Work<T, R> {
    private final Iterator<T> items;
    private final Function<T, Optional<R>> job;
    private final SortedMap<Integer, R> results = new ConcurrentSkipListMap<>();
    private final Queue<Thread> threads = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Throwable failure;
    private int taken;

    Work(Iterator<T> items, Function<T, Optional<R>> job) {
      this.items = items;
      this.job = job;
    }

    List<R> finish() {
      synchronized (Lanes.this) {
        open++;
      }
      runLane(true);
      try {
        for (Thread thread = threads.poll(); thread != null; thread = threads.poll()) {
          if (failure != null) {
            thread.interrupt();
          }
          thread.join();
        }
      } catch (InterruptedException interrupted) {
        failure = new CancellationException("stopped");
      }
      if (failure != null) {
        throw failure instanceof RuntimeException unchecked
            ? unchecked
            : new CompletionException(failure);
      }
      return List.copyOf(results.values());
    }

    private void runLane(boolean isCaller) {
      try {
        boolean goesOn = true;
        while (goesOn) {
          goesOn = (isCaller || staysOpen()) && runNext();
        }
      } catch (Throwable error) {
        failure = failure == null ? error : failure;
      } finally {
        synchronized (Lanes.this) {
          open--;
        }
      }
    }

    private boolean staysOpen() {
      synchronized (Lanes.this) {
        return open <= limit;
      }
    }

    private boolean runNext() {
      T item;
      int number;
      boolean hasMore;
      synchronized (this) {
        if (failure != null || !items.hasNext()) {
          return false;
        }
        item = items.next();
        number = taken++;
        hasMore = items.hasNext();
      }
      // Whenever a lane takes an item, it starts up to two more lanes. That way all lanes are soon
      // running, even while the first ones keep the cores busy.
      for (int count = 0; hasMore && count < 2; count++) {
        openLane();
      }
      job.apply(item).ifPresent(result -> results.put(number, result));
      return true;
    }

    private void openLane() {
      synchronized (Lanes.this) {
        if (open >= limit) {
          return;
        }
        try {
          Thread thread = new Thread(() -> runLane(false), "loopspec-lane");
          thread.setDaemon(true);
          thread.start();
          threads.add(thread);
          open++;
        } catch (OutOfMemoryError noThread) {
          narrow("no more threads could be started");
        }
      }
    }
  }
}
