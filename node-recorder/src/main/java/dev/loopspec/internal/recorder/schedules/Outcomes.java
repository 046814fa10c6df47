package dev.loopspec.internal.recorder.schedules;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The outcomes of one script on one runtime, in the order in which they were found. */
final class Outcomes {
  private static final int MOST = 200;
  private static final long MOST_BYTES = 100 << 20;
  private static final int BYTES_A_LINE = 400;

  final List<Outcome> all = new ArrayList<>();

  /** Whether the script has read the clock, or printed other numbers under the same schedule. */
  boolean mayVary;

  private final Map<List<String>, Outcome> byText = new HashMap<>();
  private final Map<List<Object>, Outcome> byShape = new HashMap<>();
  private long bytes;

  boolean isFull() {
    return all.size() >= MOST || bytes > MOST_BYTES;
  }

  /**
   * Runs whose callbacks come in the same order, and that differ only in their times, are one
   * outcome.
   */
  Outcome add(ControlledRun run, long pauseMs, Optional<Outcome.Race> race) {
    Printout printout = run.printout();
    Supplier<Outcome.Witness> witness =
        () -> new Outcome.Witness(run.replay(), pauseMs, Lift.of(run.report()));
    List<String> key = printout.key();
    mayVary |= run.readsTheClock();
    List<Object> shape =
        List.of(printout.exit(), Numbers.shape(key), run.report().path("ran").hashCode());
    Outcome outcome = byText.get(key);
    if (outcome != null) {
      outcome.offer(pauseMs, witness);
    } else if (mayVary && byShape.containsKey(shape)) {
      outcome = requireNonNull(byShape.get(shape));
      outcome.widen(printout, run.readsTheClock());
    } else {
      outcome = add(new Outcome(printout, Optional.of(witness.get()), race));
      bytes += (long) BYTES_A_LINE * run.report().path("ran").size();
    }
    byShape.putIfAbsent(shape, outcome);
    return outcome;
  }

  Outcome add(Outcome outcome) {
    all.add(outcome);
    byText.put(outcome.printout().key(), outcome);
    bytes +=
        outcome.printout().terminal().stream()
            .mapToLong(line -> BYTES_A_LINE + 4L * line.text().length())
            .sum();
    return outcome;
  }

  /** The outcome that prints these lines, and passes a test. */
  Optional<Outcome> printing(List<String> essence, Predicate<Outcome> test) {
    return all.stream().filter(one -> test.test(one) && one.prints(essence, mayVary)).findFirst();
  }
}
