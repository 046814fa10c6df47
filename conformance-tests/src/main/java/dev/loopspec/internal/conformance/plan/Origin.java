package dev.loopspec.internal.conformance.plan;

import dev.loopspec.internal.conformance.plan.axes.Axis;
import dev.loopspec.internal.fixtures.StoredFixture;
import java.util.List;

/** Where a case comes from. */
public sealed interface Origin {
  /**
   * A variant of a fixture.
   *
   * @param stored the fixture
   * @param recorded the orders that Node gave for this variant
   * @param isOwn whether it gets a test of its own, as the user's fixtures do
   */
  record Recorded(StoredFixture stored, List<List<String>> recorded, boolean isOwn)
      implements Origin {}

  /** The kinds of small scenario that the kit generates. */
  enum Generated implements Origin {
    /** Written to combine certain features, and the same on every seed. */
    DIRECTED,
    RANDOM,
    /** It ends with a wait, whose lateness and CPU time are measured. */
    WAIT
  }

  /**
   * A large program.
   *
   * @param axis the axis that it lies on
   * @param isRace whether it looks for a race between threads, which can show at any size
   */
  record OnAxis(Axis axis, boolean isRace) implements Origin {}
}
