package dev.loopspec.explore;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The executor that the explorer gives to a program under test. It has no threads. Its tasks go to
 * a {@link TaskPool}, from which the explorer runs them in the order that it chooses. Otherwise it
 * behaves like a {@link java.util.concurrent.ScheduledThreadPoolExecutor} with default settings.
 */
final class RunExecutor extends AbstractExecutorService implements ScheduledExecutorService {
  /**
   * Delays are capped at 100 years. A longer delay means "never" in practice, and could make the
   * clock overflow.
   */
  private static final long LONGEST_DELAY_MS = TimeUnit.DAYS.toMillis(36_500);

  private final class Scheduled<T extends @Nullable Object> extends FutureTask<T>
      implements ScheduledFuture<T> {
    /** For a periodic task, computes its next deadline from the previous one. */
    private final @Nullable UnaryOperator<Time> nextDeadline;

    private TaskPool.@Nullable Task task;

    Scheduled(Callable<T> call, @Nullable UnaryOperator<Time> nextDeadline) {
      super(call);
      this.nextDeadline = nextDeadline;
    }

    Scheduled<T> after(long delay, TimeUnit unit) {
      admit(this);
      if (delay <= 0 && nextDeadline == null) {
        execute(this);
      } else {
        task = pool.schedule(RunExecutor.this, this, toMillis(delay, unit), nextDeadline != null);
      }
      return this;
    }

    @Override
    public void run() {
      if (nextDeadline == null || task == null) {
        super.run();
      } else if (runAndReset() && !isShutdown) {
        task.repeatAt(nextDeadline.apply(task.deadline()));
      } else {
        cancel(false);
      }
    }

    @Override
    public long getDelay(TimeUnit unit) {
      long nowNanos = clock.nanoTime();
      return task == null
          ? 0
          : unit.convert(
              TimeUnit.MILLISECONDS.toNanos(clock.valueOf(task.deadline())) - nowNanos,
              TimeUnit.NANOSECONDS);
    }

    @Override
    public int compareTo(Delayed other) {
      return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }
  }

  private final TaskPool pool;
  private final RunClock clock;
  private final Runnable checkCaller;
  private boolean isShutdown;

  RunExecutor(TaskPool pool, RunClock clock, Runnable checkCaller) {
    this.pool = pool;
    this.clock = clock;
    this.checkCaller = checkCaller;
  }

  @Override
  public void execute(Runnable task) {
    admit(task);
    pool.add(this, "task", task);
  }

  private void admit(Runnable task) {
    requireNonNull(task, "task");
    checkCaller.run();
    if (isShutdown) {
      throw new RejectedExecutionException("The executor has been shut down.");
    }
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
    return schedule(Executors.callable(task), delay, unit);
  }

  @Override
  public <T extends @Nullable Object> ScheduledFuture<T> schedule(
      Callable<T> call, long delay, TimeUnit unit) {
    return new Scheduled<>(call, null).after(delay, unit);
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(
      Runnable task, long delay, long period, TimeUnit unit) {
    long periodMs = periodInMillis(period, unit);
    return new Scheduled<>(Executors.callable(task), last -> last.plus(periodMs))
        .after(delay, unit);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable task, long delay, long period, TimeUnit unit) {
    long periodMs = periodInMillis(period, unit);
    return new Scheduled<>(Executors.callable(task), last -> clock.present().plus(periodMs))
        .after(delay, unit);
  }

  private static long periodInMillis(long period, TimeUnit unit) {
    if (period <= 0) {
      throw new IllegalArgumentException("A period must be positive, not " + period + ".");
    }
    return toMillis(period, unit);
  }

  /** Rounds up, so that no task runs early. */
  private static long toMillis(long delay, TimeUnit unit) {
    return delay <= 0
        ? 0
        : Math.min(TimeUnit.NANOSECONDS.toMillis(unit.toNanos(delay) - 1) + 1, LONGEST_DELAY_MS);
  }

  @Override
  public void shutdown() {
    isShutdown = true;
    pool.remove(task -> task.owner == this && isPeriodic(task.body))
        .forEach(body -> ((FutureTask<?>) body).cancel(false));
  }

  private static boolean isPeriodic(Runnable body) {
    return body instanceof Scheduled<?> scheduled && scheduled.nextDeadline != null;
  }

  @Override
  public List<Runnable> shutdownNow() {
    isShutdown = true;
    return pool.remove(task -> task.owner == this);
  }

  @Override
  public boolean isShutdown() {
    return isShutdown;
  }

  @Override
  public boolean isTerminated() {
    return isShutdown && !pool.hasTaskOf(this);
  }

  /**
   * Fails the run if the caller would have to wait for a task. Tasks run one at a time, so none
   * could finish during the wait. To fail the run, this method parks the thread briefly, which the
   * explorer detects like any other blocking wait.
   */
  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) {
    if (timeout > 0 && pool.hasTaskOf(this)) {
      LockSupport.parkNanos(this, 1);
    }
    return isTerminated();
  }
}
