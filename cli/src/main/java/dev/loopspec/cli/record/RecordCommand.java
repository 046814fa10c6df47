package dev.loopspec.cli.record;

import static java.util.Objects.requireNonNull;

import dev.loopspec.cli.terminal.Exit;
import dev.loopspec.cli.terminal.Terminal;
import dev.loopspec.internal.conformance.text.Line;
import dev.loopspec.internal.fixtures.BadInputException;
import dev.loopspec.internal.fixtures.Fixture;
import dev.loopspec.internal.fixtures.FixtureFolder;
import dev.loopspec.internal.fixtures.FixtureJson;
import dev.loopspec.internal.fixtures.TextFiles;
import dev.loopspec.internal.harness.runtime.JsRuntime;
import dev.loopspec.internal.harness.runtime.RuntimeLauncher;
import dev.loopspec.internal.recorder.FixtureOrders;
import dev.loopspec.internal.recorder.GapInSpecException;
import dev.loopspec.internal.recorder.Recordings;
import dev.loopspec.internal.recorder.schedules.Script;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The {@code record} command, which makes or updates fixtures. A fixture is a JSON file with a test
 * program and the outputs that real Node printed for it.
 */
@Command(
    name = "record",
    sortOptions = false,
    description = {
      "Records what Node does with a script, as a test for your loop. The test for name.js is called a fixture, and is written to name.json.",
      "Each script is run many times, with your permissions. Record only scripts that you trust."
    })
public final class RecordCommand implements Callable<Integer> {
  private static final int MOST_SHOWN = 3;

  @CommandLine.Spec private CommandLine.Model.@Nullable CommandSpec command;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description =
          "A script (.js, .cjs, .mjs, .ts). You can also give a .json file that a failed check has saved; Node's outputs are then added to that file.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--runtime",
      paramLabel = "COMMAND",
      description =
          "The command that starts Node (default: node). Repeat the option to record from several versions.")
  private List<String> commands = new ArrayList<>();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Put each fixture, with a copy of its script, in this folder.")
  private @Nullable Path out;

  @Option(
      names = "--replace",
      description = "With --out, replace a fixture of the same name whose script differs.")
  private boolean replace;

  @Option(
      names = "--allow-changes",
      description = "Run a script many times even if its changes to files cannot be undone.")
  private boolean allowChanges;

  @Override
  public Integer call() {
    try (Terminal terminal = new Terminal(requireNonNull(command).commandLine());
        RuntimeLauncher launcher = new RuntimeLauncher()) {
      List<JsRuntime> runtimes =
          (commands.isEmpty() ? List.of("node") : commands)
              .stream().map(line -> new JsRuntime(launcher, line)).toList();
      for (JsRuntime runtime : runtimes) {
        if (!runtime.isAuthority()) {
          throw new IllegalArgumentException(
              "fixtures are recorded from "
                  + JsRuntime.AUTHORITIES
                  + ", not from "
                  + runtime.name());
        }
      }
      Set<Path> targets = new HashSet<>();
      Set<Integer> statuses = new HashSet<>();
      for (Path file : files) {
        try {
          if (!targets.add(new Destination(file, out).recording().toAbsolutePath().normalize())) {
            throw new BadInputException(
                file, "would share its fixture with another of the files; rename one");
          }
          statuses.add(record(file, launcher, runtimes, terminal));
        } catch (BadInputException bad) {
          terminal.error(String.valueOf(bad.getMessage()));
          statuses.add(Exit.BAD_INPUT);
        } catch (GapInSpecException gap) {
          terminal.error(file + ": not recorded: " + gap.getMessage());
          statuses.add(Exit.VIOLATION);
        }
      }
      return Stream.of(Exit.BAD_INPUT, Exit.VIOLATION, Exit.UNDECIDED)
          .filter(statuses::contains)
          .findFirst()
          .orElse(Exit.OK);
    }
  }

  private int record(
      Path file, RuntimeLauncher launcher, List<JsRuntime> runtimes, Terminal terminal) {
    boolean isScript = FixtureFolder.isScript(file);
    if (!isScript && !FixtureFolder.isFixture(file)) {
      throw new BadInputException(
          file,
          "cannot be recorded: it must be a script (.js, .cjs, .mjs, .ts) or a .json file that loopspec has saved");
    }
    String text = isScript ? TextFiles.readScript(file) : "";
    Destination destination = new Destination(file, out);
    Path target = destination.recording();
    Optional<Fixture> old = destination.old();
    Fixture fixture =
        isScript
            ? new Fixture(Fixture.digestOf(text), List.of(), List.of())
            : FixtureJson.read(file);
    if (isScript) {
      destination.checkForScript(fixture.scriptDigest(), replace);
    } else {
      destination.checkForScenario(fixture);
    }
    boolean isModule = false;
    String digest = fixture.scriptDigest();
    boolean stale = old.isPresent() && !old.get().scriptDigest().equals(digest);
    fixture = old.filter(kept -> !stale).orElse(fixture);
    for (JsRuntime runtime : runtimes) {
      terminal.progress("Recording " + file.getFileName() + " on " + runtime.name());
      Recordings recordings = new Recordings(fixture, runtime);
      List<String> problems = List.of();
      List<List<String>> printed = List.of();
      if (isScript) {
        ScriptRecording recording =
            new ScriptRecording(launcher, runtime, Script.of(file, allowChanges), recordings);
        isModule |= recording.isModule;
        problems = List.copyOf(recording.problems);
        printed = recording.printed;
      } else {
        recordings.playScenarios();
      }
      Optional<Fixture> proved = problems.isEmpty() ? recordings.proved() : Optional.empty();
      if (proved.isEmpty()) {
        terminal.print(
            Line.headed(
                Line.Tone.DOUBTFUL,
                "Incomplete: "
                    + file
                    + " "
                    + (problems.isEmpty()
                        ? "printed something on "
                            + runtime.name()
                            + " that loopspec cannot explain by its rules. Either loopspec missed something that the script did, or the rules are wrong for this version of Node, so please report the script"
                        : String.join("; it ", problems))
                    + ". Nothing was written.\n"
                    + seen(printed)));
        return Exit.UNDECIDED;
      }
      fixture = proved.get();
    }
    boolean unchanged = old.equals(Optional.of(fixture));
    if (isScript) {
      destination.keepScript(text, isModule);
    }
    if (!unchanged) {
      TextFiles.write(target, FixtureJson.format(fixture));
    }
    Set<List<String>> all = FixtureOrders.recorded(fixture).keySet();
    terminal.print(
        target
            + ": "
            + (unchanged
                ? "unchanged"
                : stale
                    ? "recorded again, because its script has changed"
                    : old.isPresent() ? "updated" : "recorded")
            + " ("
            + all.size()
            + (all.size() == 1 ? " order)" : " orders)"));
    if (!fixture.incomplete().isEmpty()) {
      terminal.print(
          Line.headed(
              Line.Tone.DOUBTFUL,
              "Incomplete: "
                  + file
                  + " "
                  + String.join("; it ", fixture.incomplete())
                  + ". The fixture has only the runs that were seen.\n"
                  + seen(all)));
    }
    return fixture.incomplete().isEmpty() ? Exit.OK : Exit.UNDECIDED;
  }

  private static String seen(Collection<List<String>> outputs) {
    return outputs.stream()
        .limit(MOST_SHOWN)
        .map(
            lines ->
                "Seen:\n" + (lines.isEmpty() ? "(nothing)" : String.join("\n", lines)).indent(2))
        .collect(Collectors.joining());
  }
}
