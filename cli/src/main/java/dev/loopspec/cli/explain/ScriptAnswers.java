package dev.loopspec.cli.explain;

import dev.loopspec.internal.harness.runtime.JsRuntime;
import dev.loopspec.internal.recorder.schedules.Gap;
import dev.loopspec.internal.recorder.schedules.Needs;
import dev.loopspec.internal.recorder.schedules.Outcome;
import dev.loopspec.internal.recorder.schedules.PastedOutput;
import dev.loopspec.internal.recorder.schedules.Printout;
import dev.loopspec.internal.recorder.schedules.ScriptStudy;
import dev.loopspec.internal.reference.story.Story;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Answers {@code explain} for a script. It runs the script on each runtime under many schedules,
 * and combines the results. A schedule fixes the order in which asynchronous work finishes, and
 * where the thread stalls.
 */
final class ScriptAnswers {
  private record Found(ScriptStudy study, Outcome outcome) {}

  private final Path file;
  private final List<ScriptStudy> studies;
  private final BiFunction<JsRuntime, String, String> replaying;

  /**
   * Prepares to explain a script.
   *
   * @param studies the search to run on each runtime
   * @param replaying takes a runtime and the text of a schedule, and returns the command line that
   *     replays that schedule
   */
  ScriptAnswers(
      Path file, List<ScriptStudy> studies, BiFunction<JsRuntime, String, String> replaying) {
    this.file = file;
    this.studies = studies;
    this.replaying = replaying;
  }

  private static String names(Stream<ScriptStudy> some) {
    return String.join(" and ", nameList(some));
  }

  private static List<String> nameList(Stream<ScriptStudy> some) {
    return some.map(study -> study.runtime().name()).distinct().toList();
  }

  private List<String> incomplete() {
    return studies.stream()
        .flatMap(study -> study.gaps().stream())
        .distinct()
        .map(gap -> gap.text() + (gap.equals(Gap.OUT_OF_TIME) ? "; give a longer --time" : ""))
        .toList();
  }

  /** Searches each runtime in turn, and lists what they have printed. */
  Answer list(Duration pause) {
    for (ScriptStudy study : studies) {
      try (study) {
        study.list(pause);
      }
      // Skip the other runtimes if this search was stopped before a change to files that could not
      // be undone. The script may then have been run once more with its changes left in place, so
      // the next runtime would not start from the same files.
      if (study.wasStopped()) {
        break;
      }
    }
    List<List<Found>> groups = new ArrayList<>();
    for (ScriptStudy study : studies) {
      for (Outcome outcome : study.outcomes()) {
        int known = numberOf(outcome, groups);
        if (known == 0) {
          groups.add(new ArrayList<>());
        }
        groups.get((known == 0 ? groups.size() : known) - 1).add(new Found(study, outcome));
      }
    }
    // Put the failing outputs before the passing ones. The sort is stable, so both sets stay
    // ordered by how often each output was seen.
    groups.sort(Comparator.comparing(group -> passes(group.get(0).outcome)));
    List<Outcome> shown = groups.stream().map(group -> group.get(0).outcome).toList();
    List<Listed> outputs =
        IntStream.range(0, groups.size())
            .mapToObj(
                index ->
                    listed(
                        groups.get(index),
                        race(shown.get(index), shown, groups),
                        index < AnswerText.MOST_IN_FULL))
            .toList();
    return withComparison(
        Answer.list(file.toString(), nameList(studies.stream()), outputs, incomplete(), pause));
  }

  /**
   * Returns the position, from 1, of the group whose outcomes print the same and end the same way
   * as the given one. Returns 0 if there is no such group.
   */
  private static int numberOf(Outcome outcome, List<List<Found>> groups) {
    return 1
        + IntStream.range(0, groups.size())
            .filter(index -> groups.get(index).get(0).outcome.isLike(outcome))
            .findFirst()
            .orElse(-1);
  }

  private static boolean passes(Outcome outcome) {
    return outcome.printout().ending().passes();
  }

  /**
   * Picks another outcome to compare this outcome with, and returns the race between the two.
   * Returns empty for the most common passing outcome.
   *
   * <p>The search finds a new outcome by changing one choice in the run of a known outcome. So the
   * candidates are the outcome that this one was found from, and those that were found from this
   * one. A candidate in which the script passes is preferred, and then the most common one.
   */
  private static Optional<Race> race(
      Outcome outcome, List<Outcome> shown, List<List<Found>> groups) {
    Outcome mostUsual =
        shown.stream().filter(ScriptAnswers::passes).findFirst().orElse(shown.get(0));
    Stream<Outcome.Race> fromLaterFinds =
        shown.stream()
            .flatMap(
                other ->
                    other
                        .race()
                        .filter(race -> race.other().equals(outcome))
                        .map(
                            race ->
                                new Outcome.Race(
                                    other, race.question(), race.story().map(Story::reversed)))
                        .stream());
    return Stream.concat(outcome.race().stream(), fromLaterFinds)
        .filter(race -> !outcome.equals(mostUsual))
        .min(
            Comparator.comparing((Outcome.Race race) -> !passes(race.other()))
                .thenComparingInt(race -> numberOf(race.other(), groups)))
        .map(
            race ->
                Race.between(
                    numberOf(race.other(), groups),
                    shown.indexOf(outcome) + 1,
                    race.question(),
                    race.story()));
  }

  private static List<String> linesOf(Outcome outcome) {
    return Printout.texts(outcome.printout().terminal());
  }

  private Listed listed(List<Found> group, Optional<Race> race, boolean isInFull) {
    Found best =
        group.stream()
            .filter(one -> one.outcome.witness().isPresent())
            .min(
                Comparator.comparing(
                    one -> one.outcome.witness().orElseThrow().needs(), Needs.LEAST_FIRST))
            .orElse(group.get(0));
    Optional<Outcome.Witness> witness = best.outcome.witness();
    return new Listed(
        linesOf(best.outcome),
        Optional.of(best.outcome.printout().ending()),
        witness.map(Outcome.Witness::needs),
        new Listed.Seen(
            group.stream().mapToInt(one -> one.outcome.plainRuns()).sum(),
            studies.stream().mapToInt(ScriptStudy::plainRuns).sum(),
            "plain runs"),
        best.outcome.varies(),
        nameList(group.stream().map(Found::study)),
        race,
        witness.filter(one -> isInFull).flatMap(one -> one.lift().order()),
        witness.filter(one -> isInFull).map(Outcome.Witness::lift),
        witness
            .map(best.study::replayText)
            .map(text -> new Listed.Again(text, replaying.apply(best.study.runtime(), text))));
  }

  /** Searches each runtime in turn for a schedule under which the script prints the given lines. */
  Answer judge(List<String> got) {
    PastedOutput pasted = new PastedOutput(got, file);
    for (ScriptStudy study : studies) {
      Optional<Outcome> outcome;
      try (study) {
        outcome = study.find(pasted);
      }
      if (outcome.isPresent()) {
        Listed output = listed(List.of(new Found(study, outcome.get())), Optional.empty(), true);
        return Answer.permitted(
            study.runtime().name()
                + " printed these lines"
                + (outcome.get().varies()
                    ? ", although the printed times may differ, as they would on a slower machine"
                    : "")
                + (output.needs().isEmpty() ? "" : "; that " + output.needsInWords()),
            output);
      }
      if (study.wasStopped()) {
        break;
      }
    }
    if (!incomplete().isEmpty()) {
      return Answer.undecided(
          "no run printed these lines, but Node may still be able to, because the script"
              + Answer.reasons(incomplete()));
    }
    PastedOutput.Refusal refusal =
        studies.stream()
            .map(study -> pasted.refusal(study.outcomes()))
            .max(Comparator.comparingInt(PastedOutput.Refusal::line))
            .orElseThrow();
    return withComparison(
        Answer.forbidden(
            names(studies.stream()), got, refusal.line(), refusal.rule(), refusal.why()));
  }

  private Answer withComparison(Answer answer) {
    return studies.stream()
        .flatMap(study -> study.comparedFor().stream())
        .findFirst()
        .map(answer::comparedFor)
        .orElse(answer);
  }
}
