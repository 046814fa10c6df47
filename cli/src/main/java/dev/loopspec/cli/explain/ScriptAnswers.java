package dev.loopspec.cli.explain;

import dev.loopspec.internal.harness.runtime.JsRuntime;
import dev.loopspec.internal.recorder.schedules.Gap;
import dev.loopspec.internal.recorder.schedules.Outcome;
import dev.loopspec.internal.recorder.schedules.Printout;
import dev.loopspec.internal.recorder.schedules.ScriptStudy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Explains a script, from what it has done on each runtime. */
final class ScriptAnswers {
  private record Found(ScriptStudy study, Outcome outcome) {}

  private final String file;
  private final List<ScriptStudy> studies;
  private final BiFunction<JsRuntime, String, String> replaying;

  /** The last argument makes the command that replays a schedule on a runtime. */
  ScriptAnswers(
      String file, List<ScriptStudy> studies, BiFunction<JsRuntime, String, String> replaying) {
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
        .map(gap -> gap.text() + (gap.equals(Gap.OUT_OF_TIME) ? " (--time gives more)" : ""))
        .toList();
  }

  /** Lists what searches that are over have found. */
  Answer list(Duration pause) {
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
    List<Listed> outputs =
        IntStream.range(0, groups.size())
            .mapToObj(
                index ->
                    listed(groups.get(index), race(index, groups), index < AnswerText.MOST_IN_FULL))
            .toList();
    return Answer.list(file, nameList(studies.stream()), outputs, incomplete(), pause);
  }

  /** From 1; 0 if it is in none. */
  private static int numberOf(Outcome outcome, List<List<Found>> groups) {
    return 1
        + IntStream.range(0, groups.size())
            .filter(index -> groups.get(index).get(0).outcome.isLike(outcome))
            .findFirst()
            .orElse(-1);
  }

  /** A race has two sides, and is told at the later one. */
  private static String race(int index, List<List<Found>> groups) {
    Outcome outcome = groups.get(index).get(0).outcome;
    Stream<Outcome.Race> fromOthers =
        groups.subList(0, index).stream()
            .map(group -> group.get(0).outcome)
            .flatMap(
                other ->
                    other
                        .race()
                        .filter(race -> race.other().equals(outcome))
                        .map(race -> new Outcome.Race(other, race.question()))
                        .stream());
    return Stream.concat(outcome.race().stream(), fromOthers)
        .min(Comparator.comparing(race -> numberOf(race.other(), groups) > index))
        .filter(race -> index > 0)
        .map(
            race -> {
              int line =
                  Arrays.mismatch(linesOf(race.other()).toArray(), linesOf(outcome).toArray()) + 1;
              return "Parts from output "
                  + numberOf(race.other(), groups)
                  + (line > 0 ? " at line " + line : " in its exit status")
                  + ": "
                  + race.question()
                  + ".";
            })
        .orElse("");
  }

  private static List<String> linesOf(Outcome outcome) {
    return Printout.texts(outcome.printout().terminal());
  }

  private Listed listed(List<Found> group, String race, boolean isInFull) {
    Found best =
        Collections.min(
            group,
            Comparator.comparingLong(
                one -> one.outcome.witness().map(Outcome.Witness::pauseMs).orElse(Long.MAX_VALUE)));
    Optional<Outcome.Witness> witness = best.outcome.witness();
    int exit = best.outcome.printout().exit();
    int seen = group.stream().mapToInt(one -> one.outcome.plainRuns()).sum();
    int plainRuns = studies.stream().mapToInt(ScriptStudy::plainRuns).sum();
    boolean someFail =
        studies.stream()
            .flatMap(study -> study.outcomes().stream())
            .anyMatch(one -> one.printout().exit() != 0);
    String note =
        Stream.of(
                exit != 0 ? "fails with exit status " + exit : someFail ? "passes" : "",
                witness.map(one -> AnswerText.needs(one.pauseMs())).orElse(""),
                plainRuns > 0 ? "printed in " + seen + " of " + plainRuns + " plain runs" : "",
                studies.size() > 1 ? "on " + names(group.stream().map(Found::study)) : "",
                best.outcome.varies() ? "its numbers vary from run to run" : "")
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining("; "));
    String replay = witness.map(one -> one.schedule().toString()).orElse("");
    return new Listed(
        linesOf(best.outcome),
        OptionalInt.of(exit),
        witness.map(Outcome.Witness::pauseMs).orElse(0L),
        seen,
        note,
        race,
        witness.filter(one -> isInFull).flatMap(one -> one.lift().order()),
        witness.map(one -> one.lift().places()).orElse(List.of()),
        replay,
        group.stream().map(one -> one.study.runtime().name()).toList(),
        replay.isEmpty() ? "" : replaying.apply(best.study.runtime(), replay));
  }

  /** Searches each runtime in turn for a schedule that prints some lines. */
  Answer judge(List<String> got) {
    for (ScriptStudy study : studies) {
      Optional<Outcome> outcome = study.find(got);
      if (outcome.isPresent()) {
        Listed output = listed(List.of(new Found(study, outcome.get())), "", true);
        return Answer.permitted(
            study.runtime().name()
                + " printed these lines"
                + (outcome.get().varies() ? ", but for times that a pause can explain" : "")
                + (output.replay().isEmpty() ? "" : "; that " + AnswerText.needs(output.pauseMs())),
            output);
      }
    }
    if (!incomplete().isEmpty()) {
      return Answer.undecided(
          "no run printed these lines, but the script " + Answer.sentence(incomplete()));
    }
    ScriptStudy.Refusal refusal =
        studies.stream()
            .map(study -> study.refusal(got))
            .max(Comparator.comparingInt(ScriptStudy.Refusal::line))
            .orElseThrow();
    return Answer.forbidden(
        names(studies.stream()), got, refusal.line(), refusal.rule(), refusal.why());
  }
}
