package dev.loopspec.spi;

import dev.loopspec.api.PublicApi;

/**
 * A feature that an event loop may have. If a rule needs a feature that the loop lacks, the rule is
 * reported as unsupported.
 */
@PublicApi
public enum Capability {
  /** {@link EventLoop#setTimeout}. */
  TIMEOUT,
  /** {@link EventLoop#setInterval}. */
  INTERVAL,
  /** {@link EventLoop#setImmediate}. */
  IMMEDIATE,
  /** {@link EventLoop#nextTick}. */
  TICK,
  /** {@link EventLoop#queueMicrotask}. */
  MICROTASK,
  /** {@link EventLoop#startIo}. */
  IO,
  /**
   * {@link EventLoop#startBackgroundIo}. A loop that has {@link #IO} need not implement that
   * method, because the kit can emulate it with {@code startIo}.
   */
  BACKGROUND_IO,
  /** {@link EventLoop#queuePending}. */
  PENDING,
  /** {@link EventLoop#queueClose}. */
  CLOSE,
  /** {@link Handle#cancel} on timeouts and intervals. */
  CANCEL_TIMER,
  /** {@link Handle#cancel} on immediates. */
  CANCEL_IMMEDIATE,
  /** {@link Handle#refresh}. */
  REFRESH,
  /** {@link Handle#ref} and {@link Handle#unref} on timeouts and intervals. */
  UNREF_TIMER,
  /** {@link Handle#ref} and {@link Handle#unref} on immediates. */
  UNREF_IMMEDIATE,
  /** {@link EventLoop#run} returns when the loop has ended, and not before. */
  ENDS_WHEN_IDLE,
  /** {@link EventLoop#onError}. */
  ERRORS,
  /** {@link EventLoop#reject} and {@link EventLoop#onUnhandledRejection}. */
  REJECTIONS,
  /** {@link EventLoop#onBeforeExit}. */
  BEFORE_EXIT,
  /** {@link EventLoop#onExit} and {@link EventLoop#exit}. */
  EXIT,
  /** {@link EventLoop#onRejectionHandled}. */
  REJECTION_HANDLED,
  /**
   * JavaScript's own promises. Only a {@link JsEngine} has them, and the kit ignores this
   * capability on a Java loop.
   */
  PROMISES,
  /**
   * JavaScript's {@code await}. Only a {@link JsEngine} has it, and the kit ignores this capability
   * on a Java loop.
   */
  AWAIT
}
