package dev.loopspec.internal.reference.story;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Describes a race condition by comparing two runs of a program. Two operations, called A and B in
 * every report, come in a different order in the two runs. A comes first in the usual run, and B
 * overtakes it in the other run.
 *
 * @param usual the run to compare with, which is shown on the left
 * @param other the run that is being explained
 */
public record Story(Side usual, Side other) {
  /** The index of an operation that does not happen in a run. */
  public static final int ABSENT = -1;

  /**
   * One of the two runs.
   *
   * @param title what to call it in a sentence, such as "the failing run"
   * @param a the index of operation A, or {@link #ABSENT}
   * @param b the index of operation B, or {@link #ABSENT}
   */
  public record Side(String title, List<Operation> operations, int a, int b) {
    /**
     * Returns "A" or "B" if the operation at this index is A or B, and otherwise the empty string.
     */
    String markOf(int index) {
      return index == a ? "A" : index == b ? "B" : "";
    }

    IntStream marked() {
      return IntStream.of(a, b).filter(index -> index != ABSENT);
    }
  }

  /**
   * Builds a story from the first point at which two runs differ. Returns empty if the runs are
   * identical until one of them ends.
   */
  public static Optional<Story> atFirstDifference(List<Operation> usual, List<Operation> other) {
    return IntStream.range(0, Math.min(usual.size(), other.size()))
        .filter(index -> usual.get(index).key() != other.get(index).key())
        .boxed()
        .findFirst()
        .map(
            first -> {
              Operation late = usual.get(first);
              int a = indexOf(late.key(), other, first);
              // Choose B of the same sort as A: a system call if A is one, and otherwise the user's
              // code. Take the last such operation that overtook A.
              int b =
                  IntStream.range(first, a)
                      .filter(index -> other.get(index).isSystemCall() == late.isSystemCall())
                      .max()
                      .orElse(first);
              return of(usual, first, indexOf(other.get(b).key(), usual, first), other, a, b);
            });
  }

  /**
   * Builds a story in which A is the operation with the given key, which is known to be late in the
   * other run. Returns empty if no operation has overtaken it. The runs may also differ elsewhere,
   * as two runs on a real clock do.
   */
  public static Optional<Story> ofLate(long key, List<Operation> usual, List<Operation> other) {
    int usualA = indexOf(key, usual, 0);
    int a = indexOf(key, other, 0);
    Set<Long> usuallyEarlier =
        usual.stream().limit(usualA + 1).map(Operation::key).collect(Collectors.toSet());
    List<Integer> overtakers =
        IntStream.range(0, usualA == ABSENT ? 0 : a == ABSENT ? other.size() : a)
            .filter(index -> !usuallyEarlier.contains(other.get(index).key()))
            .boxed()
            .toList();
    // For B, prefer an operation that has a source line. One without a line, such as the end of a
    // test, tells the user little about the cause.
    return overtakers.stream()
        .max(
            Comparator.comparing((Integer index) -> other.get(index).call().at().isPresent())
                .thenComparing(index -> index))
        .map(b -> of(usual, usualA, indexOf(other.get(b).key(), usual, 0), other, a, b));
  }

  private static Story of(
      List<Operation> usual, int usualA, int usualB, List<Operation> other, int a, int b) {
    return new Story(
        new Side("the passing run", usual, usualA, usualB),
        new Side("the failing run", other, a, b));
  }

  private static int indexOf(long key, List<Operation> operations, int from) {
    return IntStream.range(from, operations.size())
        .filter(index -> operations.get(index).key() == key)
        .findFirst()
        .orElse(ABSENT);
  }

  /** Returns a copy of this story with new titles for the two runs. */
  public Story titled(String usualTitle, String otherTitle) {
    return new Story(
        new Side(usualTitle, usual.operations, usual.a, usual.b),
        new Side(otherTitle, other.operations, other.a, other.b));
  }

  /** Returns the same race with the two runs swapped, and with A and B swapped. */
  public Story reversed() {
    return new Story(
        new Side(other.title, other.operations, other.b, other.a),
        new Side(usual.title, usual.operations, usual.b, usual.a));
  }

  /** Whether A and B both happen in at least one of the runs. */
  public boolean isSwap() {
    return usual.marked().count() == 2 || other.marked().count() == 2;
  }

  /** Whether A or B has a line in the user's source. */
  public boolean quotesSource() {
    return a().call().at().isPresent() || b().call().at().isPresent();
  }

  /** Operation A, which always happens in the usual run. */
  Operation a() {
    return usual.operations.get(usual.a);
  }

  /** Operation B, which always happens in the other run. */
  Operation b() {
    return other.operations.get(other.b);
  }
}
