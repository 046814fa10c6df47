package dev.loopspec.reference;

import org.jspecify.annotations.Nullable;

/** The timers of one delay, oldest first. The list, not each timer, has a place in the queue. */
final class TimerList {
  final int delay;

  /** When the list is next looked at. It stays as it is when the first timer leaves. */
  long expiry;

  /** Settles ties between lists: the one that took its place earlier goes first. */
  long rank;

  @Nullable Timer first;
  private @Nullable Timer last;

  TimerList(int delay) {
    this.delay = delay;
  }

  void append(Timer timer) {
    timer.list = this;
    timer.previous = last;
    if (last == null) {
      first = timer;
    } else {
      last.next = timer;
    }
    last = timer;
  }

  void remove(Timer timer) {
    if (timer.previous == null) {
      first = timer.next;
    } else {
      timer.previous.next = timer.next;
    }
    if (timer.next == null) {
      last = timer.previous;
    } else {
      timer.next.previous = timer.previous;
    }
    timer.list = null;
    timer.previous = null;
    timer.next = null;
  }
}
