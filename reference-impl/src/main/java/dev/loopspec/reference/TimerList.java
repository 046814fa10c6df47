package dev.loopspec.reference;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A linked list of the timers that have the same delay, oldest first. As in Node, the loop sorts
 * these lists by expiry, and does not sort the individual timers.
 */
final class TimerList {
  final Timers timers;
  final int delay;

  /**
   * The time at which the timers phase next looks at this list. Cancelling the list's first timer
   * does not change this time.
   */
  long expiry;

  /**
   * Breaks ties between lists with the same expiry. The list whose expiry was set earlier has the
   * lower rank, and runs first.
   */
  long rank;

  /** This list's index in the heap of {@link ListsByExpiry}. */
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
