package dev.loopspec.internal.spec.check;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.spec.check.RuleDefinition.Clause;
import dev.loopspec.internal.spec.check.RuleDefinition.Moment;
import dev.loopspec.internal.spec.spelling.Spelling;
import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every rule, in the order of the spec. */
public final class Rulebook {
  static final List<RuleDefinition> DEFINITIONS =
      Stream.of(
              CallbackRules.ALL,
              DrainRules.ALL,
              PromiseRules.ALL,
              TimerRules.ALL,
              TimerListRules.ALL,
              PendingRules.ALL,
              PollRules.ALL,
              CheckRules.ALL,
              CloseRules.ALL,
              EndingRules.ALL,
              ErrorRules.ALL,
              RejectionRules.ALL)
          .flatMap(List::stream)
          .toList();

  static final List<Predicate<Move>> PERMISSIONS =
      DEFINITIONS.stream().flatMap(definition -> Stream.ofNullable(definition.permitted)).toList();

  private static final List<Rule> RULES =
      DEFINITIONS.stream().map(definition -> definition.rule).toList();
  private static final Map<String, RuleDefinition> BY_ID =
      DEFINITIONS.stream()
          .collect(Collectors.toMap(definition -> definition.rule.id(), definition -> definition));

  private Rulebook() {}

  /** Every rule. */
  public static List<Rule> all() {
    return RULES;
  }

  /** The rules of one level: MUST, SHOULD or MAY. */
  public static List<Rule> of(Level level) {
    return RULES.stream().filter(rule -> rule.level() == level).toList();
  }

  /**
   * Returns the given rules plus every SHOULD rule. If the checker ignores all of those rules, a
   * run can fail only by breaking one of the remaining MUST rules.
   */
  public static Set<Rule> withEveryShould(Collection<Rule> rules) {
    Set<Rule> all = new HashSet<>(rules);
    all.addAll(of(Level.SHOULD));
    return all;
  }

  /** The rule with this id, if there is one. */
  public static Optional<Rule> find(String id) {
    return Optional.ofNullable(BY_ID.get(id)).map(definition -> definition.rule);
  }

  /**
   * The rule with this id.
   *
   * @throws IllegalArgumentException if there is no such rule. The message suggests the most
   *     similar id.
   */
  public static Rule byId(String id) {
    return find(id)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    Spelling.unknown("rule", id, RULES.stream().map(Rule::id).toList())));
  }

  static RuleDefinition definitionOf(Rule rule) {
    return requireNonNull(BY_ID.get(rule.id()));
  }

  /**
   * The predicates that can reject a step of the loop at the given kind of moment.
   *
   * <p>The first violation of certain rules makes the checker ignore violations of other rules from
   * then on (see {@link Excuse#afterItsFirstViolationExcuses}). The current step may be such a
   * first violation. So the predicates of those rules come first in the array, and the violation is
   * known by the time that the other rules judge the step.
   */
  static Clause[] refusals(Moment moment, @Nullable Enum<?> about) {
    return DEFINITIONS.stream()
        .sorted(
            Comparator.comparing(definition -> Excuses.of(definition.id).afterViolation == null))
        .flatMap(definition -> definition.refusals.stream())
        .filter(clause -> clause.moment() == moment && Objects.equals(clause.about(), about))
        .toArray(Clause[]::new);
  }

  /**
   * Precomputes a value for each constant of an enum, so that the checker does no hash lookups
   * while it reads a trace.
   */
  static <K extends Enum<K>, V> Function<K, V> table(Class<K> keys, Function<K, V> values) {
    Map<K, V> table = new EnumMap<>(keys);
    EnumSet.allOf(keys).forEach(key -> table.put(key, values.apply(key)));
    return key -> requireNonNull(table.get(key));
  }
}
