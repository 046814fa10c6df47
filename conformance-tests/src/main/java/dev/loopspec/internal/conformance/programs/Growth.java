package dev.loopspec.internal.conformance.programs;

/**
 * How the rounds of a program start each other.
 *
 * @param first how many the main script starts
 * @param every each round whose number, counted from 1, is a multiple of this starts more
 * @param adds how many more
 */
public record Growth(int first, int every, int adds) {
  public static final Growth AT_ONCE = new Growth(Integer.MAX_VALUE, 1, 1);
  public static final Growth CHAIN = new Growth(1, 1, 1);

  /** Refuses values with which the rounds would stop starting new rounds. */
  public Growth {
    if (every > first || every > adds) {
      throw new IllegalArgumentException("too few rounds follow");
    }
  }

  /**
   * The number of the first round that the given round starts. If it starts none, the result is
   * larger than any round's number.
   */
  long firstStartedBy(int round) {
    return (round + 1) % every == 0 ? first + (long) (round / every) * adds : Integer.MAX_VALUE;
  }
}
