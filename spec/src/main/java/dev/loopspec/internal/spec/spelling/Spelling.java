package dev.loopspec.internal.spec.spelling;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Suggests what a mistyped id was meant to be. */
public final class Spelling {
  private Spelling() {}

  /** The message for an id that is not among the known ones. */
  public static String unknown(String what, String id, Collection<String> known) {
    String nearest =
        Collections.min(
            known,
            Comparator.comparing((String other) -> !other.contains(id))
                .thenComparingInt(other -> distance(id, other)));
    return "unknown " + what + " '" + id + "'; did you mean '" + nearest + "'?";
  }

  private static int distance(String one, String other) {
    int[] row = IntStream.rangeClosed(0, other.length()).toArray();
    for (int i = 1; i <= one.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j <= other.length(); j++) {
        int replaced = diagonal + (one.charAt(i - 1) == other.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[other.length()];
  }
}
