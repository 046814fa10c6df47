package dev.loopspec.cli.explain;

import dev.loopspec.internal.conformance.report.html.Html;
import dev.loopspec.internal.conformance.report.html.Lane;
import dev.loopspec.internal.conformance.report.html.Timeline;
import dev.loopspec.internal.conformance.text.Names;
import dev.loopspec.oracle.Order;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Writes the HTML for stepping through a run. There is one step for each callback, which lists the
 * callbacks that are still queued after it. The page's script shows one step at a time, and moves a
 * marker along the timeline.
 */
final class Stepper {
  private static final int MOST_NAMED = 12;

  /**
   * The kinds of callback that wait in no queue: the main script, and the handlers that are called
   * directly when {@code process} emits an event.
   */
  private static final Set<Kind> NEVER_QUEUED =
      Set.of(Kind.MAIN, Kind.ERROR, Kind.BEFORE_EXIT, Kind.EXIT);

  private final Scenario scenario;
  private final List<String> places;
  private final Set<Integer> waiting = new LinkedHashSet<>();
  private final Set<Integer> cancelled = new HashSet<>();

  private Stepper(Scenario scenario, List<String> places) {
    this.scenario = scenario;
    this.places = places;
  }

  /** Returns the Back and Next buttons, and one step for each callback that the timeline draws. */
  static Html draw(Order order, List<String> places, Timeline timeline) {
    Stepper stepper = new Stepper(order.trace().scenario(), places);
    List<Order.Run> printers = order.printers();
    List<Html> steps = new ArrayList<>();
    int ended = 0;
    int printed = 0;
    for (Event event : order.trace().events()) {
      stepper.follow(event);
      if (event.type() == Event.Type.END && ended < order.runs().size()) {
        Order.Run run = order.runs().get(ended);
        while (printed < printers.size() && printers.get(printed).equals(run)) {
          printed++;
        }
        if (timeline.draws(ended++)) {
          steps.add(stepper.step(run, printed));
        }
      }
    }
    return Html.of(
        """
        <div class="stepper"><p><button type="button" class="back">Back</button>
        <button type="button" class="next">Next</button> <span class="position quiet"></span></p>
        <div aria-live="polite">%s</div><p class="so-far"></p></div>""",
        Html.join(steps.stream()));
  }

  private void follow(Event event) {
    int id = event.callback();
    if (event.type() == Event.Type.CANCEL) {
      cancelled.add(id);
      waiting.remove(id);
    } else if (event.isBegin()) {
      waiting.remove(id);
    } else if (isQueuedBy(event)
        && !cancelled.contains(id)
        && !NEVER_QUEUED.contains(scenario.kind(id))) {
      waiting.remove(id);
      waiting.add(id);
    }
  }

  private boolean isQueuedBy(Event event) {
    return event.type() == Event.Type.SCHEDULE
        || event.type() == Event.Type.REFRESH
        || (event.type() == Event.Type.END && scenario.kind(event.callback()) == Kind.INTERVAL);
  }

  private Html step(Order.Run run, int linesPrinted) {
    Map<String, List<Integer>> queues =
        waiting.stream()
            .collect(Collectors.groupingBy(this::queueOf, LinkedHashMap::new, Collectors.toList()));
    return Html.of(
        "<div class=\"step\" data-printed=\"%s\" hidden><p>After <b>%s</b>, %s, %s</p><dl>%s</dl></div>",
        linesPrinted,
        name(run.callback(), run.run()),
        run.turn() == 0 ? "before the first turn" : "in turn " + run.turn(),
        waiting.isEmpty()
            ? "nothing is waiting."
            : waiting.size() == 1
                ? "1 callback is waiting:"
                : waiting.size() + " callbacks are waiting:",
        Html.join(
            queues.entrySet().stream().map(queue -> queue(queue.getKey(), queue.getValue()))));
  }

  private Html queue(String title, List<Integer> callbacks) {
    return Html.of(
        "<dt>%s (%s)</dt><dd>%s%s</dd>",
        title,
        callbacks.size(),
        callbacks.stream()
            .limit(MOST_NAMED)
            .map(id -> name(id, 0))
            .collect(Collectors.joining("; ")),
        Html.when(callbacks.size() > MOST_NAMED, " and %s more", callbacks.size() - MOST_NAMED));
  }

  private String queueOf(int id) {
    return switch (scenario.kind(id).queue()) {
      case TICK -> "ticks";
      case MICROTASK -> "microtasks";
      case REJECTION -> "rejections";
      default -> Lane.of(scenario.kind(id)).title;
    };
  }

  private String name(int id, int run) {
    String place = id < places.size() ? places.get(id) : "";
    boolean prints =
        scenario.callback(id).steps(run).stream().anyMatch(step -> !step.printed().isEmpty());
    return place.isEmpty()
        ? Names.withKind(scenario, id, run)
        : (prints ? Names.withKind(scenario, id, run) : scenario.kind(id).noun())
            + " ("
            + place
            + ")";
  }
}
