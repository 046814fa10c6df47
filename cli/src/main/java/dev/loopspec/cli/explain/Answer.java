package dev.loopspec.cli.explain;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loopspec.cli.terminal.Exit;
import dev.loopspec.internal.conformance.spec.Spec;
import dev.loopspec.internal.conformance.text.Line;
import dev.loopspec.internal.fixtures.ScenarioJson;
import dev.loopspec.internal.recorder.schedules.Ending;
import dev.loopspec.internal.recorder.schedules.Needs;
import dev.loopspec.rules.Rule;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What {@code explain} has found.
 *
 * @param finding the result in a sentence or two, which is printed first
 * @param json the answer for {@code --json}
 * @param outputs the script's outputs that are to be shown
 * @param status the exit status
 */
record Answer(String finding, ObjectNode json, List<Listed> outputs, int status) {

  Line.Tone tone() {
    return status == Exit.OK
        ? Line.Tone.GOOD
        : status == Exit.VIOLATION ? Line.Tone.BAD : Line.Tone.DOUBTFUL;
  }

  private static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  /** An answer that lists the script's outputs on the named runtimes. */
  static Answer list(
      String file,
      List<String> runtimes,
      List<Listed> outputs,
      List<String> incomplete,
      Duration pause) {
    String count = outputs.size() + (outputs.size() == 1 ? " output" : " outputs");
    String within =
        ", allowing Node's thread to pause for up to " + pause.toMillis() + " ms in total";
    ObjectNode json =
        object().put("complete", incomplete.isEmpty()).put("pauseLimitMs", pause.toMillis());
    incomplete.forEach(json.putArray("incomplete")::add);
    ArrayNode all = json.putArray("outputs");
    outputs.forEach(output -> describe(output, all.addObject()));
    return incomplete.isEmpty()
        ? new Answer(
            String.join(" and ", runtimes)
                + (runtimes.size() > 1 ? " permit " : " permits ")
                + count
                + " for "
                + file
                + within
                + ".",
            json,
            outputs,
            Exit.OK)
        : new Answer(
            "Incomplete: found "
                + count
                + within
                + ". There may be others, because "
                + file
                + reasons(incomplete),
            json,
            outputs,
            Exit.UNDECIDED);
  }

  /**
   * Returns a copy with a remark that the answer was double-checked only in part. The double-check
   * compares the answer with a plain run, in which loopspec controls neither Node's clock nor the
   * order of events. If the script takes too long, only the start of that run is compared.
   *
   * @param time how much of the plain run was compared
   */
  Answer comparedFor(Duration time) {
    return new Answer(
        finding
            + "\nTo double-check this list, the script was also run in Node with its real clock. That is slow for this script, so only its first "
            + time.toSeconds()
            + " s of output were double-checked.",
        json.deepCopy().put("comparedMs", time.toMillis()),
        outputs,
        status);
  }

  /**
   * Formats the reasons why the search is incomplete, as the rest of a sentence whose subject is
   * the script. Several reasons are formatted as a bulleted list.
   */
  static String reasons(List<String> incomplete) {
    return incomplete.size() == 1
        ? " " + incomplete.get(0) + "."
        : ":\n  - " + String.join("\n  - ", incomplete);
  }

  static Answer permitted(String how, Listed output) {
    ObjectNode json = object().put("verdict", "permitted");
    describe(output, json);
    return new Answer("Permitted: " + how + ".", json, List.of(output), Exit.OK);
  }

  static Answer forbidden(
      String runtimes, List<String> got, int line, Optional<Rule> rule, String why) {
    ObjectNode json = object().put("verdict", "forbidden").put("line", line).put("why", why);
    rule.ifPresent(one -> json.put("rule", one.id()));
    return new Answer(
        "Forbidden at line "
            + line
            + (line <= got.size() ? ", '" + got.get(line - 1) + "'" : "")
            + ": "
            + why
            + "."
            + rule.map(one -> "\n" + one + ": " + Spec.of(one).sentence()).orElse("")
            + "\nThis holds for "
            + runtimes
            + ", however long the script is paused.",
        json,
        List.of(),
        Exit.VIOLATION);
  }

  static Answer undecided(String why) {
    return new Answer(
        "Undecided: " + why + (why.endsWith(".") || why.contains("\n") ? "" : "."),
        object().put("verdict", "undecided").put("why", why),
        List.of(),
        Exit.UNDECIDED);
  }

  private static void describe(Listed output, ObjectNode json) {
    output.lines().forEach(json.putArray("lines")::add);
    json.put("pauseMs", output.needs().map(Needs::pauseMs).orElse(0L))
        .put("seen", output.seen().times());
    output
        .needs()
        .flatMap(Needs::slow)
        .ifPresent(slow -> json.putObject("slow").put("what", slow.what()).put("ms", slow.ms()));
    output.ending().filter(Ending::exits).ifPresent(ending -> json.put("exit", ending.status()));
    output.ending().filter(ending -> !ending.exits()).ifPresent(ending -> json.put("hangs", true));
    output.replay().ifPresent(replay -> json.put("replay", replay.text()));
    output.race().ifPresent(race -> json.put("race", race.sentences()));
    if (!output.runtimes().isEmpty()) {
      output.runtimes().forEach(json.putArray("runtimes")::add);
    }
    output
        .order()
        .ifPresent(
            order -> {
              ArrayNode why = json.putArray("why");
              order
                  .printers()
                  .forEach(
                      run ->
                          why.addObject()
                              .put("turn", run.turn())
                              .put("phase", ScenarioJson.nameOf(run.phase()))
                              .put("rule", run.rule().id()));
            });
  }
}
