package dev.loopspec.reference;

import dev.loopspec.internal.reference.world.Callers;
import dev.loopspec.spi.LoopClock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The environment of a loop that does real I/O on a virtual clock. To make every run the same, the
 * poll phase waits for all the work that has been started, runs blocking calls one at a time, and
 * delivers the results in the order in which the work was started.
 *
 * <p>The "patience" is the real time for which the loop waits for one piece of work. After that the
 * clock may jump to the next timer, although the work is unfinished.
 */
final class VirtualClockWorld extends RealWorld {
  /**
   * Each time the loop has done this many iterations without waiting, the clock advances a little.
   * Otherwise no timer would become due during an endless chain of immediates. The clock advances
   * by 1 ms at first, and by 1 ms more for each second that it has advanced in this way.
   */
  private static final int TURNS_A_STEP = 1000;

  private static final long LONGEST_STEP_MS = 60_000;

  /**
   * When the loop has nothing to do but wait for unfinished work, it waits this many times the
   * patience before it gives up. Work that a timer has overtaken does not get this longer wait; see
   * {@link #overtaken}.
   */
  private static final int LAST_PATIENCE = 10;

  /**
   * The clock jumps to an unref'd timer at most this many times in a row. Otherwise such timers
   * would run for ever while the loop waits for work that never completes.
   */
  private static final int MOST_IDLE_JUMPS = 1000;

  private final class Awaited {
    final long number = started++;
    final String name;
    final Runnable callback;
    final @Nullable Runnable work;
    long since = System.nanoTime();

    Awaited(String noun, Runnable callback, @Nullable Runnable work) {
      this.name = noun + " of " + Callers.place();
      this.callback = callback;
      this.work = work;
    }

    /** Returns the Runnable that completes this work. Any thread may run it. */
    Runnable start() {
      return inbox.start(() -> arrived.add(this));
    }
  }

  private final VirtualClock clock = new VirtualClock();
  private final long patience;
  private final int workers;
  private final Queue<Awaited> fresh = new ArrayDeque<>();
  private final Set<Awaited> stalled = new LinkedHashSet<>();
  private final NavigableSet<Awaited> arrived =
      new TreeSet<>(Comparator.comparingLong(one -> one.number));
  private BooleanSupplier timersHoldLoop = () -> false;
  private long started;

  /**
   * Work is numbered in the order in which it starts. Unfinished work with a number below this has
   * been overtaken by a timer: the loop stopped waiting for it, and advanced the clock while a
   * timer kept the loop alive.
   */
  private long overtaken;

  private int stalledCalls;
  private long turnsWithNoWait;
  private long msWithNoWait;
  private int idleJumps;
  private boolean replyIsOverdue;

  VirtualClockWorld(int workers, Duration patience) {
    super(workers);
    if (patience.isNegative()) {
      throw new IllegalArgumentException("patience cannot be negative: " + patience);
    }
    this.workers = workers;
    this.patience =
        Math.min(TimeUnit.NANOSECONDS.convert(patience), Long.MAX_VALUE / 4 / LAST_PATIENCE);
  }

  @Override
  public long now() {
    return clock.millis();
  }

  @Override
  public LoopClock clock() {
    return clock;
  }

  @Override
  public void attach(Supplier<long[]> moments, BooleanSupplier holdLoop) {
    timersHoldLoop = holdLoop;
  }

  @Override
  public Runnable startIo(Runnable callback) {
    Awaited io = new Awaited("the I/O", callback, null);
    fresh.add(io);
    return io.start();
  }

  @Override
  public void startWork(BlockingCall work) {
    fresh.add(new Awaited("the blocking call", work::deliver, work::run));
  }

  @Override
  public boolean hasIo() {
    return !fresh.isEmpty() || super.hasIo();
  }

  @Override
  public void post(Runnable task) {
    inbox.post(() -> arrived.add(new Awaited("the task", task, null)));
  }

  @Override
  public void poll(long until, Consumer<Runnable> run) {
    for (Awaited next = fresh.poll(); next != null; next = fresh.poll()) {
      awaitFresh(next);
    }
    Poller channels = channels();
    if (channels != null) {
      channels.select(0);
      awaitReply(channels);
    }
    inbox.deliver(Runnable::run);
    if (until == NO_WAIT || hasArrivals(channels)) {
      passATurn();
    } else {
      waitForTimer(until, channels);
    }
    for (Awaited next = arrived.pollFirst(); next != null; next = arrived.pollFirst()) {
      stalledCalls -= stalled.remove(next) && next.work != null ? 1 : 0;
      idleJumps = 0;
      run.accept(next.callback);
    }
    if (channels != null) {
      channels.deliver(run);
    }
  }

  private void awaitFresh(Awaited one) {
    Runnable work = one.work;
    if (work != null) {
      one.since = System.nanoTime() - (stalledCalls < workers ? 0 : patience);
      Runnable complete = one.start();
      pool.execute(
          () -> {
            work.run();
            complete.run();
          });
    }
    inbox.deliver(Runnable::run);
    while (!arrived.contains(one) && isSooner(one.since + patience)) {
      sleep(one.since + patience - System.nanoTime(), null);
      inbox.deliver(Runnable::run);
    }
    if (!arrived.contains(one)) {
      stalled.add(one);
      stalledCalls += work == null ? 0 : 1;
    }
  }

  private void awaitReply(Poller channels) {
    if (!channels.expectingReply.isEmpty()) {
      awaitAny(System.nanoTime() + patience, channels);
      replyIsOverdue = !hasArrivals(channels);
      channels.expectingReply.removeIf(watch -> replyIsOverdue);
    }
  }

  private boolean isSooner(long realTime) {
    return System.nanoTime() - realTime < 0 && !isClosed();
  }

  private boolean hasArrivals(@Nullable Poller channels) {
    return !arrived.isEmpty() || (channels != null && channels.hasReady());
  }

  private void awaitAny(long realTime, @Nullable Poller channels) {
    while (!hasArrivals(channels) && isSooner(realTime)) {
      sleep(realTime - System.nanoTime(), channels);
      inbox.deliver(Runnable::run);
    }
  }

  private void passATurn() {
    if (++turnsWithNoWait % TURNS_A_STEP == 0) {
      long step = Math.min(1 + msWithNoWait / TURNS_A_STEP, LONGEST_STEP_MS);
      msWithNoWait += step;
      clock.block(Duration.ofMillis(step));
    }
  }

  private void waitForTimer(long until, @Nullable Poller channels) {
    turnsWithNoWait = 0;
    msWithNoWait = 0;
    if (timersHoldLoop.getAsBoolean()) {
      overtaken = started;
      idleJumps = 0;
    }
    if (until != FOR_EVER && idleJumps++ < MOST_IDLE_JUMPS) {
      clock.jumpTo(until);
      return;
    }
    boolean hasChannels = channels != null && channels.refs > 0;
    if (hasChannels ? !replyIsOverdue : stalled.stream().anyMatch(one -> one.number >= overtaken)) {
      awaitAny(System.nanoTime() + (LAST_PATIENCE - 1) * patience, channels);
    }
    if (!hasArrivals(channels) && !isClosed()) {
      throw new LeftWaitingException(
          Stream.concat(
                  stalled.stream().map(one -> one.name),
                  channels == null ? Stream.empty() : channels.holders())
              .toList());
    }
  }
}
