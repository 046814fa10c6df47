package dev.loopspec.internal.recorder.schedules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loopspec.internal.fixtures.BadInputException;
import dev.loopspec.internal.harness.runtime.RuntimeLauncher;
import dev.loopspec.internal.reference.search.Schedule;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs a user's script in real Node. In a controlled run, loopspec decides the timing according to
 * a schedule. In a plain run, it does not. Only one run is made at a time, and changes to files are
 * undone after it, so that every run starts from the same files.
 */
final class ScriptRunner implements AutoCloseable {
  static final Duration LONGEST_RUN = Duration.ofSeconds(10);

  /**
   * The time limit for a run whose changes to files are not undone. It is generous, because
   * stopping such a run may leave files half written.
   */
  static final Duration LONGEST_UNGUARDED_RUN = Duration.ofSeconds(60);

  static final int MOST_CALLBACKS = 200_000;

  /**
   * After the first run, a run is stopped once it has ten times as many callbacks as the longest
   * run that exited. That limit is never lower than this number.
   */
  private static final int LEAST_CALLBACK_LIMIT = 5000;

  private static final int CALLBACK_MARGIN = 10;
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private final RuntimeLauncher launcher;
  private final List<String> command;
  private final Script script;
  private final Path folder;
  private final Set<JsonNode> busyWaits = new HashSet<>();
  private @Nullable Keeper keeper;
  private boolean givesInput;
  private boolean waitsForReal;
  private boolean isFirstRun = true;
  private int mostCallbacksSeen;

  ScriptRunner(RuntimeLauncher launcher, List<String> command, Script script) {
    this.launcher = launcher;
    this.command = command;
    this.script = script;
    this.folder = Preload.install(launcher);
  }

  private Keeper keeper() {
    if (keeper == null) {
      Preload.write(folder.resolve("stdin"), givesInput ? script.input().content() : new byte[0]);
      if (script.mayChangeAnything()) {
        Preload.write(folder.resolve("changes-allowed"), new byte[0]);
      }
      keeper = new Keeper(launcher, command, script);
    }
    return keeper;
  }

  /** Makes a plain run with the given time limit, and returns what the script printed. */
  Printout runPlain(Duration limit) {
    return printoutOf(keeper().run(Keeper.Mode.PLAIN, "", limit));
  }

  /** Runs the script as the user would, and does not undo its changes to files. */
  Printout runUnguarded() {
    return printoutOf(keeper().run(Keeper.Mode.UNGUARDED, "", LONGEST_UNGUARDED_RUN));
  }

  private Printout printoutOf(Keeper.Result result) {
    Ending ending =
        result.stop() == Keeper.Stop.EXITED ? Ending.exit(result.status()) : Ending.RUNS_ON;
    List<Printout.Line> lines =
        withoutOwnFrames(Printout.linesOf(new String(result.out(), StandardCharsets.UTF_8)));
    return new Printout(lines, lines, ending);
  }

  /**
   * Makes a controlled run under the given schedule.
   *
   * @throws BadInputException if the script cannot be loaded, or prints too much in the first run
   */
  ControlledRun run(Schedule asked) {
    Schedule schedule = givesInput ? asked.with(Keys.INPUT, 1) : asked;
    schedule = waitsForReal ? schedule.with(Keys.REAL_WAITS, 1) : schedule;
    Keeper.Result result = keeper().run(Keeper.Mode.CONTROLLED, settings(schedule), LONGEST_RUN);
    JsonNode report = result.report();
    if (!givesInput && report.path("reads").path("stdin").asBoolean()) {
      givesInput = true;
      Preload.write(folder.resolve("stdin"), script.input().content());
      return run(asked);
    }
    // A controlled run normally skips its waits by advancing a virtual clock. A script that can see
    // the real clock may notice that, and print something that it never would otherwise. So repeat
    // the run with real waits.
    if (!waitsForReal && report.path("seesRealTime").asBoolean()) {
      waitsForReal = true;
      return run(asked);
    }
    if (result.stop() == Keeper.Stop.FLOODED && isFirstRun) {
      throw new BadInputException(
          script.file(),
          "prints more than the limit of " + (Keeper.MOST_OUTPUT >> 20) + " MB; does it ever end?");
    }
    Ending ending = endingOf(result);
    if (ending.exits() && !ending.passes() && isFirstRun) {
      LoadErrors.refuse(
          script.file(), result.out().length > 0, new String(result.err(), StandardCharsets.UTF_8));
    }
    report.path("busyWaits").forEach(busyWaits::add);
    isFirstRun = false;
    if (ending.exits()) {
      mostCallbacksSeen = Math.max(mostCallbacksSeen, report.path("callbacks").asInt());
    }
    byte[][] streams = {result.out(), result.err()};
    return new ControlledRun(
        schedule,
        new Printout(
            withoutOwnFrames(Printout.merge(report.path("pieces"), streams, 2)),
            Printout.merge(report.path("pieces"), streams, 1),
            ending),
        report);
  }

  private String settings(Schedule schedule) {
    ObjectNode settings = MAPPER.createObjectNode();
    settings.set("schedule", MAPPER.valueToTree(schedule.items()));
    settings.putArray("busyWaits").addAll(busyWaits);
    int limit = Math.max(LEAST_CALLBACK_LIMIT, CALLBACK_MARGIN * mostCallbacksSeen);
    return settings
        .put("mostCallbacks", isFirstRun ? MOST_CALLBACKS : Math.min(MOST_CALLBACKS, limit))
        .toString();
  }

  private static Ending endingOf(Keeper.Result result) {
    if (result.stop() != Keeper.Stop.EXITED) {
      return Ending.RUNS_ON;
    }
    return result.report().has("ending")
        ? new Ending(Ending.Kind.valueOf(result.report().path("ending").asText()), 0)
        : Ending.exit(result.status());
  }

  /**
   * Removes our own source from a crash report. Node shows it there if the error passed through one
   * of our hooks.
   */
  private List<Printout.Line> withoutOwnFrames(List<Printout.Line> lines) {
    String own = folder.getFileName() + File.separator;
    List<Printout.Line> kept = new ArrayList<>();
    for (int index = 0; index < lines.size(); index++) {
      String text = lines.get(index).text();
      if (!text.contains(own) || !text.contains(".cjs:")) {
        kept.add(lines.get(index));
      } else if (!text.startsWith(" ")) {
        index += Printout.LINES_BELOW_A_PLACE;
      } else if (text.endsWith(" {") && !kept.isEmpty()) {
        Printout.Line last = kept.remove(kept.size() - 1);
        kept.add(new Printout.Line(last.text() + " {", last.run()));
      }
    }
    return kept;
  }

  /**
   * Ends the {@link Keeper}, and the Node processes that it has started in advance for the next
   * runs. A later run starts new ones.
   */
  @Override
  public void close() {
    if (keeper != null) {
      keeper.close();
      keeper = null;
    }
  }
}
