package dev.loopspec.internal.conformance.verdict;

import dev.loopspec.internal.conformance.axes.Axis;
import dev.loopspec.internal.conformance.axes.Program;
import dev.loopspec.internal.harness.loop.LoopSubject;
import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Cuts a large failing run down to the callbacks around the place where it goes wrong. */
final class Excerpt {
  private static final int BEFORE = 4;
  private static final int AFTER = 4;
  private static final String MORE = "...";

  private record Begin(int callback, int run, int event) {}

  private final Program program;
  private final Trace whole;
  private final List<Begin> begins;
  private final int from;
  private final int to;

  /** The callbacks that are kept, by their number in the whole, with what each run prints. */
  private final Map<Integer, List<List<Step>>> kept = new LinkedHashMap<>();

  private Excerpt(ProbeRun run, Violation violation) {
    this.program = run.program();
    this.whole = run.trace();
    this.begins = beginsOf(whole);
    int at = (int) begins.stream().filter(begin -> begin.event < violation.event()).count();
    this.from = Math.max(0, at - BEFORE);
    this.to = Math.min(begins.size(), at + AFTER);
  }

  static Failure failure(Rule rule, ProbeRun run, Violation violation, String remark) {
    return new Excerpt(run, violation).failure(rule, violation, run.probe().axis(), remark);
  }

  private static List<Begin> beginsOf(Trace trace) {
    List<Begin> begins = new ArrayList<>();
    int[] runs = new int[trace.scenario().size()];
    for (int index = 0; index < trace.events().size(); index++) {
      Event event = trace.events().get(index);
      if (event.isBegin() && event.callback() != 0) {
        begins.add(new Begin(event.callback(), runs[event.callback()]++, index));
      }
    }
    return begins;
  }

  private Failure failure(Rule rule, Violation violation, Axis axis, String remark) {
    long start = whole.events().isEmpty() ? 0 : whole.events().get(0).from();
    List<Event> events =
        new ArrayList<>(
            List.of(Event.at(Event.Type.BEGIN, 0, start), Event.at(Event.Type.END, 0, start)));
    int offending = -1;
    for (Begin begin : begins.subList(from, to)) {
      Step label = Step.log(program.label(begin.callback, begin.run));
      List<List<Step>> runs = kept.computeIfAbsent(begin.callback, id -> new ArrayList<>());
      if (runs.isEmpty() || repeats(begin.callback)) {
        runs.add(
            to < begins.size() && begin.equals(begins.get(to - 1))
                ? List.of(label, Step.log(MORE))
                : List.of(label));
      }
      offending = begin.event == violation.event() ? events.size() : offending;
      long time = whole.events().get(begin.event).from();
      events.add(Event.at(Event.Type.BEGIN, numberOf(begin.callback), time));
      events.add(Event.at(Event.Type.END, numberOf(begin.callback), time));
    }
    int other = violation.other();
    if (other > 0) {
      int run =
          (int)
              begins.stream()
                  .filter(begin -> begin.callback == other && begin.event < violation.event())
                  .count();
      List<List<Step>> runs = kept.computeIfAbsent(other, id -> new ArrayList<>());
      if (runs.isEmpty() || repeats(other)) {
        runs.add(List.of(Step.log(program.label(other, run))));
      }
    }
    return new Failure(
        rule,
        new Trace(scenario(), events, whole.ending(), whole.detail(), -1),
        new Violation(
            violation.rule(),
            offending < 0 ? events.size() : offending,
            numberOf(violation.callback()),
            numberOf(other),
            violation.wording()),
        program.script(),
        axis == Axis.THREADS ? List.of() : nodeOrder().stream().toList(),
        Optional.empty(),
        Optional.of(axis),
        remark.isEmpty() ? List.of() : List.of(remark),
        Optional.empty(),
        false);
  }

  private boolean repeats(int callback) {
    Kind kind = whole.scenario().kind(callback);
    return kind.isTimer() || kind == Kind.BEFORE_EXIT;
  }

  private int numberOf(int callback) {
    return callback <= 0 ? callback : 2 * (List.copyOf(kept.keySet()).indexOf(callback) + 1);
  }

  /**
   * Only its labels and kinds are read. Each callback gets a parent of its own, as an error needs.
   */
  private Scenario scenario() {
    List<Callback> callbacks = new ArrayList<>();
    List<Step> main = new ArrayList<>(from > 0 ? List.of(Step.log(MORE)) : List.of());
    kept.forEach(
        (id, runs) -> {
          Callback callback = whole.scenario().callback(id);
          callbacks.add(Callback.of(Kind.TICK, Step.of(Step.Op.SCHEDULE, callbacks.size() + 2)));
          main.add(Step.of(Step.Op.SCHEDULE, callbacks.size()));
          callbacks.add(new Callback(callback.kind(), callback.delayMs(), runs));
        });
    callbacks.add(0, new Callback(Kind.MAIN, 0, List.of(main)));
    return whole.scenario().with(callbacks);
  }

  /** The same stretch of the reference loop's order, if that agrees with the loop's up to there. */
  private Optional<List<String>> nodeOrder() {
    List<Begin> node =
        beginsOf(LoopSubject.of(ReferenceLoop::onVirtualClock).play(whole.scenario()));
    if (node.size() < from
        || IntStream.range(0, from)
            .anyMatch(index -> node.get(index).callback != begins.get(index).callback)) {
      return Optional.empty();
    }
    int until = Math.min(node.size(), from + BEFORE + AFTER);
    List<String> lines = new ArrayList<>(from > 0 ? List.of(MORE) : List.of());
    node.subList(from, until).forEach(begin -> lines.add(program.label(begin.callback, begin.run)));
    lines.addAll(until < node.size() ? List.of(MORE) : List.of());
    return Optional.of(lines);
  }
}
