package dev.loopspec.benchmarks;

import java.net.InetSocketAddress;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * The operations that the benchmark's workloads need from a Java event loop. T is the type of the
 * loop's timer handles. Each timed round gets a new instance.
 */
interface JavaLoop<T> {
  int MESSAGE_BYTES = 64;

  /**
   * Runs main on the loop, and returns once {@link #stop} has been called and the loop's resources
   * are freed.
   */
  void run(Runnable main);

  void stop();

  /** Runs a callback in the loop's next iteration, after the loop has polled for I/O. */
  void nextTurn(Runnable callback);

  /**
   * Queues a callback in the cheapest way that this loop has for running many callbacks in order.
   */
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

  /** Starts an echo server, and passes the address that it listens on to {@code listening}. */
  void serveEcho(InetSocketAddress address, Consumer<InetSocketAddress> listening);

  /**
   * Connects and sends a message. After each read, it passes the number of bytes to the predicate,
   * and sends another message if that returns true.
   */
  void converse(InetSocketAddress server, IntPredicate sendsAgain);
}
