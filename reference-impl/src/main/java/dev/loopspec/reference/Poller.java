package dev.loopspec.reference;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The loop's NIO selector, and the channels that are registered with it. */
final class Poller {
  private static final int SCRATCH_BYTES = 64 * 1024;

  final ByteBuffer scratch = ByteBuffer.allocateDirect(SCRATCH_BYTES);

  /** The channels that have sent a request and received nothing since. */
  final Set<Watch> expectingReply = new HashSet<>();

  /** How many of the registered channels keep the loop alive. */
  int refs;

  private final Selector selector;

  /**
   * The ready channels, each with the operations that it is ready for. The operations of one
   * channel are merged into one bit mask, because kqueue reports reading and writing separately.
   */
  private final Map<Watch, Integer> ready = new LinkedHashMap<>();

  private final Consumer<SelectionKey> noteReady = this::noteReady;
  private int open;
  private boolean owesRelease;

  Poller() throws IOException {
    // Open and close a selector, so that the JDK initialises its code for closing channels now.
    // That initialisation needs file descriptors. If it first ran when none were left, closing
    // would fail permanently.
    Selector.open().close();
    selector = Selector.open();
  }

  SelectionKey register(SelectableChannel channel) throws IOException {
    if (channel.keyFor(selector) != null) {
      throw new IllegalArgumentException("this channel is watched already");
    }
    SelectionKey key = channel.configureBlocking(false).register(selector, 0);
    open++;
    return key;
  }

  void unregister(SelectionKey key) {
    closeChannel(key);
    open--;
    owesRelease = true;
  }

  /**
   * Frees the file descriptors of closed channels. The JDK does not free them until the next
   * select, so this method does one.
   */
  void releaseDescriptors() {
    if (owesRelease) {
      // The events can be ignored. A channel that is ready now will still be ready in the next poll
      // phase.
      select(0, key -> {});
    }
  }

  boolean hasChannels() {
    return open > 0;
  }

  /** A description of each channel that keeps the loop alive. */
  Stream<String> holders() {
    return selector.keys().stream()
        .filter(key -> key.isValid() && ((Watch) key.attachment()).holdsLoop())
        .map(key -> key.channel().toString());
  }

  boolean hasReady() {
    return !ready.isEmpty();
  }

  /**
   * Waits up to the given time for a channel to become ready, and records every channel that is
   * ready.
   */
  void select(long millis) {
    select(millis, noteReady);
  }

  private void select(long millis, Consumer<SelectionKey> onReady) {
    try {
      owesRelease = false;
      if (millis == 0) {
        selector.selectNow(onReady);
      } else {
        selector.select(onReady, millis);
      }
    } catch (IOException error) {
      throw new UncheckedIOException("the loop's selector failed", error);
    }
  }

  private void noteReady(SelectionKey key) {
    ready.merge((Watch) key.attachment(), key.readyOps(), (earlier, later) -> earlier | later);
  }

  void deliver(Consumer<Runnable> run) {
    while (!ready.isEmpty()) {
      Watch watch = ready.keySet().iterator().next();
      watch.deliver(requireNonNull(ready.remove(watch)), run);
    }
  }

  /** Ends a wait in {@link #select}, from any thread. */
  void wake() {
    selector.wakeup();
  }

  void close() {
    List.copyOf(selector.keys()).forEach(Poller::closeChannel);
    try {
      selector.close();
    } catch (IOException error) {
      throw new UncheckedIOException("cannot close the loop's selector", error);
    }
  }

  private static void closeChannel(SelectionKey key) {
    try {
      key.channel().close();
    } catch (IOException error) {
      // The system frees a descriptor even when closing it fails, so nothing is left to do.
    }
  }
}
