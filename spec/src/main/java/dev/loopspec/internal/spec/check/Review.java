package dev.loopspec.internal.spec.check;

import dev.loopspec.rules.Rule;
import java.util.List;
import java.util.Set;

/**
 * What a run that passes has shown.
 *
 * @param kept the rules that it kept at a moment when it could have broken them
 * @param reasons for each callback in the order of execution, the rule that explains its position
 */
public record Review(Set<Rule> kept, List<Rule> reasons) {}
