package dev.loopspec.internal.spec.check;

import org.jspecify.annotations.Nullable;

/** A first-in, first-out queue of callbacks. Any entry can be removed in constant time. */
class WorkQueue {
  @Nullable Work first;
  @Nullable Work last;

  void add(Work work) {
    work.queue = this;
    work.older = last;
    work.newer = null;
    if (last == null) {
      first = work;
    } else {
      last.newer = work;
    }
    last = work;
  }

  void remove(Work work) {
    Work older = work.older;
    Work newer = work.newer;
    if (older == null) {
      first = newer;
    } else {
      older.newer = newer;
    }
    if (newer == null) {
      last = older;
    } else {
      newer.older = older;
    }
    work.queue = null;
    work.older = null;
    work.newer = null;
  }

  boolean isEmpty() {
    return first == null;
  }

  /** Whether any entry was queued before the event that has the index {@code rank} in the trace. */
  boolean hasBefore(int rank) {
    return first != null && first.queued < rank;
  }
}
