package dev.loopspec.reference;

import dev.loopspec.spi.Handle;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The timers phase: one list per delay, and the lists in order of expiry. */
final class Timers {
  private static final Duration SHORTEST = Duration.ofMillis(1);
  private static final Duration LONGEST = Duration.ofMillis(Integer.MAX_VALUE);

  private final World world;
  private final Drain drain;
  private final Map<Integer, TimerList> byDelay = new HashMap<>();
  private final TreeSet<TimerList> byExpiry = new TreeSet<>(this::compare);
  private long nextRank;
  private long lastReading;
  private long wakeAt = World.FOR_EVER;
  private int refs;
  private @Nullable Timer running;

  /** A timer has run in this pass, and the drain after it has not. */
  private boolean drainOwed;

  private boolean lastReturned;

  Timers(World world, Drain drain) {
    this.world = world;
    this.drain = drain;
    world.attach(this::moments);
  }

  Handle add(Runnable callback, Duration delay, boolean repeats) {
    boolean inRange = delay.compareTo(SHORTEST) >= 0 && delay.compareTo(LONGEST) <= 0;
    Timer timer = new Timer(this, callback, inRange ? (int) delay.toMillis() : 1, repeats);
    arm(timer, readClock());
    return timer;
  }

  void refresh(Timer timer) {
    if (timer.callback != null) {
      arm(timer, readClock());
    }
  }

  void cancel(Timer timer) {
    boolean live = timer.callback != null && (timer.list != null || timer == running);
    timer.callback = null;
    unlink(timer);
    // As in Node, only a ref'd timer takes its empty list with it.
    TimerList list = live && timer.ref ? byDelay.get(timer.delay) : null;
    if (list != null && list.first == null) {
      drop(list);
    }
  }

  void setRef(Timer timer, boolean ref) {
    if (timer.list != null && timer.ref != ref) {
      refs += ref ? 1 : -1;
    }
    timer.ref = ref;
  }

  boolean keepLoopAlive() {
    return refs > 0;
  }

  /** The moment until which poll may wait. */
  long wakeAt() {
    return wakeAt;
  }

  /** One pass: runs what is due by a single reading of the clock. */
  void runDue() {
    boolean again = wakeAt != World.FOR_EVER;
    while (again) {
      long now = readClock();
      if (world.isBefore(now, wakeAt)) {
        return;
      }
      runLists(now);
      long beforeDrain = lastReading;
      wakeAt =
          byExpiry.isEmpty() ? World.FOR_EVER : later(byExpiry.first().expiry, beforeDrain + 1);
      settleDrain(false);
      again =
          lastReading != beforeDrain
              && wakeAt != World.FOR_EVER
              && world.may(World.Latitude.EXTRA_PASS, false)
              && !world.isBefore(lastReading, wakeAt);
    }
  }

  private void runLists(long now) {
    while (!byExpiry.isEmpty() && !world.isBefore(now, byExpiry.first().expiry)) {
      TimerList list = byExpiry.first();
      settleDrain(false);
      runList(list, now);
    }
  }

  private void runList(TimerList list, long now) {
    for (Timer timer = list.first; timer != null; timer = list.first) {
      if (world.isBefore(now, timer.deadline)) {
        byExpiry.remove(list);
        place(list, timer.deadline);
        return;
      }
      // The timer is picked before the drain, so a refresh from there comes too late.
      if (settleDrain(true)) {
        fire(timer);
      }
    }
    drop(list);
  }

  /** Runs the drain that the last timer is owed; false if an error means picking a timer anew. */
  private boolean settleDrain(boolean node24Defers) {
    if (!drainOwed) {
      return true;
    }
    drainOwed = false;
    int errors = drain.errors();
    drain.after(lastReturned, node24Defers);
    return lastReturned && drain.errors() == errors;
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
      arm(timer, start);
    }
    if (error != null) {
      drain.handle(error);
    }
    drainOwed = true;
    lastReturned = error == null;
  }

  private void arm(Timer timer, long start) {
    unlink(timer);
    timer.deadline = start + timer.delay;
    TimerList list = byDelay.get(timer.delay);
    if (list == null) {
      list = new TimerList(timer.delay);
      byDelay.put(timer.delay, list);
      place(list, timer.deadline);
      if (wakeAt == World.FOR_EVER || world.isBefore(timer.deadline, wakeAt)) {
        wakeAt = timer.deadline;
      }
    }
    list.append(timer);
    refs += timer.ref ? 1 : 0;
  }

  private void unlink(Timer timer) {
    if (timer.list != null) {
      timer.list.remove(timer);
      refs -= timer.ref ? 1 : 0;
    }
  }

  private void place(TimerList list, long expiry) {
    list.expiry = expiry;
    list.rank = nextRank++;
    byExpiry.add(list);
  }

  private void drop(TimerList list) {
    if (byDelay.remove(list.delay, list)) {
      byExpiry.remove(list);
    }
  }

  private long[] moments() {
    LongStream.Builder moments = LongStream.builder();
    moments.add(wakeAt);
    for (TimerList list :
        byDelay.values().stream().sorted(Comparator.comparingLong(list -> list.rank)).toList()) {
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

  private int compare(TimerList one, TimerList other) {
    if (one.rank == other.rank) {
      return 0;
    }
    boolean first =
        one.rank < other.rank
            ? !world.isBefore(other.expiry, one.expiry)
            : world.isBefore(one.expiry, other.expiry);
    return first ? -1 : 1;
  }
}
