package dev.loopspec.cli.record;

import dev.loopspec.internal.fixtures.BadInputException;
import dev.loopspec.internal.harness.runtime.JsRuntime;
import dev.loopspec.internal.harness.runtime.RuntimeLauncher;
import dev.loopspec.internal.recorder.Recordings;
import dev.loopspec.internal.recorder.schedules.Printout;
import dev.loopspec.internal.recorder.schedules.Script;
import dev.loopspec.internal.recorder.schedules.ScriptStudy;
import dev.loopspec.oracle.Oracle;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Runs a script many times on Node, each time with other timing or another order of its
 * asynchronous work, and adds each run to a fixture.
 */
final class ScriptRecording {
  /**
   * The most runs of one script. The limit is a number of runs and not a time, so that the fixture
   * does not depend on how fast the machine is.
   */
  private static final int MOST_RUNS = 40;

  /** The reasons why the script cannot be stored as a fixture. */
  final Set<String> problems = new LinkedHashSet<>();

  final List<List<String>> printed;
  boolean isModule;

  ScriptRecording(
      RuntimeLauncher launcher, JsRuntime runtime, Script script, Recordings recordings) {
    try (ScriptStudy study =
        new ScriptStudy(
            launcher, runtime, script, runs -> runs < MOST_RUNS && problems.isEmpty())) {
      List<String> crashes = new ArrayList<>();
      study.watchLifts(
          (lift, loose) -> {
            crashes.add(lift.crash());
            isModule |= lift.isModule();
            problems.addAll(loose);
            problems.addAll(problems.isEmpty() ? lift.problems() : List.of());
            lift.scenario()
                .ifPresent(
                    scenario ->
                        recordings.add(
                            scenario, lift.isOwnOrder() ? List.of(lift.lines()) : List.of()));
          });
      study.search(Oracle.DEFAULT_PAUSE);
      for (String crash : crashes) {
        if (!crash.isEmpty()) {
          throw new BadInputException(script.file(), "crashed, so nothing was written: " + crash);
        }
      }
      if (study.printsTimesOrRandomValues()) {
        problems.add("prints something different on each run, such as times or random values");
      }
      if (study.outcomes().stream().anyMatch(outcome -> !outcome.printout().ending().exits())) {
        problems.add("can hang if the timing is unlucky; run loopspec explain to see how");
      }
      if (problems.isEmpty()) {
        study.runPlainly().stream()
            .filter(plain -> plain.ending().exits())
            .forEach(plain -> recordings.addIfPermitted(Printout.texts(plain.terminal())));
      }
      if (study.wasStopped()) {
        study.gaps().forEach(gap -> problems.add(gap.text()));
      }
      if (!study.gaps().isEmpty()) {
        recordings.searchWasCut();
      }
      printed =
          study.outcomes().stream()
              .map(outcome -> Printout.texts(outcome.printout().terminal()))
              .toList();
    }
  }
}
