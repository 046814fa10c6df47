package dev.loopspec.internal.conformance.verdict;

import dev.loopspec.internal.conformance.random.Shrinking;
import dev.loopspec.internal.conformance.spec.Spec;
import dev.loopspec.internal.conformance.text.ScriptPrinter;
import dev.loopspec.internal.fixtures.StoredFixture;
import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.spec.check.Blame;
import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.oracle.Oracle;
import dev.loopspec.oracle.Order;
import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Scenario;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Picks, and shrinks, the run that shows a broken rule best. */
final class Evidence {
  private static final int SHORT_SCRIPT_LINES = 10;
  private static final Duration SHRINK_TIME = Duration.ofSeconds(3);
  private static final int TRIES_WHILE_LONG = 8;
  private static final int LARGEST_TO_SHRINK = 200;
  private static final int PLAYS_A_ROUND = 12;

  private static final int TRIES_ALONE = 10;

  private final Rule rule;
  private final Set<Rule> broken;
  private final CasePlayer player;

  Evidence(Rule rule, Set<Rule> broken, CasePlayer player) {
    this.rule = rule;
    this.broken = broken;
    this.player = player;
  }

  /** A short fixture of the rule's own is best, since real Node's orders come with it. */
  Failure find(List<CaseRun> failing) {
    List<CaseRun> showing =
        failing.stream().filter(run -> run.source().isFor(rule) && run.shows(rule)).toList();
    if (showing.isEmpty()) {
      Set<Rule> others = allOthers(failing);
      showing =
          failing.stream()
              .filter(run -> !run.passes(others))
              .sorted(Comparator.comparingInt(run -> run.trace().events().size()))
              .limit(PLAYS_A_ROUND)
              .toList();
    }
    CaseRun best =
        Collections.min(
            showing,
            Comparator.comparing((CaseRun run) -> lines(run.source()) > SHORT_SCRIPT_LINES)
                .thenComparingLong(
                    run ->
                        othersFor(run).stream()
                            .filter(other -> other.level() == Level.MUST)
                            .count())
                .thenComparing(run -> !run.source().conditions().equals(Conditions.PLAIN))
                .thenComparing(run -> !isExample(run.source()))
                .thenComparingInt(run -> run.source().scenario().size()));
    Set<Rule> others = othersFor(best);
    boolean isShortAndOwn = best.source().isFor(rule) && lines(best.source()) <= SHORT_SCRIPT_LINES;
    if (!isShortAndOwn
        && best.source().scenario().size() <= LARGEST_TO_SHRINK
        && (!best.hung() || lines(best.source()) > SHORT_SCRIPT_LINES)) {
      CaseRun shrunk = shrink(best, others);
      best = lines(shrunk.source()) < lines(best.source()) ? shrunk : best;
    }
    Case source = best.source();
    boolean goesAway =
        !best.hung()
            && player.parallelism() > 1
            && !player.gaveUpOn(source.scenario())
            && IntStream.range(0, TRIES_ALONE)
                .allMatch(
                    again -> player.play(source).filter(run -> run.passes(others)).isPresent());
    return failure(rule, best, Checker.check(best.trace(), others).orElseThrow(), goesAway);
  }

  /**
   * The rules to waive, so that what is left of a run's faults is this rule's: the fewest that will
   * do, or else all the others.
   */
  private Set<Rule> othersFor(CaseRun run) {
    Set<Rule> fewest = withLesser(Blame.of(List.of(run.exhibit()), Set.of(rule)));
    return run.passes(fewest) ? allOthers(List.of(run)) : fewest;
  }

  /** The SHOULD rules count among them, unless a listed MUST stands in for one in these runs. */
  private Set<Rule> allOthers(List<CaseRun> runs) {
    Set<Rule> others = BrokenRules.without(broken, rule);
    Set<Rule> more = withLesser(others);
    return runs.stream().allMatch(run -> run.passes(more)) ? others : more;
  }

  /** A broken MUST may hide that a SHOULD differs too, and that is no evidence of the MUST. */
  private Set<Rule> withLesser(Set<Rule> rules) {
    return rule.level() == Level.MUST ? Rulebook.withEveryShould(rules) : rules;
  }

  private boolean isExample(Case source) {
    return source.isFor(rule) && script(source).endsWith(Spec.of(rule).example());
  }

  private static long lines(Case source) {
    return script(source).lines().count();
  }

  private static String script(Case source) {
    StoredFixture fixture = source.fixture();
    return fixture == null || fixture.script().isEmpty()
        ? ScriptPrinter.print(source.scenario())
        : fixture.script();
  }

  /**
   * Tries a roundful of simpler scenarios at a time, the smallest first, and goes on from the
   * smallest that still fails for this rule. A failure may need luck, so while its script is long
   * each is tried several times. A hang is sought in haste, and then confirmed.
   */
  private CaseRun shrink(CaseRun start, Set<Rule> others) {
    Set<Rule> all = new HashSet<>(others);
    all.add(rule);
    Predicate<CaseRun> stillFails =
        run -> run.hung() == start.hung() && !run.passes(others) && run.passes(all);
    int width = Math.max(player.parallelism(), start.hung() ? 1 : PLAYS_A_ROUND);
    long end = System.nanoTime() + SHRINK_TIME.toNanos();
    CaseRun smallest = start;
    Deque<Case> simpler = toTry(start);
    while (!simpler.isEmpty() && System.nanoTime() - end < 0) {
      List<Case> round =
          Stream.generate(simpler::poll).limit(Math.min(width, simpler.size())).toList();
      List<CaseRun> stillFailing = player.playAgain(round, start.hung(), stillFails);
      if (!stillFailing.isEmpty()) {
        smallest = stillFailing.get(0);
        simpler = toTry(smallest);
      }
    }
    if (!start.hung() || smallest.equals(start)) {
      return smallest;
    }
    return player
        .playAgain(List.of(smallest.source().under(start.source().conditions())), true, stillFails)
        .stream()
        .findFirst()
        .orElse(start);
  }

  private static Deque<Case> toTry(CaseRun run) {
    int times = lines(run.source()) > SHORT_SCRIPT_LINES && !run.hung() ? TRIES_WHILE_LONG : 1;
    return Collections.nCopies(times, simpler(run)).stream()
        .flatMap(List::stream)
        .collect(Collectors.toCollection(ArrayDeque::new));
  }

  private static List<Case> simpler(CaseRun run) {
    return Shrinking.simpler(run.source().scenario())
        .distinct()
        .sorted(Comparator.comparingInt(Scenario::size))
        .map(scenario -> Case.random(scenario).under(run.source().conditions().hasty(run.hung())))
        .toList();
  }

  static Failure failure(Rule rule, CaseRun played, Violation violation, boolean goesAwayAlone) {
    Case source = played.source();
    List<List<String>> node =
        source.recorded().isEmpty()
            ? Oracle.orders(source.scenario(), Duration.ofMillis(1)).orders().stream()
                .map(Order::lines)
                .toList()
            : source.recorded();
    return new Failure(
        rule,
        played.trace(),
        violation,
        script(source),
        node,
        Optional.ofNullable(source.fixture()).map(StoredFixture::id),
        Optional.empty(),
        Variations.remarks(source),
        Optional.empty(),
        goesAwayAlone);
  }
}
