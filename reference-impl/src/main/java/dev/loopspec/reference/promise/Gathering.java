package dev.loopspec.reference.promise;

import dev.loopspec.reference.ReferenceLoop;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Collects one result from each of several promises, in their order, and settles the combined
 * promise once all have arrived.
 */
final class Gathering<P extends @Nullable Object, T extends @Nullable Object> {
  final Resolvers<T> resolvers;

  private final SortedMap<Integer, P> parts = new TreeMap<>();
  private final int size;
  private final BiConsumer<Resolvers<T>, List<P>> settle;

  Gathering(ReferenceLoop loop, int size, BiConsumer<Resolvers<T>, List<P>> settle) {
    this.resolvers = new Resolvers<>(loop);
    this.size = size;
    this.settle = settle;
    settleIfWhole();
  }

  static <P extends @Nullable Object> Gathering<P, List<P>> ofValues(ReferenceLoop loop, int size) {
    return new Gathering<>(loop, size, Resolvers::resolve);
  }

  void put(int index, P part) {
    parts.put(index, part);
    settleIfWhole();
  }

  private void settleIfWhole() {
    if (parts.size() == size) {
      settle.accept(resolvers, Collections.unmodifiableList(new ArrayList<>(parts.values())));
    }
  }
}
