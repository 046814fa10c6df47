package dev.loopspec.benchmarks;

import java.net.InetSocketAddress;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * The operations that the workloads need from a loop whose timers have the type T. Each round gets
 * a new instance.
 */
interface JavaLoop<T> {
  int MESSAGE_BYTES = 64;

  /** Runs main on the loop, and returns after {@link #stop} with everything freed. */
  void run(Runnable main);

  void stop();

  /** Runs a callback after the loop has next polled. */
  void nextTurn(Runnable callback);

  /** The cheapest way to queue many callbacks that run in order. */
  void immediate(Runnable callback);

  void tick(Runnable callback);

  void microtask(Runnable callback);

  T arm(Runnable callback, int millis);

  void cancel(T timer);

  /**
   * Returns a job for another thread to run. The job makes the loop run the callback {@code count}
   * times.
   */
  Runnable expect(int count, Runnable callback);

  /** Starts an echo server, and tells where it listens. */
  void serveEcho(InetSocketAddress address, Consumer<InetSocketAddress> listening);

  /**
   * Connects and sends a message. After each read, it passes the number of bytes to the predicate,
   * and sends another message if that returns true.
   */
  void converse(InetSocketAddress server, IntPredicate sendsAgain);
}
