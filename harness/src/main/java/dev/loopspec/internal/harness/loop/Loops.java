package dev.loopspec.internal.harness.loop;

import dev.loopspec.internal.spec.play.NullResultException;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Creates instances of the loop under test, and holds what all those instances have in common.
 *
 * @param factory creates a loop
 * @param threads the threads that the loops run on
 * @param declared the capabilities that the loops say they have
 * @param endWhenIdle whether a run is over only once the loop's {@code run} method has returned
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
