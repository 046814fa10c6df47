package dev.loopspec.oracle;

import java.util.SplittableRandom;

/** A 64-bit fingerprint of a sequence of numbers. */
final class Digest {
  private long value;

  Digest add(long number) {
    value = mix(value * 0x9E3779B97F4A7C15L + number + 1);
    return this;
  }

  long value() {
    return value;
  }

  static long mix(long number) {
    return new SplittableRandom(number).nextLong();
  }
}
