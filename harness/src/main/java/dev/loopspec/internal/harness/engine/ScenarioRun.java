package dev.loopspec.internal.harness.engine;

import dev.loopspec.internal.harness.Observation;
import dev.loopspec.internal.harness.Playing;
import dev.loopspec.internal.harness.Watchdog;
import dev.loopspec.internal.harness.runtime.Transcript;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.spi.JsEngine;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * One run of a scenario (a test program) on an engine. The script {@code player.cjs} executes the
 * scenario and prints its events, and this class collects them.
 */
final class ScenarioRun extends EngineRun implements Playing {
  private final Transcript transcript;

  ScenarioRun(Supplier<? extends JsEngine> engines, String source, Scenario scenario) {
    super(engines, source);
    this.transcript = new Transcript(scenario);
  }

  @Override
  void onLine(String line) {
    transcript.add(line);
  }

  @Override
  public boolean awaitEnd(Duration time) throws InterruptedException {
    return super.awaitEnd(time) || transcript.hasFailed();
  }

  @Override
  public long progress() {
    return transcript.progress();
  }

  @Override
  public boolean isRunaway() {
    return transcript.repeatsForEver();
  }

  @Override
  public Observation observe(Watchdog.Result result) {
    return transcript.observe(result, error());
  }
}
