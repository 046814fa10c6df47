package dev.loopspec.internal.reference.world;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The state of a run, encoded as a sequence of numbers, so that a search can recognise a state that
 * it has seen before. Two keys are equal only if all their numbers are equal.
 */
public final class StateKey {
  private long[] numbers = new long[32];
  private int size;

  public StateKey add(long number) {
    if (size == numbers.length) {
      numbers = Arrays.copyOf(numbers, 2 * size);
    }
    numbers[size++] = number;
    return this;
  }

  /**
   * Appends the length of the array and then its numbers. The length keeps [1, 2] followed by [3]
   * distinct from [1] followed by [2, 3].
   */
  public StateKey addAll(long[] part) {
    add(part.length);
    Arrays.stream(part).forEach(this::add);
    return this;
  }

  public long[] toArray() {
    return Arrays.copyOf(numbers, size);
  }

  public int size() {
    return size;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StateKey key
        && Arrays.equals(numbers, 0, size, key.numbers, 0, key.size);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(toArray());
  }
}
