package dev.loopspec.internal.conformance.plan.axes;

import dev.loopspec.scenario.Kind;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * The largest queues, the longest delays and the number of cross-thread I/O completions that a loop
 * has handled correctly during a check.
 */
public final class Reach {
  private final Map<Kind, Integer> queues = new EnumMap<>(Kind.class);
  private final Map<Kind, Integer> chains = new EnumMap<>(Kind.class);
  private int notEarlyMs;
  private int notLateMs;
  private int handOvers;

  synchronized void queue(Kind kind, int callbacks) {
    queues.merge(kind, callbacks, Math::max);
  }

  synchronized void chain(Kind kind, int callbacks) {
    chains.merge(kind, callbacks, Math::max);
  }

  synchronized void notEarly(int ms) {
    notEarlyMs = Math.max(notEarlyMs, ms);
  }

  synchronized void notLate(int ms) {
    notLateMs = Math.max(notLateMs, ms);
  }

  synchronized void handedOver(int count) {
    handOvers += count;
  }

  /**
   * Returns the combined figures of two parts of a check: the larger of each size and delay, and
   * the sum of the I/O completions.
   */
  public Reach plus(Reach other) {
    Reach sum = new Reach();
    for (Reach part : List.of(this, other)) {
      part.queues().forEach(sum::queue);
      part.chains().forEach(sum::chain);
      sum.notEarly(part.notEarlyMs());
      sum.notLate(part.notLateMs());
      sum.handedOver(part.handOvers());
    }
    return sum;
  }

  /** For each kind of callback, the largest number that were queued at once. */
  public synchronized Map<Kind, Integer> queues() {
    return new EnumMap<>(queues);
  }

  /** For each kind of callback, the longest chain in which each callback scheduled the next. */
  public synchronized Map<Kind, Integer> chains() {
    return new EnumMap<>(chains);
  }

  /** The longest delay with which a timer was seen not to fire early. */
  public synchronized int notEarlyMs() {
    return notEarlyMs;
  }

  /** The longest delay with which a timer was seen not to fire late. */
  public synchronized int notLateMs() {
    return notLateMs;
  }

  /** How many I/O completions came from other threads. */
  public synchronized int handOvers() {
    return handOvers;
  }
}
