package dev.loopspec.internal.conformance.axes;

/**
 * How the rounds of a program start each other.
 *
 * @param first how many the main script starts
 * @param every each round whose number, counted from 1, is a multiple of this starts more
 * @param adds how many more
 */
record Growth(int first, int every, int adds) {
  static final Growth AT_ONCE = new Growth(Integer.MAX_VALUE, 1, 1);
  static final Growth CHAIN = new Growth(1, 1, 1);

  /** Otherwise the rounds would die out. */
  Growth {
    if (every > first || every > adds) {
      throw new IllegalArgumentException("too few rounds follow");
    }
  }

  /** The first of the rounds that one starts, or a number beyond all rounds. */
  long firstStartedBy(int round) {
    return (round + 1) % every == 0 ? first + (long) (round / every) * adds : Integer.MAX_VALUE;
  }

  /** The same for round {@code i} of N, in JavaScript. */
  String statement() {
    if (every == 1 && adds == 1) {
      return "if (i + " + first + " < N) round(i + " + first + ");";
    }
    String from =
        first + " + " + (every == 1 ? "i" : "Math.floor(i / " + every + ")") + " * " + adds;
    return (every == 1 ? "" : "if ((i + 1) % " + every + " === 0) ")
        + "for (let k = "
        + from
        + ", end = k + "
        + adds
        + "; k < end && k < N; k++) round(k);";
  }
}
