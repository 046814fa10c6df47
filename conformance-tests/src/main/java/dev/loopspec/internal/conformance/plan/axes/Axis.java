package dev.loopspec.internal.conformance.plan.axes;

import java.util.Locale;

/**
 * One of the three ways in which the kit stresses a loop: size, time and threads. Its name can be
 * given to the setting {@code only}.
 */
public enum Axis {
  SIZE,
  TIME,
  THREADS;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
