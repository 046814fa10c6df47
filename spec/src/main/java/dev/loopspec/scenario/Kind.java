package dev.loopspec.scenario;

import dev.loopspec.api.PublicApi;
import dev.loopspec.spi.Capability;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a callback gets onto the loop. */
@PublicApi
public enum Kind {
  /** The main script. */
  MAIN("main script", null),
  TIMEOUT("timeout", Capability.TIMEOUT),
  INTERVAL("interval", Capability.INTERVAL),
  IMMEDIATE("immediate", Capability.IMMEDIATE),
  TICK("tick", Capability.TICK),
  MICROTASK("microtask", Capability.MICROTASK),
  /** I/O that is complete as soon as it is started, like a message posted to a port. */
  READY("ready I/O", Capability.IO),
  /** Work on the thread pool, which completes at some later time. */
  IO("I/O", Capability.BACKGROUND_IO),
  /** A socket event, which arrives at some later time. */
  SOCKET("socket I/O", Capability.BACKGROUND_IO),
  PENDING("pending callback", Capability.PENDING),
  CLOSE("close callback", Capability.CLOSE),
  /**
   * What the error handler does for one error. A step that schedules this callback throws that
   * error.
   */
  ERROR("error handler", Capability.ERRORS),
  /**
   * What the handler does for one rejection. A step that schedules this callback rejects a promise.
   * If it has a second run, that is what the handler for 'rejectionHandled' does.
   */
  REJECTION("unhandled rejection", Capability.REJECTIONS),
  BEFORE_EXIT("beforeExit handler", Capability.BEFORE_EXIT),
  EXIT("exit handler", Capability.EXIT),
  /** A reaction of a promise, such as the callback of {@code then}. */
  REACTION("reaction", Capability.PROMISES),
  /** The rest of an async function, after an {@code await}. */
  AWAIT("resumption", Capability.AWAIT);

  private final String noun;
  private final @Nullable Capability capability;

  Kind(String noun, @Nullable Capability capability) {
    this.noun = noun;
    this.capability = capability;
  }

  /** What messages call a callback of this kind. */
  public String noun() {
    return noun;
  }

  /** What a loop needs in order to schedule it. */
  public Optional<Capability> capability() {
    return Optional.ofNullable(capability);
  }

  /** Whether a throw from it goes to the error handler, and so can be part of a scenario. */
  public boolean canThrow() {
    // Node throws a port listener's error again from a tick. A scenario describes that as a tick
    // that throws.
    return this != READY && this != ERROR && this != REJECTION && !isPromiseJob();
  }

  /** Whether it is a timeout or an interval. */
  public boolean isTimer() {
    return this == TIMEOUT || this == INTERVAL;
  }

  /** Whether it is a microtask that a promise queues. */
  public boolean isPromiseJob() {
    return this == REACTION || this == AWAIT;
  }

  /** The kind whose queue it waits in. */
  public Kind queue() {
    return isPromiseJob() ? MICROTASK : this;
  }
}
