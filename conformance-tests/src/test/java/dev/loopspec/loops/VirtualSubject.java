package dev.loopspec.loops;

import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.Observation;
import dev.loopspec.internal.harness.Playing;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.Watchdog;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Supplier;

/** Plain or faulty loops in virtual time, so that a check of them is the same on every machine. */
public record VirtualSubject(Supplier<EventLoop> loops) implements Subject {
  @Override
  public String name() {
    return "MyLoop";
  }

  @Override
  public Set<Capability> capabilities() {
    Set<Capability> has = EnumSet.of(Capability.ENDS_WHEN_IDLE);
    has.addAll(Subject.inJava(loops.get().capabilities()));
    if (has.contains(Capability.IO)) {
      has.add(Capability.BACKGROUND_IO);
    }
    return has;
  }

  @Override
  public Playing start(Scenario scenario, Conditions conditions) {
    return new Over(VirtualRun.play((PlainLoop) loops.get(), scenario, conditions, () -> 0));
  }

  /** In virtual time a run is over as soon as it is started, even one that hangs. */
  private record Over(Trace trace) implements Playing {
    @Override
    public boolean awaitEnd(Duration time) {
      return true;
    }

    @Override
    public Observation observe(Watchdog.Result result) {
      return Observation.of(trace);
    }

    @Override
    public void close() {}
  }

  @Override
  public int parallelism() {
    return 2;
  }

  @Override
  public boolean onRealClock() {
    return false;
  }
}
