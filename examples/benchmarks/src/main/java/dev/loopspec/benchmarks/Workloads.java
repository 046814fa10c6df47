package dev.loopspec.benchmarks;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/**
 * Runs one timed round of a workload on a Java loop. node-contestant.cjs does the same work on
 * Node.
 */
final class Workloads<T> {
  private static final int CONNECTIONS = 16;
  private static final int MINUTE_MS = 60_000;
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private final JavaLoop<T> loop;
  private final int count;
  private int left;
  private long start;
  private long nanos = -1;

  private Workloads(JavaLoop<T> loop, int count) {
    this.loop = loop;
    this.count = count;
    this.left = count;
  }

  /**
   * Runs a workload, and returns the nanoseconds from the start of its first callback to the start
   * of its last callback.
   */
  static <T> long time(JavaLoop<T> loop, Workload workload, int count) {
    Workloads<T> round = new Workloads<>(loop, count);
    loop.run(() -> round.begin(workload));
    if (round.nanos < 0) {
      throw new IllegalStateException(workload + " ended with " + round.left + " callbacks left");
    }
    return round.nanos;
  }

  private void begin(Workload workload) {
    start = System.nanoTime();
    switch (workload) {
      case IMMEDIATE_CHAIN -> loop.nextTurn(new TurnChain());
      case IMMEDIATE_CHAIN_LISTENING ->
          loop.serveEcho(ANY_PORT, server -> loop.nextTurn(new TurnChain()));
      case IMMEDIATE_BURST -> queueImmediates();
      case TICK_CHAIN -> loop.tick(new TickChain());
      case MICROTASK_CHAIN -> loop.microtask(new MicrotaskChain());
      case TIMERS_FIRED -> armTimers();
      case TIMERS_CANCELLED -> armAndCancel(n -> MINUTE_MS + n % 1000);
      case TIMERS_SCATTERED -> armAndCancel(n -> MINUTE_MS + (int) (n * 7919L % 1_000_003));
      case COMPLETIONS -> new Thread(loop.expect(count, this::goesOn)).start();
      case TCP_ECHO -> loop.serveEcho(ANY_PORT, this::connectClients);
    }
  }

  /**
   * Counts a callback, and ends the round after the last one. Returns whether the round goes on.
   */
  private boolean goesOn() {
    if (--left > 0) {
      return true;
    }
    nanos = System.nanoTime() - start;
    loop.stop();
    return false;
  }

  private final class TurnChain implements Runnable {
    @Override
    public void run() {
      if (goesOn()) {
        loop.nextTurn(this);
      }
    }
  }

  private final class TickChain implements Runnable {
    @Override
    public void run() {
      if (goesOn()) {
        loop.tick(this);
      }
    }
  }

  private final class MicrotaskChain implements Runnable {
    @Override
    public void run() {
      if (goesOn()) {
        loop.microtask(this);
      }
    }
  }

  private void queueImmediates() {
    Runnable callback = this::goesOn;
    for (int n = 0; n < count; n++) {
      loop.immediate(callback);
    }
  }

  private void armTimers() {
    Runnable callback = this::goesOn;
    for (int n = 0; n < count; n++) {
      loop.arm(callback, 1);
    }
  }

  private void armAndCancel(IntUnaryOperator delayOf) {
    Runnable never =
        () -> {
          throw new IllegalStateException("a cancelled timer fired");
        };
    List<T> timers = new ArrayList<>(count);
    for (int n = 0; n < count; n++) {
      timers.add(loop.arm(never, delayOf.applyAsInt(n)));
    }
    for (T timer : timers) {
      loop.cancel(timer);
    }
    left = 1;
    loop.immediate(this::goesOn);
  }

  private void connectClients(InetSocketAddress server) {
    left = CONNECTIONS;
    for (int n = 0; n < CONNECTIONS; n++) {
      loop.converse(server, new Client());
    }
  }

  /** Sends its next message once the whole echo of the previous message has arrived. */
  private final class Client implements IntPredicate {
    private int bytesLeft = (count + CONNECTIONS - 1) / CONNECTIONS * JavaLoop.MESSAGE_BYTES;

    @Override
    public boolean test(int bytesRead) {
      bytesLeft -= bytesRead;
      if (bytesLeft == 0) {
        goesOn();
      }
      return bytesLeft > 0 && bytesLeft % JavaLoop.MESSAGE_BYTES == 0;
    }
  }
}
