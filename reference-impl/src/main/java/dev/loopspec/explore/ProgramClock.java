package dev.loopspec.explore;

import dev.loopspec.spi.LoopClock;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;

/**
 * The simulated time of one run of a program, as a {@link Clock}. It starts at the same instant in
 * every run.
 */
final class ProgramClock extends Clock {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  private final LoopClock source;
  private final ZoneId zone;

  ProgramClock(LoopClock source, ZoneId zone) {
    this.source = source;
    this.zone = zone;
  }

  @Override
  public ZoneId getZone() {
    return zone;
  }

  @Override
  public Clock withZone(ZoneId other) {
    return new ProgramClock(source, other);
  }

  @Override
  public Instant instant() {
    return START.plusNanos(source.nanoTime());
  }
}
