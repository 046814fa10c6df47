package dev.loopspec.benchmarks;

import java.net.InetSocketAddress;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** What the workloads need of a loop whose timers are of type T. One serves one round. */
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

  /** Returns the job with which another thread has the loop run a callback so many times. */
  Runnable expect(int count, Runnable callback);

  /** Starts an echo server, and tells where it listens. */
  void serveEcho(InetSocketAddress address, Consumer<InetSocketAddress> listening);

  /** Connects and sends a message, and another whenever a count of bytes read passes the test. */
  void converse(InetSocketAddress server, IntPredicate sendsAgain);
}
