package dev.loopspec.check;

import dev.loopspec.rules.Rule;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which rules are in force, and the latest refusal by one of them. */
final class Guards {
  static final String OVERTOOK = "%1$s ran while %2$s was waiting";

  private final Set<Rule> waived;
  private Rule refusedBy = Rule.CALLBACKS_NONE_LOST;
  private @Nullable Work witness;
  private String wording = "";
  private boolean refusedThisEvent;

  Guards(Set<Rule> waived) {
    this.waived = waived;
  }

  boolean waives(Rule rule) {
    return waived.contains(rule);
  }

  /** Refuses under a rule, unless it is waived, because some work was still waiting. */
  boolean refuse(Rule rule, @Nullable Work waiting) {
    return waiting != null && refuse(rule, waiting, OVERTOOK);
  }

  /** Refuses under a rule, unless it is waived, and says whether it did. */
  boolean refuse(Rule rule, @Nullable Work other, String why) {
    if (waives(rule)) {
      return false;
    }
    refusedBy = rule;
    witness = other;
    wording = why;
    refusedThisEvent = true;
    return true;
  }

  /** The same, but an earlier refusal of this event says why no later phase will do, and stays. */
  boolean refuseUnlessExplained(Rule rule, String why) {
    return !waives(rule) && (refusedThisEvent || refuse(rule, null, why));
  }

  void nextEvent() {
    refusedThisEvent = false;
  }

  Violation violation(int event, int callback) {
    String why =
        callback < 0 && wording.equals(OVERTOOK)
            ? "the loop ended while %2$s was waiting"
            : wording;
    return new Violation(refusedBy, event, callback, witness == null ? -1 : witness.id, why);
  }
}
