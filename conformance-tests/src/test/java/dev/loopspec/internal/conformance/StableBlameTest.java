package dev.loopspec.internal.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.conformance.report.Status;
import dev.loopspec.internal.conformance.report.Summary;
import dev.loopspec.internal.conformance.report.Verdict;
import dev.loopspec.internal.spec.check.RuleId;
import dev.loopspec.loops.Combinations;
import dev.loopspec.loops.VirtualSubject;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.verdict.Settings;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The list of broken rules does not depend on the seed. */
@Tag("slow")
class StableBlameTest {
  private static final int SEEDS = Integer.getInteger("seeds", 3);

  private static Stream<Verdict> verdicts(Supplier<EventLoop> loops) {
    return IntStream.rangeClosed(1, SEEDS)
        .mapToObj(
            seed ->
                Check.run(
                    new VirtualSubject(loops),
                    Settings.defaults()
                        .scenarios(Integer.getInteger("scenarios", 400))
                        .seed(seed)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "false # [errors.handler-runs-next]",
        "true # [callbacks.none-lost, exit.before-exit, errors.handler-runs-next, rejections.after-the-drain]"
      })
  void aLoopThatUsesHandlersOnlyOnceGetsOneList(boolean all, String rules) {
    assertEquals(
        List.of(rules),
        verdicts(() -> Combinations.usingHandlersOnce(all))
            .map(verdict -> verdict.with(Status.BROKEN).toString())
            .distinct()
            .toList());
  }

  @Test
  void aLoopThatGoesByDeadlineAlwaysDiffersOnWhereAnIntervalRejoins() {
    verdicts(Combinations::byWholeMilliseconds)
        .forEach(
            verdict ->
                assertTrue(
                    verdict.with(Status.DIFFERS).contains(RuleId.TIMERS_INTERVAL_REJOINS.rule()),
                    Summary.of(verdict)));
  }
}
