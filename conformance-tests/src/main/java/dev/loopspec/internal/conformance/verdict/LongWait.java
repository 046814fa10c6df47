package dev.loopspec.internal.conformance.verdict;

import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.spi.LoopClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/**
 * Measures whether a loop wakes on time from a long sleep. The first tries go beside other
 * scenarios, since noise only adds to lateness and one good try is enough.
 */
final class LongWait {
  private static final int FIRST_TRIES = 3;
  private static final int MORE_TRIES = 8;

  /** Late tries beside which a control thread woke on time. */
  private static final int BAD_TRIES = 6;

  private record Try(CaseRun run, long late, boolean calm) {}

  private final Case waiting;
  private final long delay;
  private final CasePlayer player;
  private final List<Future<Optional<Try>>> tries = new ArrayList<>();

  /** Starts the first tries. */
  LongWait(int delayMs, CasePlayer player) {
    this.player = player;
    this.delay = Duration.ofMillis(delayMs).toNanos();
    this.waiting =
        Case.random(
            Scenario.of(
                Callback.of(Kind.MAIN, Step.of(Step.Op.SCHEDULE, 1)),
                new Callback(Kind.TIMEOUT, delayMs, List.of(List.of(Step.log("timeout"))))));
    start(Math.min(FIRST_TRIES, player.parallelism()));
  }

  private void start(int count) {
    for (int index = 0; index < count; index++) {
      // Apart, so that one pause does not spoil them all.
      Duration stagger = Duration.ofMillis(40L * index);
      tries.add(
          player.inBackground(
              () -> {
                LoopClock.SYSTEM.block(stagger);
                CompletableFuture<Boolean> control = IdleMeasurement.wakesOnTimeAfter(delay);
                return player
                    .play(waiting)
                    .flatMap(
                        run ->
                            LastWait.of(run.trace())
                                .map(wait -> new Try(run, wait.late(), control.join())));
              }));
    }
  }

  private List<Try> results() {
    return tries.stream().map(CasePlayer::await).flatMap(Optional::stream).toList();
  }

  private boolean wokeOnTime() {
    return results().isEmpty()
        || results().stream().anyMatch(one -> one.late <= IdleMeasurement.MOST_LATE);
  }

  /** The evidence, if every try was late. */
  Optional<Failure> failure(Rule rule) {
    while (!wokeOnTime() && tries.size() < MORE_TRIES) {
      start(Math.min(MORE_TRIES, player.parallelism()));
    }
    List<Try> calm =
        results().stream().filter(Try::calm).sorted(Comparator.comparingLong(Try::late)).toList();
    return wokeOnTime() || calm.size() < BAD_TRIES
        ? Optional.empty()
        : Optional.of(
            IdleMeasurement.failure(
                rule, calm.get(0).run, IdleMeasurement.tooLate(calm.get(0).late), calm.size()));
  }
}
