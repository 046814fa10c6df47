package dev.loopspec.internal.recorder.schedules;

import dev.loopspec.internal.harness.UnusableSubjectException;
import dev.loopspec.internal.harness.runtime.JsRuntime;
import dev.loopspec.internal.harness.runtime.RuntimeLauncher;
import dev.loopspec.oracle.Judgement;
import dev.loopspec.oracle.Oracle;
import dev.loopspec.rules.Rule;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What one version of Node can do with one script. Every outcome is one that the script has shown.
 */
public final class ScriptStudy implements AutoCloseable {
  private static final int MOST_PLAIN_RUNS = 8;
  private static final int PLAIN_MS = 600;
  private static final int START_MS = 50;
  private static final Duration LONGEST_PLAIN_RUN = Duration.ofSeconds(3);
  private static final Pattern PROMPT = Pattern.compile(".*[$#>%❯➜λ]");

  /**
   * Where some lines become impossible.
   *
   * @param line the number of the first that is, from 1, among those given
   * @param rule the rule that forbids it, unless it is no matter of order
   * @param why what is wrong with it
   */
  public record Refusal(int line, Optional<Rule> rule, String why) {}

  private final JsRuntime runtime;
  private final Path script;
  private final ScriptRunner runner;
  private final IntPredicate mayGoOn;
  private final Outcomes outcomes = new Outcomes();
  private final Set<Gap> incomplete = new LinkedHashSet<>();
  private final Schedule start =
      Schedule.USUAL.with(Schedule.DATE, System.currentTimeMillis() / 1000);
  private Consumer<ControlledRun> onRun = run -> {};
  private long usualMs;
  private int runs;
  private int plainRuns;

  /**
   * Prepares to search.
   *
   * @param mayGoOn says, given the number of runs so far, whether there is time for another
   */
  public ScriptStudy(
      RuntimeLauncher launcher, JsRuntime runtime, Path script, IntPredicate mayGoOn) {
    if (!runtime.isAuthority()) {
      throw new UnusableSubjectException(
          "scripts are run under control with Node 20 or later, and this runtime is "
              + runtime.name(),
          null);
    }
    this.runtime = runtime;
    this.script = script;
    this.runner = new ScriptRunner(launcher, runtime.command(), script);
    this.mayGoOn = mayGoOn;
  }

  /** The runtime. */
  public JsRuntime runtime() {
    return runtime;
  }

  /** The outcomes so far, the most often printed first. */
  public List<Outcome> outcomes() {
    return outcomes.all.stream()
        .sorted(Comparator.comparingInt(outcome -> -outcome.plainRuns))
        .toList();
  }

  /** Why there may be others; empty if the search has ended. */
  public List<Gap> gaps() {
    return List.copyOf(incomplete);
  }

  /** How many runs there have been under control. */
  public int runs() {
    return runs;
  }

  /** How many there have been with nothing watching. */
  public int plainRuns() {
    return plainRuns;
  }

  /** Hands over the lift of each run from now on, with what was not under control in it. */
  public void watchLifts(BiConsumer<Lift, List<String>> listener) {
    onRun = run -> listener.accept(Lift.of(run.report()), run.loose());
  }

  private ScheduleSearch search(ScheduleSearch.Goal goal) {
    ScheduleSearch search =
        new ScheduleSearch(
            runner,
            outcomes,
            goal,
            () -> mayGoOn.test(runs),
            run -> {
              usualMs = runs++ == 0 ? run.report().path("tookMs").asLong() : usualMs;
              onRun.accept(run);
            });
    search.run(start);
    return search;
  }

  /**
   * Finds the outcomes that need no more than a pause.
   *
   * @throws dev.loopspec.internal.fixtures.BadInputException if the script cannot be loaded, never
   *     ends or is past a limit
   */
  public void search(Duration pause) {
    incomplete.addAll(
        search(new ScheduleSearch.Goal(pause.toMillis(), Optional.empty(), any -> true))
            .incomplete);
    runner.close();
  }

  /** Whether no two runs need print the same. */
  public boolean printsTimesOrRandomValues() {
    return outcomes.all.stream().anyMatch(Outcome::varies)
        || incomplete.contains(Gap.PRINTS_OTHERWISE)
        || (outcomes.mayVary
            && outcomes.all.stream().anyMatch(one -> Numbers.haveDates(one.printout().key())));
  }

  /** Counts what plain runs print, and adds what the search has missed. */
  public void checkAgainstPlainRuns() {
    runPlainly(this::account);
  }

  /** Runs the script a few times with nothing watching, as far as that is quick. */
  public void runPlainly(Consumer<Printout> listener) {
    long end = System.nanoTime() + LONGEST_PLAIN_RUN.toNanos();
    for (long left = Math.min(MOST_PLAIN_RUNS, PLAIN_MS / (usualMs + START_MS));
        left > 0 && System.nanoTime() - end < 0;
        left--) {
      runner.runPlain(LONGEST_PLAIN_RUN).ifPresent(listener);
    }
  }

  /** Counts what a plain run has printed. It may have met a longer pause than was searched for. */
  private void account(Printout plain) {
    plainRuns++;
    List<String> lines = Outcome.essence(plain.terminal());
    Predicate<Outcome> endsAlike = outcome -> outcome.printout().exit() == plain.exit();
    outcomes
        .printing(lines, endsAlike)
        .or(
            () ->
                incomplete.isEmpty()
                    ? search(new ScheduleSearch.Goal(Long.MAX_VALUE, Optional.of(lines), endsAlike))
                        .found()
                    : Optional.empty())
        .orElseGet(
            () -> {
              if (incomplete.isEmpty()) {
                incomplete.add(
                    Gap.of(
                        "printed something in a plain run that no schedule gave, so it does something that is not under control"));
              }
              return outcomes.add(new Outcome(plain, Optional.empty(), Optional.empty()));
            })
        .plainRuns++;
  }

  /** An outcome that prints these lines, after whatever pause. */
  public Optional<Outcome> find(List<String> got) {
    List<String> asGiven = Outcome.essence(numbered(got));
    ScheduleSearch search =
        search(
            new ScheduleSearch.Goal(
                Long.MAX_VALUE, Optional.of(Printout.texts(withoutPrompts(got))), any -> true));
    incomplete.addAll(search.incomplete);
    return search
        .found()
        .or(() -> outcomes.printing(asGiven, any -> true))
        .or(() -> inPlainRuns(got));
  }

  private Optional<Outcome> inPlainRuns(List<String> got) {
    if (!incomplete.isEmpty() && usualMs < PLAIN_MS) {
      runner.runPlain(LONGEST_PLAIN_RUN).ifPresent(this::account);
    }
    return outcomes.printing(Printout.texts(withoutPrompts(got)), any -> true);
  }

  private static List<Printout.Line> numbered(List<String> got) {
    return IntStream.range(0, got.size())
        .mapToObj(index -> new Printout.Line(got.get(index), index + 1))
        .toList();
  }

  /** The essence of what was copied from a terminal, each line with its number. */
  private List<Printout.Line> withoutPrompts(List<String> got) {
    List<Printout.Line> lines = new ArrayList<>(Printout.essence(numbered(got)));
    Pattern command =
        Pattern.compile(
            "(.*[\\s>$/\\\\])?(node|node\\.exe)\\s.*"
                + Pattern.quote(script.getFileName().toString())
                + ".*");
    if (!lines.isEmpty() && command.matcher(lines.get(0).text()).matches()) {
      lines.remove(0);
      if (!lines.isEmpty() && PROMPT.matcher(lines.get(lines.size() - 1).text()).matches()) {
        lines.remove(lines.size() - 1);
      }
    }
    return lines;
  }

  /** Why no outcome prints these lines, once {@link #find} has ended without one. */
  public Refusal refusal(List<String> got) {
    List<Printout.Line> numbered = withoutPrompts(got);
    List<String> wanted = Printout.texts(numbered);
    Function<Outcome, Agreement> agreement =
        outcome -> Agreement.of(outcome.printout(), wanted, false);
    Outcome closest =
        Collections.max(
            outcomes.all, Comparator.comparingInt(outcome -> agreement.apply(outcome).lines()));
    int at = agreement.apply(closest).lines();
    List<String> printed = agreement.apply(closest).printed();
    int line = at < wanted.size() ? numbered.get(at).run() : got.size() + 1;
    String instead =
        at < printed.size()
            ? "Node prints '" + printed.get(at) + "' here"
            : "Node prints nothing more";
    if (at < wanted.size() && !printed.contains(wanted.get(at)) && at < printed.size()) {
      return new Refusal(
          line, Optional.empty(), "it differs in its text, and not in its order: " + instead);
    }
    return closest
        .witness()
        .flatMap(witness -> witness.lift().scenario())
        .map(scenario -> Oracle.judge(scenario, wanted))
        .filter(
            judgement ->
                judgement instanceof Judgement.Forbidden forbidden && forbidden.line() == at + 1)
        .map(Judgement.Forbidden.class::cast)
        .map(forbidden -> new Refusal(line, Optional.of(forbidden.rule()), forbidden.why()))
        .orElse(new Refusal(line, Optional.empty(), "no schedule gives it: " + instead));
  }

  @Override
  public void close() {
    runner.close();
  }
}
