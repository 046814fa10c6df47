package dev.loopspec.reference;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * The timers with one delay, oldest first. As in Node, the loop orders these lists, and not the
 * individual timers.
 */
final class TimerList {
  final Timers timers;
  final int delay;

  /**
   * When the timers phase next looks at this list. It does not change when the first timer is
   * cancelled.
   */
  long expiry;

  /**
   * Breaks ties between lists with the same expiry. The list that got its expiry earlier goes
   * first.
   */
  long rank;

  /** Its place in {@link ListsByExpiry}. */
  int heapIndex;

  @Nullable Timer first;

  TimerList(Timers timers, int delay) {
    this.timers = timers;
    this.delay = delay;
  }

  void append(Timer timer) {
    if (first == null) {
      first = timer;
      timer.previous = timer;
    } else {
      Timer last = requireNonNull(first.previous);
      last.next = timer;
      timer.previous = last;
      first.previous = timer;
    }
  }

  void remove(Timer timer) {
    Timer previous = requireNonNull(timer.previous);
    Timer next = timer.next;
    if (timer == first) {
      first = next;
    } else {
      previous.next = next;
    }
    Timer follower = next == null ? first : next;
    if (follower != null) {
      follower.previous = previous;
    }
    timer.previous = null;
    timer.next = null;
  }
}
