package dev.loopspec.internal.spec.check;

import dev.loopspec.rules.Rule;
import java.util.List;
import java.util.Set;

/**
 * What the checker has learned from a run that broke no rule.
 *
 * @param kept the rules that the run really tested: the loop obeyed each of them at a moment when
 *     it could have broken the rule
 * @param reasons for each callback in the order of execution, the rule that explains why the
 *     callback ran when it did
 */
public record Review(Set<Rule> kept, List<Rule> reasons) {}
