package dev.loopspec.internal.conformance.programs;

/**
 * How the repetitions ("rounds") of a large stress program are started. The main script starts the
 * first few rounds, and running rounds start the rest. For example, {@code Growth(3, 1, 2)} begins
 * with three rounds, and each round starts two more.
 *
 * @param first how many rounds the main script starts
 * @param every which rounds start more rounds: 1 means each round, 2 means every second round, and
 *     so on
 * @param adds how many more rounds each of those starts
 */
public record Growth(int first, int every, int adds) {
  public static final Growth AT_ONCE = new Growth(Integer.MAX_VALUE, 1, 1);
  public static final Growth CHAIN = new Growth(1, 1, 1);

  /**
   * Rejects values with which the program would run out of started rounds before it reaches its
   * full size.
   */
  public Growth {
    if (every > first || every > adds) {
      throw new IllegalArgumentException("too few rounds follow");
    }
  }

  /**
   * Returns the number of the first round that the given round starts, counting from 0. If the
   * given round starts no rounds, the result is larger than any round's number.
   */
  long firstStartedBy(int round) {
    return (round + 1) % every == 0 ? first + (long) (round / every) * adds : Integer.MAX_VALUE;
  }
}
