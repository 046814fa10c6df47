package dev.loopspec.reference;

import org.jspecify.annotations.Nullable;

/** A hash table whose links are in the lists themselves, so that an entry costs no object. */
final class ListsByDelay {
  private static final int FEWEST_BUCKETS = 8;

  private @Nullable TimerList[] buckets = new TimerList[FEWEST_BUCKETS];
  private int size;

  @Nullable TimerList get(int delay) {
    TimerList list = buckets[bucketOf(delay)];
    while (list != null && list.delay != delay) {
      list = list.nextInBucket;
    }
    return list;
  }

  void add(TimerList list) {
    if (++size > buckets.length) {
      resize(2 * buckets.length);
    }
    link(list);
  }

  /** Takes a list out, and says whether it was in. */
  boolean remove(TimerList list) {
    int bucket = bucketOf(list.delay);
    TimerList before = null;
    for (TimerList at = buckets[bucket]; at != list; at = at.nextInBucket) {
      if (at == null) {
        return false;
      }
      before = at;
    }
    if (before == null) {
      buckets[bucket] = list.nextInBucket;
    } else {
      before.nextInBucket = list.nextInBucket;
    }
    list.nextInBucket = null;
    if (--size < buckets.length / 8 && buckets.length > FEWEST_BUCKETS) {
      resize(buckets.length / 2);
    }
    return true;
  }

  private void resize(int length) {
    @Nullable TimerList[] old = buckets;
    buckets = new TimerList[length];
    for (TimerList list : old) {
      while (list != null) {
        TimerList next = list.nextInBucket;
        link(list);
        list = next;
      }
    }
  }

  private void link(TimerList list) {
    int bucket = bucketOf(list.delay);
    list.nextInBucket = buckets[bucket];
    buckets[bucket] = list;
  }

  /** The shifts spread round delays, and leave near ones in near buckets. */
  private int bucketOf(int delay) {
    return (delay ^ (delay >>> 7) ^ (delay >>> 16)) & (buckets.length - 1);
  }
}
