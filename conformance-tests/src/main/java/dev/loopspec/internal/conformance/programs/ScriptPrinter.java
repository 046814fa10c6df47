package dev.loopspec.internal.conformance.programs;

import dev.loopspec.internal.conformance.text.Escape;
import dev.loopspec.internal.spec.edits.Edits;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Converts a scenario, which is a test program in the form of data, to a script that Node can run.
 */
public final class ScriptPrinter {
  private static final int WIDTH = 100;
  private static final int WIDTH_OF_ROUNDS = 110;
  private static final Map<String, String> HELPERS =
      new TreeMap<>(
          Map.of(
              "afterAwait",
              "const afterAwait = async (callback) => { await Promise.resolve(); callback(); };",
              "block",
              "const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);",
              "close",
              "const close = (callback) => new MessageChannel().port1.on('close', callback).close();",
              "closeSocket",
              "const closeSocket = (callback) => require('net').connect('./no-such-socket').on('error', () => {}).on('close', callback).destroy();",
              "pending",
              "const pending = (callback) => require('net').connect('./no-such-socket').on('error', callback);",
              "reject",
              "const reject = (cause) => Object.assign(Promise.reject(new Error('boom', { cause })), { cause });",
              "ready",
              "const ready = (callback) => { const c = new MessageChannel(); c.port1.once('message', callback); c.port2.postMessage(0); };"));

  /**
   * The JavaScript code for a scenario, in two parts.
   *
   * @param setUp the helper functions and process handlers, which a script needs only once
   * @param statements the scenario's variable declarations and its main script
   */
  private record Parts(List<String> setUp, List<String> statements) {}

  private final Scenario scenario;
  private final Function<Step, String> printing;
  private final String addedToDelays;
  private final Set<Integer> named;
  private final Set<String> helpers = new TreeSet<>();
  private final Set<String> variables = new TreeSet<>();

  /**
   * The code of each callback, by id. The code of a callback contains the code of the callbacks
   * that it schedules. Those have higher ids, so the array is filled from the end.
   */
  private final String[] code;

  private ScriptPrinter(Scenario scenario, Function<Step, String> printing, String addedToDelays) {
    this.printing = printing;
    this.addedToDelays = addedToDelays;
    this.scenario = scenario;
    this.named =
        scenario
            .steps()
            .filter(step -> step.op().hasTarget() && step.op() != Step.Op.SCHEDULE)
            .map(Step::value)
            .collect(Collectors.toSet());
    this.code = new String[scenario.size()];
  }

  /** Returns the script. Every line ends with a newline. */
  public static String print(Scenario scenario) {
    Parts parts = new ScriptPrinter(scenario, ScriptPrinter::printing, "").parts();
    return Stream.concat(parts.setUp.stream(), parts.statements.stream())
        .collect(Collectors.joining("\n", "", "\n"));
  }

  /**
   * Returns the script of a large program that repeats a small scenario. The script has a function
   * for one repetition (a "round"), and the code that calls that function.
   */
  static String print(Rounds rounds) {
    String scattered =
        rounds.spreadMs() == 1 ? "" : " + i * i % " + Rounds.SCATTER + " % " + rounds.spreadMs();
    Parts rivals = new ScriptPrinter(rivalsOf(rounds), ScriptPrinter::printing, "").parts();
    List<String> next = next(rounds, rivals);
    Parts unit =
        new ScriptPrinter(
                labelled(rounds.unit(), !next.isEmpty()),
                step ->
                    step.equals(Rounds.NEXT) ? "next(i)" : "console.log('" + step.text() + "' + i)",
                scattered)
            .parts();
    List<String> lines =
        new ArrayList<>(
            Stream.concat(rivals.setUp.stream(), unit.setUp.stream()).distinct().toList());
    lines.add("const N = " + rounds.size() + ";");
    lines.add("function round(i) " + packed(unit.statements));
    if (!next.isEmpty()) {
      lines.add("function next(i) " + packed(next));
    }
    lines.addAll(bystanders(rounds.bystanders()));
    int first = rounds.startedByMain();
    if (first > 0) {
      lines.add(
          first == 1
              ? "round(0);"
              : "for (let i = 0; i < "
                  + (first == rounds.size() ? "N" : first)
                  + "; i++) round(i);");
    }
    return String.join("\n", lines) + "\n";
  }

  /**
   * Returns the body of the script's function {@code next(i)}, which implements the step {@link
   * Rounds#NEXT}: it starts the rounds that follow round {@code i}.
   */
  private static List<String> next(Rounds rounds, Parts rivals) {
    List<String> next = new ArrayList<>();
    if (!rounds.rivals().isEmpty()) {
      next.add("if (i === 0 || i === N - 1) { " + String.join(" ", rivals.statements) + " }");
    }
    if (rounds.bystanders().role() == Bystanders.Role.REFRESHED) {
      next.add("timers.forEach((timer) => timer.refresh());");
    } else if (rounds.bystanders().role() == Bystanders.Role.CANCELLED) {
      next.add("if (i === N - 1) timers.forEach(clearTimeout);");
    }
    if (rounds.startedByMain() > 0 && rounds.startedByMain() < rounds.size()) {
      next.add(furtherRounds(rounds.growth()));
    }
    return next;
  }

  private static String furtherRounds(Growth growth) {
    int every = growth.every();
    if (every == 1 && growth.adds() == 1) {
      return "if (i + " + growth.first() + " < N) round(i + " + growth.first() + ");";
    }
    String from =
        growth.first()
            + " + "
            + (every == 1 ? "i" : "Math.floor(i / " + every + ")")
            + " * "
            + growth.adds();
    return (every == 1 ? "" : "if ((i + 1) % " + every + " === 0) ")
        + "for (let k = "
        + from
        + ", end = k + "
        + growth.adds()
        + "; k < end && k < N; k++) round(k);";
  }

  private static List<String> bystanders(Bystanders bystanders) {
    if (bystanders.delays().isEmpty()) {
      return List.of();
    }
    if (bystanders.role() != Bystanders.Role.STARTS_ROUNDS) {
      return List.of(
          "const timers = "
              + bystanders.delays()
              + ".map((ms) => setTimeout(() => console.log(ms + 'ms'), ms));");
    }
    return List.of(
        "let runs = 0;",
        bystanders.kind() == Kind.INTERVAL
            ? "const interval = setInterval(() => { console.log('run' + runs); if (runs === N - 1) clearInterval(interval); round(runs++); }, "
                + bystanders.delays().get(0)
                + ");"
            : "process.on('beforeExit', () => { console.log('run' + runs); if (runs < N) round(runs++); });");
  }

  private static Scenario labelled(Scenario unit, boolean keepsNext) {
    return unit.with(
        IntStream.range(0, unit.size())
            .mapToObj(
                id ->
                    id == 0
                        ? unit.callback(0)
                        : unit.callback(id)
                            .mapRuns(
                                run ->
                                    Stream.concat(
                                            Stream.of(Step.log(Edits.label(id))),
                                            run.stream()
                                                .filter(
                                                    step -> keepsNext || !step.equals(Rounds.NEXT)))
                                        .toList()))
            .toList());
  }

  private static Scenario rivalsOf(Rounds rounds) {
    Draft draft = new Draft();
    for (Kind kind : rounds.rivals()) {
      draft.step(
          draft.add(0, kind, Rounds.rival(kind).delayMs()), Step.log(Rounds.rivalLabel(kind)));
    }
    if (rounds.rivals().contains(Kind.TIMEOUT)) {
      draft.block(0, Rounds.RIVAL_BLOCK_MS);
    }
    return draft.scenario();
  }

  /** Statements in braces, on as few lines as will hold them. */
  private static String packed(List<String> statements) {
    List<String> lines = new ArrayList<>();
    for (String statement : statements) {
      String flat = statement.replaceAll("\\n\\s*", " ");
      boolean fits =
          !lines.isEmpty()
              && lines.get(lines.size() - 1).length() + flat.length() < WIDTH_OF_ROUNDS;
      lines.add(fits ? lines.remove(lines.size() - 1) + " " + flat : flat);
    }
    return lines.size() == 1
        ? "{ " + lines.get(0) + " }"
        : "{\n" + String.join("\n", lines).indent(2) + "}";
  }

  private static String printing(Step step) {
    return (step.op() == Step.Op.LOG ? "console.log(" : "process.stdout.write(")
        + quote(step.text())
        + ")";
  }

  private Parts parts() {
    for (int id = scenario.size() - 1; id > 0; id--) {
      code[id] = function(id);
    }
    List<String> main = statements(scenario.callback(0).steps(0));
    List<String> lines = new ArrayList<>(helpers.stream().map(HELPERS::get).toList());

    if (scenario.handlesErrors()) {
      lines.add("process.on('uncaughtException', (error) => error.cause());");
    }
    if (scenario.handlesRejections()) {
      lines.add("process.on('unhandledRejection', (error) => error.cause());");
    }
    if (scenario.hearsOfLateHandling()) {
      lines.add("process.on('rejectionHandled', (promise) => promise.cause?.());");
    }
    Stream<String> declared =
        variables.isEmpty()
            ? Stream.empty()
            : Stream.of("let " + String.join(", ", variables) + ";");
    return new Parts(lines, Stream.concat(declared, main.stream()).toList());
  }

  private String function(int id) {
    List<List<Step>> runs = scenario.callback(id).runs();
    if (runs.stream().distinct().count() <= 1) {
      return arrow(statements(scenario.callback(id).steps(0)));
    }
    String counter = Edits.label(id) + "Runs";
    variables.add(counter + " = 0");
    List<String> body = new ArrayList<>(List.of(counter + "++;"));
    for (int run = 0; run < runs.size(); run++) {
      body.add("if (" + counter + " === " + (run + 1) + ") " + block(statements(runs.get(run))));
    }
    return arrow(body);
  }

  private static String arrow(List<String> body) {
    boolean isExpression =
        body.size() == 1 && !body.get(0).startsWith("throw ") && !body.get(0).contains("\n");
    return "() => "
        + (isExpression ? body.get(0).substring(0, body.get(0).length() - 1) : block(body));
  }

  private static String block(List<String> body) {
    String line = String.join(" ", body);
    return body.isEmpty()
        ? "{}"
        : line.length() <= WIDTH - 25 && !line.contains("\n")
            ? "{ " + line + " }"
            : "{\n" + String.join("\n", body).indent(2) + "}";
  }

  private List<String> statements(List<Step> steps) {
    List<String> statements = new ArrayList<>();
    long blocked = 0;
    for (int index = 0; index < steps.size(); index++) {
      Step step = steps.get(index);
      // Blocking the thread for a long time is stored as several BLOCK steps in a row. Print them
      // as one call.
      blocked = step.op() == Step.Op.BLOCK ? blocked + step.value() : 0;
      if (blocked == 0 || index + 1 == steps.size() || steps.get(index + 1).op() != Step.Op.BLOCK) {
        statements.add(statement(step, blocked) + ";");
      }
    }
    return statements;
  }

  private String statement(Step step, long blockedMs) {
    int id = step.value();
    return switch (step.op()) {
      case LOG, WRITE -> printing.apply(step);
      case BLOCK -> helper("block") + "(" + blockedMs + ")";
      case SCHEDULE -> (named.contains(id) ? handle(id) + " = " : "") + schedule(id);
      case CANCEL ->
          scenario.kind(id) == Kind.REJECTION
              ? handle(id) + "?.catch(() => {})"
              : (scenario.kind(id).isTimer() ? "clearTimeout(" : "clearImmediate(")
                  + handle(id)
                  + ")";
      case REFRESH, REF, UNREF ->
          handle(id) + "?." + step.op().name().toLowerCase(Locale.ROOT) + "()";
      case EXIT -> "process.exit()";
    };
  }

  private String handle(int id) {
    String name = "the" + Edits.label(id).toUpperCase(Locale.ROOT);
    variables.add(name);
    return name;
  }

  private String helper(String name) {
    helpers.add(name);
    return name;
  }

  private String schedule(int id) {
    String body = code[id];
    code[id] = "";
    String delay =
        BigDecimal.valueOf(scenario.callback(id).delayMs()).stripTrailingZeros().toPlainString()
            + addedToDelays;
    return switch (scenario.kind(id)) {
      case TIMEOUT -> "setTimeout(" + body + ", " + delay + ")";
      case INTERVAL -> "setInterval(" + body + ", " + delay + ")";
      case IMMEDIATE -> "setImmediate(" + body + ")";
      case TICK -> "process.nextTick(" + body + ")";
      case MICROTASK -> "queueMicrotask(" + body + ")";
      case REACTION -> "Promise.resolve().then(" + body + ")";
      case AWAIT -> helper("afterAwait") + "(" + body + ")";
      case READY -> helper("ready") + "(" + body + ")";
      case IO, SOCKET -> "require('fs').stat('.', " + body + ")";
      case PENDING -> helper("pending") + "(" + body + ")";
      // A close callback that throws is attached to a socket, not to a message port. Node would
      // catch an error from a port's listener, and throw it again from a tick.
      case CLOSE -> helper(throwsError(id) ? "closeSocket" : "close") + "(" + body + ")";
      case ERROR -> "throw new Error('boom', { cause: " + body + " })";
      case REJECTION ->
          scenario.callback(id).runs().size() > 1
              ? helper("reject") + "(" + body + ")"
              : "Promise.reject(new Error('boom', { cause: " + body + " }))";
      case BEFORE_EXIT -> "process.on('beforeExit', " + body + ")";
      case EXIT -> "process.on('exit', " + body + ")";
      case MAIN -> throw new IllegalArgumentException("nothing schedules the main script");
    };
  }

  private boolean throwsError(int id) {
    return scenario.callback(id).runs().stream()
        .flatMap(List::stream)
        .anyMatch(
            step -> step.op() == Step.Op.SCHEDULE && scenario.kind(step.value()) == Kind.ERROR);
  }

  private static String quote(String text) {
    return "'" + Escape.text(text.replace("\\", "\\\\").replace("'", "\\'")) + "'";
  }
}
