package dev.loopspec.internal.reference.world;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A state as a sequence of numbers. Two keys are equal only if every number is. */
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
   * Adds the numbers together with their count, so that two different sequences of parts cannot
   * give the same key.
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
