package dev.loopspec.benchmarks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class BenchmarkTest {
  @ParameterizedTest
  @ValueSource(strings = {"reference", "netty", "activej"})
  void everyWorkloadRunsToItsLastCallback(String name) throws IOException {
    try (Contestant contestant = Contestant.java(name)) {
      for (Workload workload : Workload.values()) {
        assertTrue(contestant.nanosEach(workload, 500) > 0, workload::toString);
      }
    }
  }

  @Test
  void speedupIsThePeersTimeOverOursRoundByRound() {
    Comparison comparison =
        Comparison.of(
            Workload.IMMEDIATE_CHAIN, "node", new double[] {10, 20, 40}, new double[] {40, 20, 80});
    assertEquals(
        """
        [{"workload": "immediate-chain", "peer": "node", "speedup": 2.00, "low": 1.50, "high": 3.00, \
        "referenceNanos": 20.0, "peerNanos": 40.0}]\
        """,
        Comparison.json(List.of(comparison)));
  }

  @ParameterizedTest
  @CsvSource({
    "--node=missing, there is no Node at missing",
    "--rounds=0, --rounds must be at least 1",
    "--workload=sleep, Invalid value for option '--workload'",
    "--footprint --json, --footprint takes neither"
  })
  void badUsageIsExplained(String arguments, String message) {
    StringWriter errors = new StringWriter();
    assertEquals(
        2,
        Benchmark.commandLine().setErr(new PrintWriter(errors)).execute(arguments.split(" ", -1)));
    assertTrue(errors.toString().contains(message), errors::toString);
  }
}
