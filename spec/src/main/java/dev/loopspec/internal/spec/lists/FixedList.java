package dev.loopspec.internal.spec.lists;

import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;

/** A list that never changes, and so need not be copied. */
public abstract class FixedList<T> extends AbstractList<T> implements RandomAccess {
  /** For subclasses. */
  protected FixedList() {}

  /**
   * Like {@link List#copyOf}, but returns a FixedList without copying it. A copy would lose the
   * FixedList's compact storage.
   */
  public static <T> List<T> copyOf(List<T> list) {
    return list instanceof FixedList ? list : List.copyOf(list);
  }
}
