package dev.loopspec.internal.conformance.verdict;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.conformance.axes.Effort;
import dev.loopspec.internal.conformance.axes.Probe;
import dev.loopspec.internal.conformance.axes.Probes;
import dev.loopspec.internal.conformance.axes.Reach;
import dev.loopspec.internal.spec.check.Blame;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Event;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plays the probes of the axes, and finds the rules that only they show to be broken. */
final class ProbeRuns {
  /** Once may be the machine. */
  private static final int FEWEST_OVERSLEEPS = 3;

  private final CasePlayer player;
  private final Set<Rule> known;
  private final Reach reach = new Reach();
  private final Map<Series, Future<Optional<Series.Failed>>> beside = new LinkedHashMap<>();
  private final Series alone;
  private final Map<Rule, Failure> failures = new LinkedHashMap<>();
  private final Set<Rule> waived = new HashSet<>();
  private int oversleeps;
  private @Nullable ProbeRun overslept;

  /** Starts those that can go beside other scenarios, given the rules that are broken so far. */
  ProbeRuns(Probes probes, Effort effort, Set<Rule> broken, Set<Rule> known, CasePlayer player) {
    this.player = player;
    this.known = known;
    this.waived.addAll(broken);
    this.alone = new Series(probes.alone(), effort.runLimit(), player, this::passed);
    for (List<Probe> some : probes.beside()) {
      Series series = new Series(some, effort.runLimit(), player, this::passed);
      beside.put(series, player.inBackground(() -> series.next(broken)));
    }
  }

  private synchronized void passed(ProbeRun run) {
    run.probe().credit().note(reach, run.progress(), run.isWhole());
    oversleeps += run.oversleeps();
    overslept = run.oversleeps() > 0 ? run : overslept;
  }

  /**
   * Plays the rest, and returns the evidence for each rule that is broken beyond the given ones.
   *
   * @param byChance the rules that only random scenarios have shown. If a race is the cause, the
   *     threads show it better.
   */
  Map<Rule, Failure> finish(Set<Rule> byChance) {
    waived.addAll(byChance);
    // A loop that shares state may have only one run at a time.
    beside.values().forEach(CasePlayer::await);
    for (Series series : List.copyOf(beside.keySet())) {
      playOut(series, CasePlayer.await(requireNonNull(beside.remove(series))));
    }
    waived.removeAll(byChance);
    playOut(alone, alone.next(waived));
    return failures;
  }

  private void playOut(Series series, Optional<Series.Failed> first) {
    for (Optional<Series.Failed> failed = first; failed.isPresent(); failed = series.next(waived)) {
      ProbeRun run = failed.get().run();
      if (run.violation(waived).isEmpty()) {
        continue;
      }
      Set<Rule> lenient = Rulebook.withEveryShould(waived);
      new Narrowing(
              failed.get(),
              run.violation(lenient).isPresent() ? lenient : Set.copyOf(waived),
              player)
          .result()
          .ifPresent(this::blame);
    }
  }

  /** A listed rule accounts for whatever it can. */
  private void blame(Narrowing.Result result) {
    ProbeRun run = result.run();
    Set<Rule> all = new HashSet<>(waived);
    all.addAll(known);
    all.addAll(Blame.of(List.of(new Blame.Exhibit(run.trace(), run.program().purpose())), all));
    for (Rule rule : Rulebook.all()) {
      if (!waived.contains(rule) && all.remove(rule)) {
        run.violation(all)
            .ifPresent(
                violation -> {
                  all.add(rule);
                  failures.put(rule, Excerpt.failure(rule, run, violation, result.remark()));
                });
      }
    }
    waived.addAll(all);
  }

  /** The evidence, if the loop kept sleeping on with I/O complete, and something else woke it. */
  synchronized Optional<Failure> oversleeping(Rule rule) {
    if (overslept == null || oversleeps < FEWEST_OVERSLEEPS) {
      return Optional.empty();
    }
    List<Event> events = overslept.trace().events();
    int latest =
        IntStream.range(1, events.size())
            .filter(index -> events.get(index).isBegin())
            .boxed()
            .max(
                Comparator.comparingLong(
                    index -> events.get(index).from() - events.get(index - 1).to()))
            .orElse(events.size());
    Violation violation =
        new Violation(
            rule,
            latest,
            latest < events.size() ? events.get(latest).callback() : -1,
            -1,
            "the loop slept on for over 50 ms with I/O complete");
    return Optional.of(
        Excerpt.failure(
            rule,
            overslept,
            violation,
            "Another thread completed the I/O. It showed " + oversleeps + " times."));
  }

  Reach reach() {
    return reach;
  }
}
