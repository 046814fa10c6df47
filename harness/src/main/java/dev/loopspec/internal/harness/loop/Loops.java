package dev.loopspec.internal.harness.loop;

import dev.loopspec.internal.spec.play.NullResultException;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Where one subject's loops come from.
 *
 * @param factory makes a loop
 * @param threads the threads that they run on
 * @param declared the capabilities that they list
 * @param endWhenIdle whether a run is over only once the loop's {@code run} has returned
 */
record Loops(
    Supplier<? extends EventLoop> factory,
    LoopThreads threads,
    Set<Capability> declared,
    boolean endWhenIdle) {
  EventLoop create() {
    return NullResultException.returned("newLoop", factory.get());
  }
}
