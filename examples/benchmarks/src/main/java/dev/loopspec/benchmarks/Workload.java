package dev.loopspec.benchmarks;

import java.util.Arrays;
import java.util.Locale;

/**
 * The workloads that the benchmark times. Each has the number of callbacks, timers or round trips
 * in one timed round.
 */
enum Workload {
  IMMEDIATE_CHAIN(300_000),
  IMMEDIATE_CHAIN_LISTENING(200_000),
  IMMEDIATE_BURST(1_000_000),
  TICK_CHAIN(3_000_000),
  MICROTASK_CHAIN(3_000_000),
  TIMERS_FIRED(1_000_000),
  TIMERS_CANCELLED(1_000_000),
  TIMERS_SCATTERED(1_000_000),
  COMPLETIONS(500_000),
  TCP_ECHO(16_000);

  final int count;

  Workload(int count) {
    this.count = count;
  }

  static Workload named(String name) {
    return Arrays.stream(values())
        .filter(workload -> workload.toString().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("no workload is called " + name));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
