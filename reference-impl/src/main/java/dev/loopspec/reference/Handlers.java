package dev.loopspec.reference;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntSupplier;

/** The handlers of one event. As in Node, they all run in one callback, the oldest first. */
final class Handlers<T> {
  private final IntSupplier exitCalls;
  private final List<T> handlers = new ArrayList<>(1);

  Handlers(IntSupplier exitCalls) {
    this.exitCalls = exitCalls;
  }

  void add(T handler) {
    handlers.add(handler);
  }

  boolean isEmpty() {
    return handlers.isEmpty();
  }

  /**
   * Calls the handlers that are registered now, and stops early if one throws or calls {@code
   * exit}.
   */
  void callEach(Consumer<T> call) {
    int before = exitCalls.getAsInt();
    for (int index = 0, count = handlers.size();
        index < count && exitCalls.getAsInt() == before;
        index++) {
      call.accept(handlers.get(index));
    }
  }
}
