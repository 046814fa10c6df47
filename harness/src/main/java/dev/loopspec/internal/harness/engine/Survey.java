package dev.loopspec.internal.harness.engine;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.harness.UnusableSubjectException;
import dev.loopspec.spi.Capability;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The features that were detected in a JavaScript engine.
 *
 * @param capabilities which of Node's functions and events the engine has
 * @param host the JavaScript source of the Host object, which gives {@code player.cjs} a way to
 *     print, read the clock and sleep on this engine
 * @param name the name and version that the engine reports, or an empty string
 * @param isLikeNode whether the engine has all the Node APIs that {@code recorder.cjs} needs
 */
record Survey(Set<Capability> capabilities, String host, String name, boolean isLikeNode) {

  private static final String AFTER_AWAIT =
      "async function (body) { await Promise.resolve(); body(); }";
  private static final String SLEEP =
      "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ";
  static final String CAN_SLEEP = SLEEP + "1) === 'timed-out'";
  private static final String HAS_PORTS =
      "MessageChannel && new (require('worker_threads').MessageChannel)().port1.on";
  private static final String LIKE_NODE =
      "process.versions.node && process.hrtime && process.cpuUsage && require('fs').readSync";
  private static final String NAME =
      "process.versions.bun ? 'Bun ' + process.versions.bun : process.versions.deno"
          + " ? 'Deno ' + process.versions.deno : process.versions.node && 'Node ' + process.versions.node";

  /**
   * Expressions that read a clock in nanoseconds. The first expression that works is used, so the
   * expressions that load the fewest modules come first.
   */
  private static final List<String> CLOCKS =
      List.of(
          "performance.now() * 1e6",
          "(function (time) { return time[0] % 1e6 * 1e9 + time[1]; })(process.hrtime())",
          "(Date.now() - " + System.currentTimeMillis() + ") * 1e6");

  private static final Map<Capability, String> FUNCTIONS =
      Map.ofEntries(
          Map.entry(Capability.TIMEOUT, "setTimeout"),
          Map.entry(Capability.INTERVAL, "setInterval"),
          Map.entry(Capability.IMMEDIATE, "setImmediate"),
          Map.entry(Capability.TICK, "process.nextTick"),
          Map.entry(Capability.MICROTASK, "queueMicrotask"),
          Map.entry(Capability.PROMISES, "Promise.resolve"),
          Map.entry(Capability.IO, HAS_PORTS),
          Map.entry(Capability.CLOSE, HAS_PORTS),
          Map.entry(Capability.BACKGROUND_IO, "require('fs').stat"),
          Map.entry(Capability.PENDING, "require('net').connect"),
          Map.entry(Capability.CANCEL_TIMER, "clearTimeout"),
          Map.entry(Capability.CANCEL_IMMEDIATE, "clearImmediate"),
          Map.entry(Capability.REFRESH, "setTimeout(function () {}, 1).refresh"),
          Map.entry(Capability.UNREF_TIMER, "setTimeout(function () {}, 1).unref"),
          Map.entry(Capability.UNREF_IMMEDIATE, "setImmediate(function () {}).unref"));

  /**
   * {@code process.on} accepts any event name, even one that the engine never emits. So we run a
   * script for each event, to see whether the engine really emits that event.
   */
  private static final Map<Capability, List<String>> EVENTS =
      Map.of(
          Capability.AWAIT,
          List.of("(" + AFTER_AWAIT + "); yes();"),
          Capability.ERRORS,
          List.of(
              "process.on('uncaughtException', yes); throw new Error();",
              "process.on('uncaughtException', yes); setTimeout(function () { throw new Error(); }, 1);"),
          Capability.REJECTIONS,
          List.of(
              "process.on('unhandledRejection', yes); Promise.reject(new Error()); setTimeout(function () {}, 1);"),
          Capability.REJECTION_HANDLED,
          List.of(
              """
              process.on('unhandledRejection', function () {});
              process.on('rejectionHandled', yes);
              var promise = Promise.reject(new Error());
              setTimeout(function () { promise.then(null, function () {}); setTimeout(function () {}, 1); }, 1);"""),
          Capability.BEFORE_EXIT,
          List.of("process.on('beforeExit', yes);"),
          Capability.EXIT,
          List.of(
              "if (process.exit) process.on('exit', yes);",
              "process.on('exit', yes); if (process.exit) process.exit();"));

  /**
   * Runs small scripts on the engine, to find out what it supports.
   *
   * @throws UnusableSubjectException if the engine has no clock that advances
   */
  static Survey of(String name, Dialect dialect, boolean isEmbedded) {
    Map<String, String> answers =
        dialect.ask(
            Stream.of(
                    CLOCKS.stream().map(Survey::leastStepOf),
                    FUNCTIONS.values().stream(),
                    Stream.of(CAN_SLEEP, LIKE_NODE, NAME))
                .flatMap(Function.identity())
                .toList());
    Set<Capability> has = EnumSet.of(Capability.ENDS_WHEN_IDLE);
    FUNCTIONS.keySet().stream()
        .filter(one -> answers.containsKey(FUNCTIONS.get(one)))
        .forEach(has::add);
    EVENTS.forEach(
        (capability, scripts) -> {
          if (scripts.stream().anyMatch(dialect::confirms)) {
            has.add(capability);
          }
        });
    String clock =
        CLOCKS.stream()
            .filter(one -> answers.containsKey(leastStepOf(one)))
            .findFirst()
            .orElseThrow(
                () ->
                    new UnusableSubjectException(
                        "'" + name + "' has no working clock; the kit needs at least Date.now",
                        null));
    // The grain is the resolution of the clock. Add 10% to the smallest step that was seen, because
    // the steps of a coarse clock vary a little. On Windows they are 15 or 16 ms.
    long grain = (long) (1.1 * Double.parseDouble(requireNonNull(answers.get(leastStepOf(clock)))));
    String host =
        "{ print: "
            + dialect.printer()
            + ", now: function () { return Math.round("
            + clock
            + "); }, grain: "
            + grain
            + (answers.containsKey(CAN_SLEEP)
                ? ", sleep: function (ms) { " + SLEEP + "ms); }"
                : isEmbedded
                    ? ", sleep: function (ms) { this.print('" + EngineRun.SLEEP + "' + ms); }"
                    : "")
            + (has.contains(Capability.AWAIT) ? ", afterAwait: " + AFTER_AWAIT : "")
            + " }";

    return new Survey(
        Collections.unmodifiableSet(has),
        host,
        answers.getOrDefault(NAME, ""),
        answers.containsKey(LIKE_NODE)
            && answers.containsKey(CAN_SLEEP)
            && has.contains(Capability.BEFORE_EXIT));
  }

  private static String leastStepOf(String clock) {
    return "leastStep(function () { return " + clock + "; })";
  }
}
