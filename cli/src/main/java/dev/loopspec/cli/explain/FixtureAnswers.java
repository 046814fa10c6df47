package dev.loopspec.cli.explain;

import dev.loopspec.internal.fixtures.Fixture;
import dev.loopspec.internal.recorder.FixtureOrders;
import dev.loopspec.internal.recorder.schedules.Needs;
import dev.loopspec.oracle.Judgement;
import dev.loopspec.oracle.Order;
import dev.loopspec.scenario.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Answers {@code explain} for a fixture, which is a test program in the form of data with outputs
 * recorded from Node. This does not run Node. It uses the oracle, a model that works out every
 * order that Node permits.
 */
final class FixtureAnswers {
  private static final String RUNTIMES = "Node";

  private FixtureAnswers() {}

  static Answer list(String file, Fixture fixture, Duration pause) {
    FixtureOrders orders = FixtureOrders.of(fixture, pause);
    List<Listed> outputs = new ArrayList<>();
    for (FixtureOrders.Output output : orders.outputs()) {
      outputs.add(listed(fixture, output, output.order().flatMap(order -> race(outputs, order))));
    }
    return Answer.list(file, List.of(RUNTIMES), outputs, orders.incomplete(), pause);
  }

  private static Listed listed(Fixture fixture, FixtureOrders.Output output, Optional<Race> race) {
    long recordings =
        fixture.variants().stream().mapToLong(variant -> variant.recordings().size()).sum();
    return new Listed(
        output.lines(),
        Optional.empty(),
        output.order().map(order -> new Needs(order.pauseMs(), Optional.empty())),
        new Listed.Seen(output.recordings(), recordings, "recordings"),
        false,
        List.of(),
        race,
        output.order(),
        Optional.empty(),
        Optional.empty());
  }

  /**
   * Describes the race that makes the output of {@code order} differ from an output that was listed
   * earlier. It picks the earlier output that shares the most leading lines. Returns empty if there
   * is none to compare with.
   */
  private static Optional<Race> race(List<Listed> earlier, Order order) {
    return IntStream.range(0, earlier.size())
        .boxed()
        .filter(index -> earlier.get(index).order().isPresent())
        .max(
            Comparator.comparingInt(
                index ->
                    Arrays.mismatch(earlier.get(index).lines().toArray(), order.lines().toArray())))
        .map(
            index ->
                FixtureRace.between(
                    earlier.get(index).order().orElseThrow(),
                    index + 1,
                    order,
                    earlier.size() + 1));
  }

  static Answer judge(Fixture fixture, List<String> got) {
    List<String> lines = asPrinted(fixture, got);
    Judgement judgement = FixtureOrders.judge(fixture, lines);
    int recordings = FixtureOrders.recorded(fixture).getOrDefault(lines, 0);
    if (judgement instanceof Judgement.Permitted permitted) {
      Listed output =
          listed(
              fixture,
              new FixtureOrders.Output(lines, Optional.of(permitted.order()), recordings),
              Optional.empty());
      return Answer.permitted("Node can print these lines; that " + output.needsInWords(), output);
    }
    if (judgement instanceof Judgement.Forbidden forbidden) {
      return Answer.forbidden(
          "Node 20 to 26", lines, forbidden.line(), Optional.of(forbidden.rule()), forbidden.why());
    }
    return recordings > 0
        ? Answer.permitted(
            "these lines were recorded from real Node",
            listed(
                fixture,
                new FixtureOrders.Output(lines, Optional.empty(), recordings),
                Optional.empty()))
        : Answer.undecided(((Judgement.Undecided) judgement).why());
  }

  /**
   * Repairs lines that were copied from a terminal, which can add blank lines and change the spaces
   * at line ends.
   */
  private static List<String> asPrinted(Fixture fixture, List<String> got) {
    Set<String> printable =
        Stream.concat(
                FixtureOrders.recorded(fixture).keySet().stream().flatMap(List::stream),
                fixture.variants().stream()
                    .flatMap(variant -> variant.scenario().steps())
                    .filter(step -> step.op() == Step.Op.LOG)
                    .map(Step::text))
            .collect(Collectors.toCollection(TreeSet::new));
    Map<String, String> byTrimmed =
        printable.stream()
            .collect(Collectors.toMap(String::stripTrailing, line -> line, (one, other) -> one));
    return got.stream()
        .map(
            line ->
                printable.contains(line)
                    ? line
                    : byTrimmed.getOrDefault(line.stripTrailing(), line))
        .filter(line -> !line.isBlank() || printable.contains(line))
        .toList();
  }
}
