package dev.loopspec.reference;

import dev.loopspec.internal.reference.world.World;
import dev.loopspec.spi.Handle;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the timers, and runs the timers phase. As in Node, timers with the same delay share one
 * list, and the lists run in order of expiry.
 *
 * <p>The "drain" in this class is the running of all queued ticks and microtasks, which follows
 * each timer's callback.
 */
final class Timers {
  private static final Duration SHORTEST = Duration.ofMillis(1);
  private static final Duration LONGEST = Duration.ofMillis(Integer.MAX_VALUE);

  private final World world;
  private final Drain drain;
  private final LoopThread thread;
  private final Map<Integer, TimerList> byDelay = new HashMap<>();
  private final ListsByExpiry byExpiry;
  private long lastReading;
  private long wakeAt = World.FOR_EVER;
  private int refs;
  private @Nullable Timer running;

  /** Whether a timer has run in this phase, and the drain after it is still to come. */
  private boolean drainOwed;

  private boolean lastReturned;

  /** Whether a delay that is too long is reported on standard error. */
  boolean warns = true;

  Timers(World world, Drain drain, LoopThread thread) {
    this.world = world;
    this.drain = drain;
    this.thread = thread;
    this.byExpiry = new ListsByExpiry(world);
    world.attach(this::moments, this::keepLoopAlive);
  }

  Handle add(Runnable callback, Duration delay, boolean repeats) {
    boolean inRange = delay.compareTo(SHORTEST) >= 0 && delay.compareTo(LONGEST) <= 0;
    if (!inRange && warns && delay.compareTo(LONGEST) > 0) {
      LongDelayWarning.give(delay);
    }
    int millis = inRange ? (int) delay.toMillis() : 1;
    long deadline = readClock() + millis;
    Timer timer = new Timer(listFor(millis, deadline), callback, repeats);
    link(timer, deadline);
    return timer;
  }

  void refresh(Timer timer) {
    thread.check("refresh");
    if (timer.callback != null) {
      rearm(timer, readClock());
    }
  }

  void cancel(Timer timer) {
    thread.check("cancel");
    boolean live = timer.callback != null && (timer.isArmed() || timer == running);
    timer.callback = null;
    unlink(timer);
    // As in Node, a list that has become empty is deleted only if its last timer was ref'd.
    TimerList list = live && timer.ref ? byDelay.get(timer.list.delay) : null;
    if (list != null && list.first == null) {
      drop(list);
    }
  }

  void setRef(Timer timer, boolean ref) {
    thread.check(ref ? "ref" : "unref");
    if (!ref) {
      world.unrefs();
    }
    if (timer.isArmed() && timer.ref != ref) {
      refs += ref ? 1 : -1;
    }
    timer.ref = ref;
  }

  boolean keepLoopAlive() {
    return refs > 0;
  }

  /** The time until which the poll phase may wait before the timers have to be checked. */
  long wakeAt() {
    return wakeAt;
  }

  /**
   * Runs the timers phase. It reads the clock once, and runs every timer that is due at that time.
   */
  void runDue() {
    boolean again = wakeAt != World.FOR_EVER;
    while (again) {
      long now = readClock();
      if (world.isBefore(now, wakeAt)) {
        return;
      }
      drain.mayResume(false);
      runLists(now);
      long beforeDrain = lastReading;
      wakeAt =
          byExpiry.isEmpty() ? World.FOR_EVER : later(byExpiry.first().expiry, beforeDrain + 1);
      settleDrain(false);
      again =
          lastReading != beforeDrain
              && wakeAt != World.FOR_EVER
              && world.may(World.Choice.EXTRA_PASS, false)
              && !world.isBefore(lastReading, wakeAt);
    }
  }

  private void runLists(long now) {
    // After a timer has thrown, Node restarts the timers phase. It runs the drain before the next
    // timer only if the list that held the throwing timer still exists.
    boolean listWasGone = false;
    while (!byExpiry.isEmpty() && !world.isBefore(now, byExpiry.first().expiry)) {
      TimerList list = byExpiry.first();
      settleDrain(listWasGone);
      runList(list, now);
      listWasGone = list.first == null && !drop(list);
    }
  }

  private void runList(TimerList list, long now) {
    for (Timer timer = list.first; timer != null; timer = list.first) {
      if (world.isBefore(now, timer.deadline)) {
        byExpiry.remove(list);
        byExpiry.add(list, timer.deadline);
        return;
      }
      // The next timer is picked before the drain runs. So that timer still fires, even if a tick
      // or a microtask in the drain refreshes it.
      if (settleDrain(true)) {
        fire(timer);
      }
    }
  }

  /**
   * Runs the drain after the previous timer, if that is still to be done. Returns false if that
   * timer or a tick in the drain threw. The caller must then pick the next timer again.
   */
  private boolean settleDrain(boolean node24Defers) {
    if (!drainOwed) {
      return true;
    }
    drainOwed = false;
    int errors = drain.tickErrors();
    drain.after(lastReturned, node24Defers);
    return lastReturned && drain.tickErrors() == errors;
  }

  private void fire(Timer timer) {
    Runnable callback = timer.callback;
    if (callback == null) {
      return;
    }
    unlink(timer);
    long start = timer.repeats ? readClock() : 0;
    running = timer;
    Throwable error = drain.attempt(callback);
    running = null;
    if (timer.repeats && timer.callback != null) {
      rearm(timer, start);
    }
    if (error != null) {
      drain.handle(error);
    }
    drainOwed = true;
    lastReturned = error == null;
  }

  private void rearm(Timer timer, long start) {
    unlink(timer);
    long deadline = start + timer.list.delay;
    timer.list = listFor(timer.list.delay, deadline);
    link(timer, deadline);
  }

  /** The list for a delay. If a new list is needed, its expiry is the given deadline. */
  private TimerList listFor(int delay, long deadline) {
    TimerList list = byDelay.get(delay);
    if (list == null) {
      list = new TimerList(this, delay);
      byDelay.put(delay, list);
      byExpiry.add(list, deadline);
      if (wakeAt == World.FOR_EVER || world.isBefore(deadline, wakeAt)) {
        wakeAt = deadline;
      }
    }
    return list;
  }

  private void link(Timer timer, long deadline) {
    timer.deadline = deadline;
    timer.list.append(timer);
    refs += timer.ref ? 1 : 0;
  }

  private void unlink(Timer timer) {
    if (timer.isArmed()) {
      timer.list.remove(timer);
      refs -= timer.ref ? 1 : 0;
    }
  }

  private boolean drop(TimerList list) {
    boolean wasThere = byDelay.remove(list.delay, list);
    if (wasThere) {
      byExpiry.remove(list);
    }
    return wasThere;
  }

  private long[] moments() {
    LongStream.Builder moments = LongStream.builder();
    moments.add(wakeAt);
    for (TimerList list : byExpiry.byRank()) {
      moments.add(list.expiry);
      for (Timer timer = list.first; timer != null; timer = timer.next) {
        moments.add(timer.deadline);
      }
    }
    return moments.build().toArray();
  }

  private long readClock() {
    lastReading = world.now();
    return lastReading;
  }

  private long later(long moment, long other) {
    return world.isBefore(moment, other) ? other : moment;
  }
}
