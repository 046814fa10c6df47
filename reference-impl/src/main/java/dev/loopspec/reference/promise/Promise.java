package dev.loopspec.reference.promise;

import static java.util.Objects.requireNonNull;

import dev.loopspec.api.PublicApi;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.reference.Result;
import dev.loopspec.spi.Handle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A JavaScript-style promise. A "reaction" is a callback that is given to {@code then} or a similar
 * method. Reactions run as microtasks, and each operation takes as many microtasks as it does in
 * JavaScript.
 *
 * <p>JavaScript's {@code then} checks at run time whether a reaction returns a promise. This class
 * does not, so pass such a reaction to a method whose name ends in {@code Compose}.
 *
 * <p>Use a promise only on its loop's thread.
 */
@PublicApi
public final class Promise<T extends @Nullable Object> {
  /** A reaction that returns a value. If it throws, the next promise in the chain is rejected. */
  @FunctionalInterface
  public interface Reaction<A extends @Nullable Object, B extends @Nullable Object> {
    /** Reacts to a value or a reason. */
    B apply(A argument) throws Exception;
  }

  /** A reaction that returns nothing. If it throws, the next promise in the chain is rejected. */
  @FunctionalInterface
  public interface Action<A extends @Nullable Object> {
    /** Reacts to a value or a reason. */
    void accept(A argument) throws Exception;
  }

  /**
   * Handles a promise's value or rejection reason, and may settle the next promise in the chain.
   */
  private interface Step<A extends @Nullable Object, B extends @Nullable Object> {
    void take(A argument, Promise<B> next) throws Exception;
  }

  private final ReferenceLoop loop;

  /** The reactions that wait for this promise to settle. Null once it has settled. */
  private @Nullable List<Runnable> waiting = new ArrayList<>(1);

  private @Nullable T value;
  private @Nullable Throwable reason;

  /**
   * The loop's handle for this promise's unhandled rejection. It is set only while the promise is
   * rejected and has no reaction.
   */
  private @Nullable Handle unhandled;

  Promise(ReferenceLoop loop) {
    loop.checkThread("a method of Promise");
    this.loop = loop;
  }

  /** JavaScript's {@code Promise.resolve(value)}. */
  public static <T extends @Nullable Object> Promise<T> resolve(ReferenceLoop loop, T value) {
    Promise<T> promise = new Promise<>(loop);
    promise.fulfil(value);
    return promise;
  }

  /** JavaScript's {@code Promise.reject(reason)}. */
  public static <T extends @Nullable Object> Promise<T> reject(
      ReferenceLoop loop, Throwable reason) {
    Promise<T> promise = new Promise<>(loop);
    promise.fail(requireNonNull(reason, "reason"));
    return promise;
  }

  /**
   * JavaScript's {@code Promise.withResolvers()}: returns a pending promise together with the
   * methods that settle it.
   */
  public static <T extends @Nullable Object> Resolvers<T> withResolvers(ReferenceLoop loop) {
    return new Resolvers<>(loop);
  }

  /**
   * JavaScript's {@code Promise.all}: fulfils with the values of all the promises, or rejects as
   * soon as one of them rejects.
   */
  public static <T extends @Nullable Object> Promise<List<T>> all(
      ReferenceLoop loop, List<? extends Promise<? extends T>> promises) {
    Gathering<T, List<T>> values = Gathering.ofValues(loop, promises.size());
    Resolvers<List<T>> all = values.resolvers;
    return watch(all, promises, values::put, (index, reason) -> all.reject(reason));
  }

  /**
   * JavaScript's {@code Promise.allSettled}: waits for all the promises, and fulfils with the value
   * or the error of each.
   */
  public static <T extends @Nullable Object> Promise<List<Result<T>>> allSettled(
      ReferenceLoop loop, List<? extends Promise<? extends T>> promises) {
    Gathering<Result<T>, List<Result<T>>> results = Gathering.ofValues(loop, promises.size());
    return Promise.<T, List<Result<T>>>watch(
        results.resolvers,
        promises,
        (index, value) -> results.put(index, Result.of(value)),
        (index, reason) -> results.put(index, Result.failed(reason)));
  }

  /**
   * JavaScript's {@code Promise.race}: settles like the first promise to settle. If the list is
   * empty, the returned promise never settles.
   */
  public static <T extends @Nullable Object> Promise<T> race(
      ReferenceLoop loop, List<? extends Promise<? extends T>> promises) {
    Resolvers<T> first = withResolvers(loop);
    return Promise.<T, T>watch(
        first,
        promises,
        (index, value) -> first.resolve(value),
        (index, reason) -> first.reject(reason));
  }

  /**
   * JavaScript's {@code Promise.any}: fulfils like the first promise to fulfil. If all the promises
   * reject, it rejects with an {@link AggregateException}.
   */
  public static <T extends @Nullable Object> Promise<T> any(
      ReferenceLoop loop, List<? extends Promise<? extends T>> promises) {
    Gathering<Throwable, T> reasons =
        new Gathering<>(
            loop, promises.size(), (any, all) -> any.reject(new AggregateException(all)));
    Resolvers<T> first = reasons.resolvers;
    return Promise.<T, T>watch(
        first, promises, (index, value) -> first.resolve(value), reasons::put);
  }

  private static <T extends @Nullable Object, U extends @Nullable Object> Promise<U> watch(
      Resolvers<U> whole,
      List<? extends Promise<? extends T>> parts,
      BiConsumer<Integer, T> onValue,
      BiConsumer<Integer, Throwable> onReason) {
    parts.forEach(whole.promise()::onThisLoop);
    int count = 0;
    for (Promise<? extends T> part : parts) {
      int index = count++;
      var unused =
          part.chain(
              (value, next) -> onValue.accept(index, value),
              (reason, next) -> onReason.accept(index, reason));
    }
    return whole.promise();
  }

  /**
   * Runs a call on the worker pool, and returns a promise of its result; see {@link
   * ReferenceLoop#runBlocking}.
   */
  public static <T extends @Nullable Object> Promise<T> ofBlocking(
      ReferenceLoop loop, Callable<T> call) {
    Promise<T> promise = new Promise<>(loop);
    loop.runBlocking(call, promise::settleAs);
    return promise;
  }

  /**
   * Returns a promise that settles like the given stage; see {@link ReferenceLoop#whenComplete}.
   */
  public static <T extends @Nullable Object> Promise<T> ofStage(
      ReferenceLoop loop, CompletionStage<T> stage) {
    Promise<T> promise = new Promise<>(loop);
    loop.whenComplete(stage, promise::settleAs);
    return promise;
  }

  /** JavaScript's {@code then(onValue)}. */
  public <U extends @Nullable Object> Promise<U> then(Reaction<? super T, ? extends U> onValue) {
    return chain(fulfilling(onValue), Promise::passReason);
  }

  /** JavaScript's {@code then(onValue, onReason)}. */
  public <U extends @Nullable Object> Promise<U> then(
      Reaction<? super T, ? extends U> onValue, Reaction<Throwable, ? extends U> onReason) {
    return chain(fulfilling(onValue), fulfilling(onReason));
  }

  /** JavaScript's {@code then}, for a reaction that returns nothing. */
  public Promise<@Nullable Void> thenAccept(Action<? super T> onValue) {
    requireNonNull(onValue, "reaction");
    return chain(
        (argument, next) -> {
          onValue.accept(argument);
          next.fulfil(null);
        },
        Promise::passReason);
  }

  /** JavaScript's {@code then}, for a reaction that returns a promise. */
  public <U extends @Nullable Object> Promise<U> thenCompose(
      Reaction<? super T, Promise<U>> onValue) {
    return chain(adopting(onValue), Promise::passReason);
  }

  /** JavaScript's {@code catch}. */
  public Promise<T> catching(Reaction<Throwable, ? extends T> onReason) {
    return chain(Promise::passValue, fulfilling(onReason));
  }

  /** JavaScript's {@code catch}, for a reaction that returns a promise. */
  public Promise<T> catchingCompose(Reaction<Throwable, Promise<T>> onReason) {
    return chain(Promise::passValue, adopting(onReason));
  }

  /** JavaScript's {@code finally}. */
  public Promise<T> andFinally(Runnable action) {
    requireNonNull(action, "reaction");
    return andFinallyCompose(
        () -> {
          action.run();
          return resolve(loop, true);
        });
  }

  /** JavaScript's {@code finally}, for an action that returns a promise. */
  public Promise<T> andFinallyCompose(Callable<? extends Promise<?>> action) {
    requireNonNull(action, "reaction");
    return chain(
        (kept, next) -> next.adopt(onThisLoop(action.call()).then(ignored -> kept)),
        (kept, next) ->
            next.adopt(
                onThisLoop(action.call())
                    .<T>chain((ignored, last) -> last.fail(kept), Promise::passReason)));
  }

  private static <A extends @Nullable Object, B extends @Nullable Object> Step<A, B> fulfilling(
      Reaction<? super A, ? extends B> reaction) {
    requireNonNull(reaction, "reaction");
    return (argument, next) -> next.fulfil(reaction.apply(argument));
  }

  private static <A extends @Nullable Object, B extends @Nullable Object> Step<A, B> adopting(
      Reaction<? super A, Promise<B>> reaction) {
    requireNonNull(reaction, "reaction");
    return (argument, next) -> next.adopt(reaction.apply(argument));
  }

  private static <A extends @Nullable Object> void passValue(A value, Promise<A> next) {
    next.fulfil(value);
  }

  private static void passReason(Throwable reason, Promise<?> next) {
    next.fail(reason);
  }

  private <U extends @Nullable Object> Promise<U> chain(
      Step<T, U> onValue, Step<Throwable, U> onReason) {
    Promise<U> next = new Promise<>(loop);
    react(onValue, onReason, next);
    return next;
  }

  @SuppressWarnings("NullAway") // A fulfilled promise's value is null only if T allows it.
  private <U extends @Nullable Object> void react(
      Step<T, U> onValue, Step<Throwable, U> onReason, Promise<U> next) {
    Runnable job =
        () -> {
          try {
            if (reason == null) {
              onValue.take(value, next);
            } else {
              onReason.take(reason, next);
            }
          } catch (Throwable thrown) {
            next.fail(thrown);
          }
        };
    if (waiting != null) {
      waiting.add(job);
      return;
    }
    if (unhandled != null) {
      unhandled.cancel();
      unhandled = null;
    }
    loop.queueMicrotask(job);
  }

  /**
   * Makes this promise settle like another. Attaching to the other promise takes a microtask of its
   * own, which is why this takes two more microtasks than resolving with a value.
   */
  void adopt(Promise<T> other) {
    if (onThisLoop(other) == this) {
      fail(new IllegalStateException("a promise cannot wait for itself"));
    } else {
      loop.queueMicrotask(() -> other.react(Promise::passValue, Promise::passReason, this));
    }
  }

  <U extends @Nullable Object> Promise<U> onThisLoop(Promise<U> other) {
    if (requireNonNull(
                other,
                "a promise is required here, not null; check what the callback of thenCompose or a similar method returns")
            .loop
        != loop) {
      throw new IllegalArgumentException(
          "a promise cannot wait for a promise that belongs to a different loop");
    }
    return other;
  }

  private void settleAs(Result<T> result) {
    result.error().ifPresentOrElse(this::fail, () -> fulfil(result.get()));
  }

  void fulfil(@Nullable T result) {
    value = result;
    queueReactions();
  }

  void fail(Throwable error) {
    reason = error;
    if (requireNonNull(waiting).isEmpty()) {
      unhandled = loop.reject(error);
    }
    queueReactions();
  }

  private void queueReactions() {
    requireNonNull(waiting).forEach(loop::queueMicrotask);
    waiting = null;
  }
}
