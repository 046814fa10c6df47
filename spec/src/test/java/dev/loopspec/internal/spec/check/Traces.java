package dev.loopspec.internal.spec.check;

import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Builds traces from text, for boundary cases that a real run cannot be made to hit. */
final class Traces {
  private Traces() {}

  /**
   * Builds a trace from text such as {@code main +a:timeout:5 | @6 a | ended}. Each part between
   * the bars is one run of a callback. It has the callback's name, followed by the calls that the
   * callback makes.
   *
   * <pre>{@code
   * +a:timeout:5   schedules a timeout of 5 ms, and names it a
   * -a  ~a         cancels a, refreshes a
   * !a  ^a         unrefs a, refs a
   * a'             as a run's name: a runs on another thread
   * a?             as a run's name: the handler a gets a different object than was thrown
   * }</pre>
   *
   * <p>A word such as {@code @5.5} sets the clock, in milliseconds, for the words that follow it.
   * The last part may be "ended" or "stalled", which says how the trace ends. If the text starts
   * with "[none]", the program has no handlers for errors or rejections. If it starts with
   * "[late]", the program also listens for {@code 'rejectionHandled'}.
   */
  static Trace parse(String text) {
    List<Callback> callbacks = new ArrayList<>(List.of(Callback.of(Kind.MAIN)));
    List<String> names = new ArrayList<>(List.of("main"));
    List<Step> schedules = new ArrayList<>();
    List<Event> events = new ArrayList<>();
    Trace.Ending ending = Trace.Ending.CUT;
    long now = 0;
    for (String run : text.replaceFirst("^\\[\\w+] ", "").split("\\|", -1)) {
      int running = -1;
      for (String word : run.strip().split(" +", -1)) {
        String[] parts = word.substring(1).split(":", -1);
        int op = "+-~!^".indexOf(word.charAt(0));
        if (word.startsWith("@")) {
          now = Math.round(Double.parseDouble(parts[0]) * 1e6);
        } else if (op >= 0) {
          if (op == 0) {
            schedules.add(Step.of(Step.Op.SCHEDULE, names.size()));
            names.add(parts[0]);
            callbacks.add(
                new Callback(
                    Kind.valueOf(parts[1].toUpperCase(Locale.ROOT)),
                    parts.length > 2 ? Double.parseDouble(parts[2]) : 0,
                    text.startsWith("[late]") && parts[1].equals("rejection")
                        ? List.of(List.of(), List.of())
                        : List.of()));
          }
          events.add(
              Event.at(
                  List.of(
                          Event.Type.SCHEDULE,
                          Event.Type.CANCEL,
                          Event.Type.REFRESH,
                          Event.Type.UNREF,
                          Event.Type.REF)
                      .get(op),
                  names.indexOf(parts[0]),
                  now));
        } else if (names.contains(word.replaceAll("['?]", ""))) {
          running = names.indexOf(word.replaceAll("['?]", ""));
          events.add(
              Event.at(
                  word.endsWith("'")
                      ? Event.Type.BEGIN_ELSEWHERE
                      : word.endsWith("?") ? Event.Type.BEGIN_WITH_OTHER_OBJECT : Event.Type.BEGIN,
                  running,
                  now));
        } else {
          ending = Trace.Ending.valueOf(word.toUpperCase(Locale.ROOT));
        }
      }
      if (running >= 0) {
        events.add(Event.at(Event.Type.END, running, now));
      }
    }
    Scenario scenario = holding(callbacks, schedules);
    return new Trace(
        text.startsWith("[none]") ? new Scenario(scenario.callbacks(), false, false) : scenario,
        events,
        ending);
  }

  /**
   * The checker reads only the kinds and delays from a scenario, so it does not matter which
   * callback schedules which.
   */
  static Scenario holding(List<Callback> callbacks, List<Step> schedules) {
    List<Callback> all = new ArrayList<>(callbacks);
    // A throw ends its callback, so it must be the last step.
    all.set(
        0,
        new Callback(
            Kind.MAIN,
            0,
            List.of(
                schedules.stream()
                    .sorted(
                        Comparator.comparing(step -> all.get(step.value()).kind() == Kind.ERROR))
                    .toList())));
    return new Scenario(
        all,
        all.stream().anyMatch(callback -> callback.kind() == Kind.ERROR),
        all.stream().anyMatch(callback -> callback.kind() == Kind.REJECTION));
  }
}
