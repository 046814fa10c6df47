package dev.loopspec.check;

import org.jspecify.annotations.Nullable;

/** Waiting work in the order that it was queued. Any of it can leave at no cost. */
class Line {
  @Nullable Work first;
  @Nullable Work last;

  void add(Work work) {
    work.line = this;
    work.previous = last;
    work.next = null;
    if (last == null) {
      first = work;
    } else {
      last.next = work;
    }
    last = work;
  }

  void remove(Work work) {
    Work before = work.previous;
    Work after = work.next;
    if (before == null) {
      first = after;
    } else {
      before.next = after;
    }
    if (after == null) {
      last = before;
    } else {
      after.previous = before;
    }
    work.line = null;
    work.previous = null;
    work.next = null;
  }

  /** The oldest work, if it was queued before the given rank. */
  @Nullable Work firstBefore(long rank) {
    return first != null && first.queued < rank ? first : null;
  }

  /** The oldest work, unless that is the given one. */
  @Nullable Work aheadOf(Work work) {
    return first == work ? null : first;
  }
}
