package dev.loopspec.internal.reference.world;

import dev.loopspec.scenario.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * The simulated I/O whose callbacks have not run yet. It enforces two rules about the poll phase.
 *
 * <p>First, if the callback of a thread-pool request makes another such request, the new request
 * cannot complete in the same poll phase. Second, I/O that was ready before a poll phase began must
 * run in that phase.
 */
public final class PollQueue<T> {
  /** One piece of I/O. Two entries with equal payloads are still two entries. */
  public static final class Entry<T> {
    public final T payload;
    private final Kind kind;
    private final long poll;
    private final boolean isChained;

    private Entry(T payload, Kind kind, long poll, boolean isChained) {
      this.payload = payload;
      this.kind = kind;
      this.poll = poll;
      this.isChained = isChained;
    }
  }

  private final List<Entry<T>> entries = new ArrayList<>();
  private long poll;
  private boolean isInRequestCallback;

  /**
   * Adds I/O. I/O of kind {@code READY} is complete at once. Any other kind completes at some later
   * time.
   */
  public Entry<T> add(Kind kind, T payload) {
    Entry<T> entry = new Entry<>(payload, kind, poll, kind == Kind.IO && isInRequestCallback);
    entries.add(entry);
    return entry;
  }

  public int size() {
    return entries.size();
  }

  public void beginPoll() {
    poll++;
  }

  public void endPoll() {
    isInRequestCallback = false;
  }

  /** The entries that could run next in this poll phase, the oldest first. */
  public List<Entry<T>> candidates() {
    List<Entry<T>> candidates = new ArrayList<>(entries);
    candidates.removeIf(entry -> entry.isChained && entry.poll == poll);
    return candidates;
  }

  /** Whether some I/O is complete already, so that the poll phase does not wait. */
  public boolean hasReady() {
    return hasReadySince(poll);
  }

  /** Whether this poll phase must run another callback before it ends. */
  public boolean mustGoOn() {
    return hasReadySince(poll - 1);
  }

  private boolean hasReadySince(long latestPoll) {
    for (Entry<T> entry : entries) {
      if (entry.kind == Kind.READY && entry.poll <= latestPoll) {
        return true;
      }
    }
    return false;
  }

  /** Removes the entry whose callback is about to run. */
  public T take(Entry<T> entry) {
    entries.remove(entry);
    isInRequestCallback = entry.kind == Kind.IO;
    return entry.payload;
  }
}
