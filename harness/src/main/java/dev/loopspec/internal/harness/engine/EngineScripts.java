package dev.loopspec.internal.harness.engine;

import dev.loopspec.internal.harness.Patience;
import dev.loopspec.internal.harness.Scripts;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Runs scripts that were written for Node on another engine, and finds out which of the features
 * that they use the engine lacks.
 */
record EngineScripts(Dialect dialect) implements Scripts {
  private static final Pattern NO_CODE =
      Pattern.compile(
          "//.*|/\\*(?s:.*?)\\*/|'(?:\\\\.|[^'\\\\\\n]++)*+'|\"(?:\\\\.|[^\"\\\\\\n]++)*+\"");
  private static final Pattern REQUIRED = Pattern.compile("\\brequire\\(['\"]([^'\"\\n]+)['\"]\\)");
  private static final Pattern GLOBAL =
      Pattern.compile(
          "(?<![\\w$.])((process(\\.stdout)?|performance|Promise|AbortSignal)\\.\\w+|(set|clear)(Timeout|Interval|Immediate)"
              + "|queueMicrotask|require|module|global|globalThis|__filename|__dirname|Buffer|MessageChannel"
              + "|AbortController|EventTarget|structuredClone|fetch|TextEncoder|TextDecoder|URL)\\b(?!\\s*=[^=])");

  @Override
  public List<String> lacks(List<String> scripts) {
    List<Map<String, String>> needs = scripts.stream().map(EngineScripts::needsOf).toList();
    Set<String> has =
        dialect.ask(needs.stream().flatMap(one -> one.keySet().stream()).toList()).keySet();
    return needs.stream()
        .map(
            one ->
                one.entrySet().stream()
                    .filter(need -> !has.contains(need.getKey()))
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .orElse(""))
        .toList();
  }

  /**
   * Finds the features that a script needs. Each key is a JavaScript expression that tests for a
   * feature, and its value is the feature's name.
   */
  private static Map<String, String> needsOf(String script) {
    Map<String, String> needs = new LinkedHashMap<>();
    String code = NO_CODE.matcher(script).replaceAll("");
    GLOBAL
        .matcher(code)
        .results()
        .map(MatchResult::group)
        .forEach(name -> needs.put(name + " !== undefined", name));
    REQUIRED
        .matcher(script)
        .results()
        .forEach(
            found -> needs.put("require(" + Dialect.quote(found.group(1)) + ")", found.group()));
    if (code.contains("Atomics.wait")) {
      needs.put(Survey.CAN_SLEEP, "Atomics.wait");
    }
    // In Bun, a message port has an `on` method only once worker_threads is loaded. This script
    // does not load that module, so it counts as needing a feature that Bun lacks.
    if (code.contains("MessageChannel") && !script.contains("worker_threads")) {
      needs.put("!process.versions.bun && new MessageChannel().port1.on", "MessagePort.on()");
    }
    needs.put(
        "Function(" + Dialect.quote(script.replaceFirst("^#!", "//")) + ")",
        "newer JavaScript syntax than this engine can parse");
    return needs;
  }

  @Override
  public Printed run(String script, Duration expectedTime, int expectedLines) {
    return dialect.runAsOnNode(
        script, expectedTime.multipliedBy(2).plus(Patience.START), 2 * expectedLines + 100);
  }
}
