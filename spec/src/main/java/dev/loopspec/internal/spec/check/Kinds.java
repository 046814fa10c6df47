package dev.loopspec.internal.spec.check;

import dev.loopspec.scenario.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Sets of callback kinds that the rule definitions refer to. */
final class Kinds {
  static final Set<Kind> TICKS = Set.of(Kind.TICK);
  static final Set<Kind> MICROTASKS = Set.of(Kind.MICROTASK);
  static final Set<Kind> JOBS = Set.of(Kind.TICK, Kind.MICROTASK);
  static final Set<Kind> REPORTS = Set.of(Kind.REJECTION);
  static final Set<Kind> TIMERS = Set.of(Kind.TIMEOUT, Kind.INTERVAL);
  static final Set<Kind> PENDING = Set.of(Kind.PENDING);
  static final Set<Kind> READY = Set.of(Kind.READY);
  static final Set<Kind> BACKGROUND = Set.of(Kind.IO, Kind.SOCKET);
  static final Set<Kind> IMMEDIATES = Set.of(Kind.IMMEDIATE);
  static final Set<Kind> CLOSES = Set.of(Kind.CLOSE);
  static final Set<Kind> OF_A_PHASE = outside(Stage.START);

  private Kinds() {}

  /** The kinds of callback that run in some phase other than the given phase. */
  static Set<Kind> outside(Stage phase) {
    return Arrays.stream(Kind.values())
        .filter(kind -> Stage.of(kind) != null && Stage.of(kind) != phase)
        .collect(Collectors.toUnmodifiableSet());
  }

  /**
   * The given kind, plus every other kind that runs in the same phase. A kind with no phase, such
   * as a tick, is returned alone.
   */
  static List<Kind> ofSamePhaseAs(Kind kind) {
    return Arrays.stream(Kind.values())
        .filter(
            other ->
                other == kind || (Stage.of(other) != null && Stage.of(other) == Stage.of(kind)))
        .toList();
  }
}
