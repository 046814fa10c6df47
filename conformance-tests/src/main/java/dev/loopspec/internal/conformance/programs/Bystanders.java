package dev.loopspec.internal.conformance.programs;

import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Trace;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Extra callbacks in a large stress program. Such a program repeats a small scenario many times,
 * and each repetition is a round. The bystanders belong to no round: the main script schedules them
 * once.
 *
 * @param role how the rounds interact with the bystanders
 * @param kind the kind of all the bystanders
 * @param delays the delay of each bystander in milliseconds, in the order in which they are
 *     scheduled
 */
public record Bystanders(Role role, Kind kind, List<Integer> delays) {
  static final Bystanders NONE = timeouts(Role.LEFT_ALONE, List.of());

  /** A timer is surely early if it runs this long before its delay is over. */
  private static final int SURELY_EARLY_MS = 7;

  /** How the rounds interact with the bystanders. */
  public enum Role {
    LEFT_ALONE,
    /** Each round refreshes the bystanders. */
    REFRESHED,
    /** The last round cancels the bystanders. */
    CANCELLED,
    /** There is a single bystander, which runs repeatedly. Each of its runs starts a round. */
    STARTS_ROUNDS
  }

  /** Returns bystanders that are timeouts with the given delays. */
  public static Bystanders timeouts(Role role, List<Integer> delays) {
    return new Bystanders(role, Kind.TIMEOUT, delays);
  }

  /** Smaller sets of bystanders that may still show the failure, the most promising first. */
  Stream<Bystanders> fewer(Trace failed, Violation violation) {
    List<Integer> involved =
        IntStream.of(violation.callback(), violation.other())
            .filter(this::includes)
            .sorted()
            .mapToObj(id -> delays.get(id - 1))
            .toList();
    int half = delays.size() / 2;
    return Stream.concat(
            shortestThatWasEarly(failed).map(List::of).stream(),
            Stream.of(involved, delays.subList(0, half), delays.subList(half, delays.size())))
        .filter(some -> role != Role.STARTS_ROUNDS && some.size() < delays.size())
        .map(some -> some.isEmpty() ? NONE : timeouts(role, some));
  }

  /**
   * Whether a callback is a bystander. The main script has id 0, and the bystanders have the next
   * ids.
   */
  private boolean includes(int callback) {
    return callback > 0 && callback <= delays.size();
  }

  private Optional<Integer> shortestThatWasEarly(Trace failed) {
    long start = failed.events().isEmpty() ? 0 : failed.events().get(0).from();
    return failed.events().stream()
        .filter(event -> event.isBegin() && includes(event.callback()))
        .filter(
            begin ->
                Duration.ofNanos(begin.from() - start).toMillis()
                    < delays.get(begin.callback() - 1) - SURELY_EARLY_MS)
        .map(begin -> delays.get(begin.callback() - 1))
        .min(Integer::compare);
  }
}
