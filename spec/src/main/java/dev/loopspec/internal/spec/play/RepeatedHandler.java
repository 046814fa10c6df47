package dev.loopspec.internal.spec.play;

import java.util.function.Consumer;

/**
 * Tests that a loop lets a handler be registered more than once. This class registers a wrapper of
 * the handler twice, and registers another wrapper each time that the event fires. Only the newest
 * wrapper calls the real handler. So the real handler runs once for each event, whether the loop
 * calls all the wrappers or only the newest.
 */
final class RepeatedHandler<T> {
  private final Consumer<Consumer<T>> method;
  private final Consumer<T> handler;
  private int newest;

  private RepeatedHandler(Consumer<Consumer<T>> method, Consumer<T> handler) {
    this.method = method;
    this.handler = handler;
  }

  static <T> void register(Consumer<Consumer<T>> method, Consumer<T> handler) {
    RepeatedHandler<T> repeated = new RepeatedHandler<>(method, handler);
    repeated.registerAgain();
    repeated.registerAgain();
  }

  /** Registers a handler for an event that has no value. */
  static void registerRunnable(Consumer<Runnable> method, Runnable handler) {
    RepeatedHandler.<Boolean>register(
        registration -> method.accept(() -> registration.accept(true)), unused -> handler.run());
  }

  private void registerAgain() {
    int number = ++newest;
    method.accept(
        value -> {
          if (number == newest) {
            registerAgain();
            handler.accept(value);
          }
        });
  }
}
