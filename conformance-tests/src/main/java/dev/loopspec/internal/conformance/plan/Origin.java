package dev.loopspec.internal.conformance.plan;

import dev.loopspec.internal.conformance.plan.axes.Axis;
import dev.loopspec.internal.fixtures.StoredFixture;
import java.util.List;

/** Where the program of a test case comes from. */
public sealed interface Origin {
  /**
   * One of the scenarios of a fixture.
   *
   * @param stored the fixture
   * @param recorded the outputs that real Node printed for this scenario
   * @param isOwn whether the fixture is reported as a separate test, and not under a rule. The
   *     user's fixtures are reported that way
   */
  record Recorded(StoredFixture stored, List<List<String>> recorded, boolean isOwn)
      implements Origin {}

  /** The kinds of small scenario that the kit generates. */
  enum Generated implements Origin {
    /**
     * The scenario combines certain features on purpose, and does not depend on the random seed.
     */
    DIRECTED,
    RANDOM,
    /** The scenario ends with a wait, whose lateness and CPU time are measured. */
    WAIT
  }

  /**
   * A large stress program.
   *
   * @param axis what the program stresses: size, time or threads
   * @param isRace whether the program looks for a race between threads, which can show at any size
   */
  record OnAxis(Axis axis, boolean isRace) implements Origin {}
}
