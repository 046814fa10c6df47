package dev.loopspec.internal.reference.story;

import java.util.Optional;

/**
 * One thing that happened in a run, such as a callback, a task or a system call.
 *
 * @param key identifies the operation, and is equal for the same operation in another run
 * @param call the user's call that the operation belongs to
 * @param part the words to show before the call's name, such as "the callback of"; empty if the
 *     operation is the whole call
 * @param isSystemCall whether it is a system call on a file, as opposed to the user's code running
 * @param note what else to show beside it, such as what it printed; may be empty
 */
public record Operation(long key, Call call, String part, boolean isSystemCall, String note) {
  /**
   * A call that the user wrote.
   *
   * @param id tells apart several calls that one line has made
   * @param name the function, such as {@code readFile}
   * @param at the line of the call
   * @param from an earlier line that led to the call, such as the caller of a helper function
   */
  public record Call(long id, String name, Optional<SourceLine> at, Optional<SourceLine> from) {
    boolean looksLike(Call other) {
      return name.equals(other.name) && at.equals(other.at) && from.equals(other.from);
    }
  }

  /** An operation that has no line in the user's source. */
  public static Operation named(long key, String name) {
    return new Operation(
        key, new Call(key, name, Optional.empty(), Optional.empty()), "", false, "");
  }
}
