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
   * @param isOwn whether it is reported by itself, as the user's fixtures are, and not under a rule
   */
  record Recorded(StoredFixture stored, List<List<String>> recorded, boolean isOwn)
      implements Origin {}

  /** The kinds of small scenario that the kit makes up. */
  enum Generated implements Origin {
    /** The same on every seed. */
    DIRECTED,
    RANDOM,
    /** It ends with a wait, whose lateness and CPU time are measured. */
    WAIT
  }

  /**
   * A large program.
   *
   * @param axis the axis that it lies on
   * @param isRace whether a fault shows by chance, so that the program's size says nothing
   */
  record OnAxis(Axis axis, boolean isRace) implements Origin {}
}
