package dev.loopspec.internal.harness.engine;

import dev.loopspec.internal.harness.Patience;
import dev.loopspec.internal.harness.Scripts;
import dev.loopspec.internal.harness.UnusableSubjectException;
import dev.loopspec.internal.harness.runtime.RuntimeLauncher;
import dev.loopspec.internal.harness.runtime.Transcript;
import dev.loopspec.spi.JsEngine;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Knows how a script prints a line on one JavaScript engine, and runs scripts on that engine.
 *
 * @param engines creates a new instance of the engine
 * @param function the name of the function that prints a line: {@code console.log} or {@code print}
 * @param chatter lines that the engine itself prints, whatever the script is
 */
record Dialect(Supplier<? extends JsEngine> engines, String function, Set<String> chatter) {
  private static final String CONSOLE = "console.log";
  private static final String HELLO = Transcript.MARK + "hello";
  private static final int MOST_LINES = 100_000;
  private static final String SURVEY = compact("survey.cjs");

  /**
   * Finds out whether the engine prints with {@code console.log} or with {@code print}.
   *
   * @throws UnusableSubjectException if neither function prints anything
   */
  static Dialect of(String name, Supplier<? extends JsEngine> engines) {
    String problem = "";
    for (String function : List.of(CONSOLE, "print")) {
      Scripts.Printed printed = run(engines, function + "(" + quote(HELLO) + ");");
      if (printed.lines().contains(HELLO)) {
        return new Dialect(engines, function, Set.copyOf(printed.lines()));
      }
      problem = problem.isEmpty() ? printed.problem() : problem;
      if (printed.end() == Scripts.End.HUNG) {
        break;
      }
    }
    throw new UnusableSubjectException(
        "'"
            + name
            + "' printed nothing for a script that calls console.log or print"
            + (problem.isEmpty() ? "; is it a JavaScript runtime?" : ": " + problem),
        null);
  }

  /**
   * Loads one of the kit's scripts, and removes its comment lines and indentation. That saves time,
   * because the engine parses the script for every run.
   */
  static String compact(String script) {
    return RuntimeLauncher.source(RuntimeLauncher.class, script)
        .lines()
        .map(String::strip)
        .filter(line -> !line.matches("|/[/*].*|\\*.*"))
        .collect(Collectors.joining("\n", "", "\n"));
  }

  /** A JavaScript string literal that uses only ASCII, so that it survives any encoding. */
  static String quote(String text) {
    StringBuilder out = new StringBuilder(text.length() + 2).append('\'');
    for (int at = 0; at < text.length(); at++) {
      char next = text.charAt(at);
      if (next < ' ' || next > '~' || next == '\'' || next == '\\') {
        out.append("\\u").append(HexFormat.of().toHexDigits(next));
      } else {
        out.append(next);
      }
    }
    return out.append('\'').toString();
  }

  /** The JavaScript source of a function that prints a line. */
  String printer() {
    return "function (line) { " + function + "(line); }";
  }

  /** Runs a script that was written for Node, and so prints with {@code console.log}. */
  Scripts.Printed runAsOnNode(String script, Duration limit, int mostLines) {
    String plain = script.replaceFirst("^#!", "//");
    return PrintingRun.run(
        engines,
        function.equals(CONSOLE)
            ? plain
            : "(function (console) {"
                + plain
                + "\n})({ log: function () { print([].join.call(arguments, ' ')); } });",
        limit,
        mostLines,
        chatter);
  }

  /** Runs a script, and returns whether it called {@code yes()}. */
  boolean confirms(String script) {
    String yes = "function yes() { " + function + "(" + quote(HELLO) + "); }\n";
    return run(engines, yes + script).lines().contains(HELLO);
  }

  /**
   * Evaluates the expressions in the engine, and returns a map with a key for each expression whose
   * value is truthy. A string or a number is mapped to its text, and any other value to an empty
   * string.
   */
  Map<String, String> ask(Collection<String> expressions) {
    List<String> questions = List.copyOf(new LinkedHashSet<>(expressions));
    String source =
        questions.stream()
            .map(question -> "function () { return " + question + "; }")
            .collect(
                Collectors.joining(
                    ",\n",
                    "(function () {\n" + SURVEY + "survey(" + printer() + ", [\n",
                    "]);\n})();"));
    Map<String, String> answers = new HashMap<>();
    for (String line : run(engines, source).lines()) {
      if (line.startsWith(Transcript.MARK)) {
        String[] words = (line + " ").split(" ", 3);
        answers.put(questions.get(Integer.parseInt(words[1])), words[2].strip());
      }
    }
    return answers;
  }

  private static Scripts.Printed run(Supplier<? extends JsEngine> engines, String source) {
    return PrintingRun.run(engines, source, Patience.START, MOST_LINES, Set.of());
  }
}
