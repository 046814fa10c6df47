package dev.loopspec.internal.conformance.text;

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
import java.util.stream.Stream;

/** The way back from a scenario to a script that Node runs. */
public final class ScriptPrinter {
  private static final int WIDTH = 100;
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
   * A script in two parts, for one that is put into a larger one.
   *
   * @param setUp the helpers and handlers, which are needed once
   * @param statements its variables and its main script
   */
  public record Parts(List<String> setUp, List<String> statements) {}

  private final Scenario scenario;
  private final Function<Step, String> printing;
  private final String addedToDelays;
  private final Set<Integer> named;
  private final Set<String> helpers = new TreeSet<>();
  private final Set<String> variables = new TreeSet<>();

  /** Each callback's code; children come later in the list, so it is filled from the end. */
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

  /** The script, with a line end after each line. */
  public static String print(Scenario scenario) {
    Parts parts = parts(scenario, ScriptPrinter::printing, "");
    return Stream.concat(parts.setUp.stream(), parts.statements.stream())
        .collect(Collectors.joining("\n", "", "\n"));
  }

  /** The script, given the code for each step that prints and what follows each delay. */
  public static Parts parts(
      Scenario scenario, Function<Step, String> printing, String addedToDelays) {
    return new ScriptPrinter(scenario, printing, addedToDelays).parts();
  }

  /** The usual code for a step that prints. */
  public static String printing(Step step) {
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
      // A very long block takes many steps.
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
      // A port would throw its listener's error again, from a tick.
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
