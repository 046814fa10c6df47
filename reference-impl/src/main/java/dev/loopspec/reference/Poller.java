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

/** The selector, and the channels that it watches. */
final class Poller {
  private static final int SCRATCH_BYTES = 64 * 1024;

  final ByteBuffer scratch = ByteBuffer.allocateDirect(SCRATCH_BYTES);

  /** Those on which something has been asked, and nothing has come since. */
  final Set<Watch> expectingReply = new HashSet<>();

  /** How many watches keep the loop alive. */
  int refs;

  private final Selector selector;

  /** With the operations that each is ready for. kqueue reports reading and writing separately. */
  private final Map<Watch, Integer> ready = new LinkedHashMap<>();

  private final Consumer<SelectionKey> noteReady = this::noteReady;
  private int open;
  private boolean owesRelease;

  Poller() throws IOException {
    // The JDK takes descriptors for itself at its first close, and is broken for good if it gets
    // none.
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

  /** The JDK keeps the descriptor of a closed channel until its selector next selects. */
  void releaseDescriptors() {
    if (owesRelease) {
      // Readiness lasts, so the next poll finds again whatever this one reports.
      select(0, key -> {});
    }
  }

  boolean hasChannels() {
    return open > 0;
  }

  /** The channels that keep the loop alive. */
  Stream<String> holders() {
    return selector.keys().stream()
        .filter(key -> key.isValid() && ((Watch) key.attachment()).holdsLoop())
        .map(key -> key.channel().toString());
  }

  boolean hasReady() {
    return !ready.isEmpty();
  }

  /** Notes the channels that are ready, after waiting up to so many milliseconds for one. */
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
