package dev.loopspec.scenario;

import dev.loopspec.api.PublicApi;
import dev.loopspec.spi.Capability;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The kind of a callback, which says how the callback is scheduled on the event loop. */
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
   * The error handler's run for one particular error. A step that "schedules" a callback of this
   * kind throws that error.
   */
  ERROR("error handler", Capability.ERRORS),
  /**
   * The rejection handler's run for one particular rejection. A step that "schedules" a callback of
   * this kind rejects a promise. If the callback has a second run, that run describes what the
   * 'rejectionHandled' handler does.
   */
  REJECTION("unhandled rejection", Capability.REJECTIONS),
  BEFORE_EXIT("beforeExit handler", Capability.BEFORE_EXIT),
  EXIT("exit handler", Capability.EXIT),
  /** A reaction of a promise, such as the callback of {@code then}. */
  REACTION("promise reaction", Capability.PROMISES),
  /** The rest of an async function, after an {@code await}. */
  AWAIT("await continuation", Capability.AWAIT);

  private final String noun;
  private final @Nullable Capability capability;

  Kind(String noun, @Nullable Capability capability) {
    this.noun = noun;
    this.capability = capability;
  }

  /** The name of this kind in messages to the user. */
  public String noun() {
    return noun;
  }

  /** The capability that a loop needs in order to schedule a callback of this kind. */
  public Optional<Capability> capability() {
    return Optional.ofNullable(capability);
  }

  /**
   * Whether a scenario may make a callback of this kind throw. That is allowed only for the kinds
   * whose errors go straight to the error handler.
   */
  public boolean canThrow() {
    // READY is excluded because Node catches the error of a message port's listener, and rethrows
    // it from a tick. A scenario describes that case as a tick that throws.
    return this != READY && this != ERROR && this != REJECTION && !isPromiseJob();
  }

  /** Whether this kind is a timeout or an interval. */
  public boolean isTimer() {
    return this == TIMEOUT || this == INTERVAL;
  }

  /** Whether this kind is a microtask that a promise queues. */
  public boolean isPromiseJob() {
    return this == REACTION || this == AWAIT;
  }

  /**
   * Returns MICROTASK for a promise's job, which waits in the microtask queue. Any other kind
   * returns itself.
   */
  public Kind queue() {
    return isPromiseJob() ? MICROTASK : this;
  }
}
