package dev.loopspec.internal.conformance.evidence;

import dev.loopspec.internal.conformance.plan.FixtureScript;
import dev.loopspec.internal.fixtures.StoredFixture;
import dev.loopspec.rules.Rule;
import java.util.List;
import java.util.Optional;

/**
 * One run of a fixture's script.
 *
 * @param script the script
 * @param lines what it printed
 * @param outcome how that compares with Node
 * @param wrongLine the index of the first line that Node could not have printed
 * @param what a clause that says what went wrong, or nothing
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
    /** The subject lacks something that the script uses. */
    NOT_RUN,
    /** It printed Node's lines in an order that no pause can give. */
    WRONG_ORDER,
    /** It printed as many lines as Node and in Node's order, but with other text in some. */
    WRONG_TEXT,
    /**
     * It printed a line that Node never prints, and that line does not stand in for one of Node's.
     */
    UNKNOWN_LINE,
    CRASHED,
    HUNG,
    /** Its order was never recorded, and the oracle cannot say whether Node could print it. */
    UNDECIDED
  }

  /** A script that could not be run, since the subject lacks something. */
  public static ScriptRun notRun(FixtureScript script, String lack) {
    return new ScriptRun(
        script, List.of(), Outcome.NOT_RUN, 0, "its script needs " + lack, Optional.empty());
  }

  /** Its fixture. */
  public StoredFixture fixture() {
    return script.fixture();
  }
}
