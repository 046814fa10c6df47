package dev.loopspec.internal.conformance.evidence;

import dev.loopspec.internal.conformance.plan.FixtureScript;
import dev.loopspec.internal.fixtures.StoredFixture;
import dev.loopspec.rules.Rule;
import java.util.List;
import java.util.Optional;

/**
 * One run of a fixture's JavaScript file, unmodified, on the engine or runtime under test.
 *
 * @param script the script
 * @param lines what the script printed
 * @param outcome how the run compares with Node
 * @param wrongLine the index of the first line that Node could not have printed
 * @param what what went wrong, as a part of a sentence, or the empty string
 * @param orderRule the rule that forbids the order of the lines, if one does
 */
public record ScriptRun(
    FixtureScript script,
    List<String> lines,
    Outcome outcome,
    int wrongLine,
    String what,
    Optional<Rule> orderRule) {
  /** How a script's run compares with Node. */
  public enum Outcome {
    PASSED,
    /** The script uses something that the engine or runtime lacks. */
    NOT_RUN,
    /**
     * The script printed Node's lines, but in an order that Node cannot produce, however long its
     * thread stalls.
     */
    WRONG_ORDER,
    /**
     * The script printed as many lines as Node, and in Node's order, but some lines have other
     * text.
     */
    WRONG_TEXT,
    /**
     * The script printed a line that Node never prints, and that is not just one of Node's lines
     * with other text.
     */
    UNKNOWN_LINE,
    CRASHED,
    HUNG,
    /**
     * The order of the lines was never recorded from Node, and the kit's model of Node cannot tell
     * whether Node could print it.
     */
    UNDECIDED
  }

  /**
   * Returns the result for a script that was not run, because the engine or runtime lacks the
   * feature that {@code lack} names.
   */
  public static ScriptRun notRun(FixtureScript script, String lack) {
    return new ScriptRun(
        script, List.of(), Outcome.NOT_RUN, 0, "its script needs " + lack, Optional.empty());
  }

  /** The fixture that the script belongs to. */
  public StoredFixture fixture() {
    return script.fixture();
  }
}
