package dev.loopspec.cli.check;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loopspec.cli.terminal.Exit;
import dev.loopspec.cli.terminal.Launcher;
import dev.loopspec.cli.terminal.Terminal;
import dev.loopspec.internal.conformance.Check;
import dev.loopspec.internal.conformance.output.Outputs;
import dev.loopspec.internal.conformance.plan.axes.Reach;
import dev.loopspec.internal.conformance.report.Summary;
import dev.loopspec.internal.conformance.report.Verdict;
import dev.loopspec.internal.conformance.report.html.Page;
import dev.loopspec.internal.conformance.text.Line;
import dev.loopspec.internal.conformance.text.Shell;
import dev.loopspec.internal.fixtures.BadInputException;
import dev.loopspec.internal.fixtures.ScenarioJson;
import dev.loopspec.internal.harness.engine.EngineSubject;
import dev.loopspec.internal.harness.engine.RuntimeSubject;
import dev.loopspec.internal.harness.loop.LoopClasses;
import dev.loopspec.internal.harness.loop.LoopSubject;
import dev.loopspec.internal.harness.runtime.RuntimeLauncher;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.spi.JsEngine;
import dev.loopspec.verdict.Settings;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * The {@code check} command, which checks a Java loop, an engine or a runtime against the rules.
 */
@Command(
    name = "check",
    description =
        "Checks the reference loop, a Java loop, an embedded engine or a JavaScript runtime against the rules.",
    sortOptions = false)
public final class CheckCommand implements Callable<Integer> {
  @CommandLine.Spec private CommandLine.Model.@Nullable CommandSpec command;

  @Option(
      names = "--loop",
      paramLabel = "CLASS",
      description = "A class that implements dev.loopspec.spi.EventLoop.")
  private @Nullable String loop;

  @Option(
      names = "--engine",
      paramLabel = "CLASS",
      description = "A class that implements dev.loopspec.spi.JsEngine.")
  private @Nullable String engine;

  @Option(
      names = "--classpath",
      paramLabel = "PATH",
      description = "The class path for that class and its libraries.")
  private String classPath = "";

  @Option(
      names = "--runtime",
      paramLabel = "COMMAND",
      description = "A command that runs a JavaScript file, such as bun, with any arguments.")
  private @Nullable String runtime;

  @Option(names = "--strict", description = "Fail on SHOULD rules too.")
  private boolean strict;

  @Option(
      names = "--thorough",
      description = "Run far more and larger tests. It takes minutes, and suits a nightly build.")
  private boolean thorough;

  @Option(
      names = "--require-all",
      description = "Fail if the loop lacks any feature that the rules cover.")
  private boolean requireAll;

  @Option(
      names = "--known-broken",
      paramLabel = "ID",
      split = ",",
      description =
          "Rules that the loop is known to break. They are reported, but do not fail the check.")
  private List<String> knownBroken = new ArrayList<>();

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "The seed of the random test programs (default: 1).")
  private @Nullable Long seed;

  @Option(
      names = "--scenarios",
      paramLabel = "N",
      description = "How many random test programs to run (default: 2000).")
  private @Nullable Integer scenarios;

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      description =
          "How many instances of the loop run at the same time. Give 1 if the instances share state.")
  private @Nullable Integer parallelism;

  @Option(
      names = "--fixtures",
      paramLabel = "DIR",
      description = "Also run the fixtures in this folder.")
  private @Nullable Path fixtures;

  @Option(
      names = "--only",
      paramLabel = "ID",
      split = ",",
      description =
          "Check only these rules or fixtures. You can also give size, time or threads, which runs that group of stress tests and all the fixtures.")
  private List<String> only = new ArrayList<>();

  @Option(
      names = "--replay",
      paramLabel = "FILE",
      description =
          "Run only the test program in this file, from the 'Saved:' line of an earlier failure.")
  private @Nullable Path replay;

  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description = "Also write the verdict as an HTML page.")
  private @Nullable Path report;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public Integer call() {
    if (report != null) {
      Page.requireReplaceable(report, List.of());
    }
    if (Stream.of(loop, engine, runtime).filter(Objects::nonNull).count() > 1) {
      throw new IllegalArgumentException("give only one of --loop, --engine and --runtime");
    }
    if (loop == null && engine == null && !classPath.isEmpty()) {
      throw new IllegalArgumentException(
          "--classpath says where to find your class, so name that class with --loop or --engine");
    }
    Settings settings = settings();
    try (Terminal terminal = new Terminal(requireNonNull(command).commandLine())) {
      Verdict verdict = check(settings, played -> terminal.progress(played + " scenarios run"));
      Outputs outputs = new Outputs(Outputs.DEFAULT_FOLDER, this::again);
      if (json) {
        terminal.print(toJson(verdict, outputs));
      } else {
        verdict.failed().stream()
            .filter(Verdict.RuleResult::failsByItself)
            .forEach(
                result ->
                    terminal.print(
                        Line.headed(
                            Line.Tone.BAD,
                            outputs.report(verdict.subject(), result.failure().orElseThrow())
                                + "\n")));
        terminal.print(Summary.lines(verdict));
        if (!verdict.idsToListAsKnown().isEmpty()) {
          terminal.print(
              "To let the check pass until these are fixed, add: --known-broken "
                  + String.join(",", verdict.idsToListAsKnown()));
        }
      }
      int status = verdict.fails() ? Exit.VIOLATION : verdict.conforms() ? Exit.OK : Exit.UNDECIDED;
      try {
        if (report != null) {
          URI link = outputs.writePage(report, verdict);
          if (!json) {
            terminal.print("Report: " + link);
          }
        }
      } catch (BadInputException unwritable) {
        terminal.error(String.valueOf(unwritable.getMessage()));
        return status == Exit.OK ? Exit.BAD_INPUT : status;
      }
      return status;
    }
  }

  private Settings settings() {
    Settings settings =
        Settings.defaults()
            .strict(strict)
            .thorough(thorough)
            .requireAll(requireAll)
            .knownBroken(knownBroken.toArray(String[]::new))
            .only(only.toArray(String[]::new));
    settings = seed == null ? settings : settings.seed(seed);
    settings = scenarios == null ? settings : settings.scenarios(scenarios);
    settings = parallelism == null ? settings : settings.parallelism(parallelism);
    settings = fixtures == null ? settings : settings.fixtures(fixtures);
    return replay == null ? settings : settings.replay(replay);
  }

  private Verdict check(Settings settings, IntConsumer progress) {
    if (engine != null) {
      String name = engine;
      return Check.run(
          () ->
              new EngineSubject(
                  name,
                  LoopClasses.instances(
                      name, LoopClasses.loader(classPath), JsEngine.class, "an engine")),
          settings,
          progress);
    }
    if (runtime == null) {
      return Check.run(
          () ->
              loop == null
                  ? LoopSubject.of(() -> new ReferenceLoop().withoutWarnings())
                  : LoopClasses.subject(loop, LoopClasses.loader(classPath)),
          settings,
          progress);
    }
    String commandLine = runtime;
    try (RuntimeLauncher launcher = new RuntimeLauncher()) {
      return Check.run(() -> RuntimeSubject.of(launcher, commandLine), settings, progress);
    }
  }

  /**
   * Returns the command line that repeats this check. It has the user's own options, without --json
   * and --report.
   *
   * @param narrowed a value for the option {@code only} or {@code replay}, to repeat just one
   *     failure. If there is one, the user's own values for both options are dropped
   */
  private String again(Map<String, String> narrowed) {
    List<String> words = new ArrayList<>(Launcher.words());
    words.add("check");
    Set<String> dropped =
        narrowed.isEmpty()
            ? Set.of("--json", "--report")
            : Set.of("--json", "--report", "--only", "--replay");
    for (CommandLine.Model.OptionSpec option :
        requireNonNull(command).commandLine().getParseResult().matchedOptionsSet()) {
      if (!dropped.contains(option.longestName())) {
        words.add(option.longestName());
        words.addAll(
            option.arity().max() == 0
                ? List.of()
                : List.of(String.join(",", option.originalStringValues())));
      }
    }
    narrowed.forEach((name, value) -> words.addAll(List.of("--" + name, value)));
    return Shell.inUse().command(words);
  }

  private static JsonNode toJson(Verdict verdict, Outputs outputs) {
    ObjectMapper mapper = new ObjectMapper();
    ObjectNode top =
        mapper
            .createObjectNode()
            .put("subject", verdict.subject())
            .put("conforms", verdict.conforms())
            .put("scenarios", verdict.scenarios());
    ArrayNode rules = top.putArray("rules");
    for (Verdict.RuleResult result : verdict.rules()) {
      ObjectNode rule =
          rules
              .addObject()
              .put("id", result.rule().id())
              .put("level", result.rule().level().name())
              .put("status", result.status().toString());
      if (result.known()) {
        rule.put("known", true);
      }
      result.followsFrom().ifPresent(cause -> rule.put("followsFrom", cause.id()));
      if (!result.reason().isEmpty()) {
        rule.put("reason", result.reason());
      }
      result
          .failure()
          .ifPresent(
              failure ->
                  rule.put("message", outputs.report(verdict.subject(), failure))
                      .put("what", failure.what())
                      .put("fixture", failure.fixture().orElse(null))
                      .put("script", failure.script())
                      .put("ending", failure.ending())
                      .<ObjectNode>set("remarks", mapper.valueToTree(failure.remarks()))
                      .<ObjectNode>set("node", mapper.valueToTree(failure.outputs().node()))
                      .set("got", mapper.valueToTree(failure.outputs().got())));
    }
    top.set(
        "causes",
        mapper.valueToTree(
            verdict.failures().stream().map(failure -> failure.rule().id()).toList()));
    Reach reach = verdict.reach();
    ObjectNode reached = top.putObject("reached");
    ObjectNode queues = reached.putObject("queues");
    reach.queues().forEach((kind, count) -> queues.put(ScenarioJson.nameOf(kind), count));
    ObjectNode chains = reached.putObject("chains");
    reach.chains().forEach((kind, count) -> chains.put(ScenarioJson.nameOf(kind), count));
    reached
        .put("notEarlyMs", reach.notEarlyMs())
        .put("notLateMs", reach.notLateMs())
        .put("handOvers", reach.handOvers());
    top.set("faults", mapper.valueToTree(verdict.faults()));
    return top.set("notes", mapper.valueToTree(verdict.notes()));
  }
}
