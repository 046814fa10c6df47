package dev.loopspec.cli.explain;

import dev.loopspec.internal.conformance.report.html.Html;
import dev.loopspec.internal.conformance.report.html.Lane;
import dev.loopspec.internal.conformance.text.Names;
import dev.loopspec.oracle.Order;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Steps through a run, with what waits in each queue. Radio buttons do that with no script. */
final class Stepper {
  private static final int MOST_STEPS = 100;
  private static final int MOST_NAMED = 12;

  private final Scenario scenario;
  private final List<String> places;
  private final Set<Integer> waiting = new LinkedHashSet<>();

  private Stepper(Scenario scenario, List<String> places) {
    this.scenario = scenario;
    this.places = places;
  }

  static Html draw(String group, Order order, List<String> places) {
    Stepper stepper = new Stepper(order.trace().scenario(), places);
    List<Html> steps = new ArrayList<>();
    for (Event event : order.trace().events()) {
      stepper.follow(event);
      if (event.type() == Event.Type.END
          && steps.size() < Math.min(MOST_STEPS, order.runs().size())) {
        steps.add(stepper.step(group, steps.size(), order.runs().get(steps.size())));
      }
    }
    return Html.of(
        "<details><summary>Step through this run</summary><div class=\"stepper\" role=\"radiogroup\" aria-label=\"Steps\">%s</div></details>",
        Html.join(steps.stream()));
  }

  private void follow(Event event) {
    int id = event.callback();
    if (event.type() == Event.Type.SCHEDULE || event.type() == Event.Type.REFRESH) {
      waiting.remove(id);
      waiting.add(id);
    } else if (event.type() == Event.Type.CANCEL
        || (event.isBegin() && scenario.kind(id) != Kind.INTERVAL)) {
      waiting.remove(id);
    }
  }

  private Html step(String group, int index, Order.Run run) {
    Map<String, List<Integer>> queues =
        waiting.stream()
            .collect(Collectors.groupingBy(this::queueOf, LinkedHashMap::new, Collectors.toList()));
    return Html.of(
        "<label><input type=\"radio\" name=\"%s\"%s>%s</label><div class=\"step\"><p>After <b>%s</b>, %s%s</p><dl>%s</dl></div>",
        group,
        Html.when(index == 0, " checked"),
        index + 1,
        name(run.callback(), run.run()),
        run.turn() == 0 ? "before the first turn" : "in turn " + run.turn(),
        queues.isEmpty() ? ", nothing waits." : ", these wait:",
        Html.join(
            queues.entrySet().stream()
                .map(
                    queue ->
                        Html.of(
                            "<dt>%s</dt><dd>%s%s</dd>",
                            queue.getKey(),
                            queue.getValue().stream()
                                .limit(MOST_NAMED)
                                .map(id -> name(id, 0))
                                .collect(Collectors.joining(", ")),
                            Html.when(
                                queue.getValue().size() > MOST_NAMED,
                                " and %s more",
                                queue.getValue().size() - MOST_NAMED)))));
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
    return Names.withKind(scenario, id, run) + (place.isEmpty() ? "" : " (" + place + ")");
  }
}
