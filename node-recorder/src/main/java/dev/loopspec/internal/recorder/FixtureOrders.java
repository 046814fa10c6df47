package dev.loopspec.internal.recorder;

import dev.loopspec.internal.fixtures.Fixture;
import dev.loopspec.oracle.Judgement;
import dev.loopspec.oracle.Oracle;
import dev.loopspec.oracle.Order;
import dev.loopspec.oracle.Orders;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The outputs that Node could print for a fixture. A fixture holds a program as data (a scenario),
 * together with recordings of what real Node printed for it. The outputs are computed by the {@link
 * Oracle}, without running Node.
 *
 * <p>A "pause" is time in which the event loop's thread does not run, for example during garbage
 * collection. Some outputs happen only if there is a pause.
 *
 * @param outputs the outputs, with the most likely first
 * @param incomplete the reasons why there may be other outputs; empty if there are no others within
 *     the given limit on the pause
 */
public record FixtureOrders(List<Output> outputs, List<String> incomplete) {
  /**
   * One output.
   *
   * @param lines the printed lines
   * @param order a run that prints these lines, if the oracle found one
   * @param recordings how many of the fixture's recordings contain this output
   */
  public record Output(List<String> lines, Optional<Order> order, int recordings) {}

  /**
   * Lists the outputs that need a total pause of at most the given length, and also every output
   * that was recorded.
   */
  public static FixtureOrders of(Fixture fixture, Duration pause) {
    Set<String> incomplete = new LinkedHashSet<>(doubts(fixture));
    Map<List<String>, Integer> seen = recorded(fixture);
    Map<List<String>, Optional<Order>> found = new LinkedHashMap<>();
    seen.keySet().forEach(lines -> found.put(lines, Optional.empty()));
    for (Fixture.Variant variant :
        incomplete.isEmpty() ? fixture.variants() : List.<Fixture.Variant>of()) {
      Orders orders = Oracle.orders(variant.scenario(), pause);
      for (Order order : orders.orders()) {
        found.merge(
            order.lines(),
            Optional.of(order),
            (one, other) -> one.filter(kept -> kept.pauseMs() <= order.pauseMs()).or(() -> other));
      }
      if (!orders.exhaustive()) {
        incomplete.add("has too many orders to list them all");
      }
      if (!orders.unknownRuns().isEmpty()) {
        incomplete.add(
            "may run its "
                + variant.scenario().kind(Collections.min(orders.unknownRuns())).noun()
                + " more often than in the recording, and what it would print then is unknown");
      }
    }
    found.replaceAll(
        (lines, order) ->
            order.or(
                () ->
                    only(judgements(fixture, lines), Judgement.Permitted.class)
                        .map(Judgement.Permitted::order)
                        .findFirst()));
    return new FixtureOrders(
        found.entrySet().stream()
            .map(
                entry ->
                    new Output(
                        entry.getKey(), entry.getValue(), seen.getOrDefault(entry.getKey(), 0)))
            .sorted(
                Comparator.comparingInt((Output output) -> -output.recordings())
                    .thenComparingInt(output -> output.order().map(Order::pauseMs).orElse(0)))
            .toList(),
        List.copyOf(incomplete));
  }

  /** Returns each recorded output, with the number of recordings that contain it. */
  public static Map<List<String>, Integer> recorded(Fixture fixture) {
    Map<List<String>, Integer> seen = new LinkedHashMap<>();
    recordings(fixture)
        .forEach(
            recording -> recording.orders().forEach(order -> seen.merge(order, 1, Integer::sum)));
    return seen;
  }

  private static Stream<Fixture.Recording> recordings(Fixture fixture) {
    return fixture.variants().stream().flatMap(variant -> variant.recordings().stream());
  }

  /**
   * Returns the reasons why the list may be incomplete. One reason is a script whose callbacks do
   * different things depending on their order. Its scenarios do not say what the script would do in
   * an order that was never recorded.
   */
  private static List<String> doubts(Fixture fixture) {
    boolean behavesInSeveralWays =
        recordings(fixture)
            .anyMatch(one -> recordings(fixture).filter(one::isFromSameRuntime).count() > 1);
    return fixture.incomplete().isEmpty() && behavesInSeveralWays
        ? List.of(
            "behaves differently depending on the order; run explain on the script instead of its fixture")
        : fixture.incomplete();
  }

  /** Whether Node could print these lines. */
  public static Judgement judge(Fixture fixture, List<String> lines) {
    List<String> doubts = doubts(fixture);
    if (!doubts.isEmpty() && !recorded(fixture).containsKey(lines)) {
      return new Judgement.Undecided("the script " + String.join("; it ", doubts));
    }
    List<Judgement> all = judgements(fixture, lines);
    return Stream.<Optional<? extends Judgement>>of(
            only(all, Judgement.Permitted.class)
                .min(Comparator.comparingInt(one -> one.order().pauseMs())),
            only(all, Judgement.Undecided.class).findFirst(),
            only(all, Judgement.Forbidden.class)
                .max(Comparator.comparingInt(Judgement.Forbidden::line)))
        .<Judgement>flatMap(Optional::stream)
        .findFirst()
        .orElseThrow();
  }

  private static List<Judgement> judgements(Fixture fixture, List<String> lines) {
    return fixture.variants().stream()
        .map(variant -> Oracle.judge(variant.scenario(), lines))
        .toList();
  }

  private static <T> Stream<T> only(List<Judgement> all, Class<T> type) {
    return all.stream().filter(type::isInstance).map(type::cast);
  }
}
