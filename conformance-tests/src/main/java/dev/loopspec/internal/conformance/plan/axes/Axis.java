package dev.loopspec.internal.conformance.plan.axes;

import java.util.Locale;

/** A direction in which the kit goes beyond its fixtures. Its name can be given to {@code only}. */
public enum Axis {
  SIZE,
  TIME,
  THREADS;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
