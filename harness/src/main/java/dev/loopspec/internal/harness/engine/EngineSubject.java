package dev.loopspec.internal.harness.engine;

import dev.loopspec.internal.fixtures.ScenarioJson;
import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.HangLimits;
import dev.loopspec.internal.harness.Scripts;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.runtime.Transcript;
import dev.loopspec.internal.spec.play.SharedBodies;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.JsEngine;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** An engine as a subject: each scenario is one script, with the player in it. */
public final class EngineSubject implements Subject {

  private static final String PLAYER = Dialect.compact("player.cjs");

  /** An engine needs the processor for much of a run, where a Java loop only waits. */
  private static final int SIDE_BY_SIDE = 8;

  /** Each pending callback takes a socket, and a process may have few. */
  private static final int MOST_SOCKETS = 300;

  private final String name;
  private final Dialect dialect;
  final Survey survey;

  /**
   * Runs a few scripts, to learn what the engine has.
   *
   * @throws dev.loopspec.internal.harness.UnusableSubjectException if it cannot print, or has no
   *     clock
   */
  public EngineSubject(String name, Supplier<? extends JsEngine> engines) {
    this(name, engines, true);
  }

  EngineSubject(String name, Supplier<? extends JsEngine> engines, boolean isEmbedded) {
    this.name = name;
    this.dialect = Dialect.of(name, engines);
    this.survey = Survey.of(name, dialect, isEmbedded);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Set<Capability> capabilities() {
    return survey.capabilities();
  }

  @Override
  public int parallelism() {
    return SIDE_BY_SIDE;
  }

  @Override
  public boolean isJava() {
    return false;
  }

  @Override
  public int mostWaiting(Kind kind) {
    return kind == Kind.PENDING ? MOST_SOCKETS : Integer.MAX_VALUE;
  }

  @Override
  public Optional<Scripts> scripts() {
    return Optional.of(new EngineScripts(dialect));
  }

  @Override
  public Trace play(Scenario scenario, Conditions conditions) {
    Transcript heard = new Transcript(scenario);
    HangLimits limits = new HangLimits(scenario, conditions);
    long began = System.nanoTime();
    try (EngineRun run =
        new EngineRun(dialect.engines(), source(scenario, conditions), heard::add)) {
      for (long silent = 0;
          silent
              < (heard.hasBegun()
                  ? limits.slices()
                  : Dialect.START.dividedBy(HangLimits.SLICE)); ) {
        silent = run.awaitSlice() ? 0 : silent + 1;
        if (run.hasEnded() || heard.hasFailed()) {
          return heard.traceAfter(run.error());
        }
        if (heard.repeatsForEver() || (heard.hasBegun() && limits.isOverLimit(began, silent > 0))) {
          return heard.trace(Trace.Ending.CUT, "");
        }
      }
      return heard.trace(Trace.Ending.STALLED, "The engine was still running, and was stopped.");
    }
  }

  /** The scenario is a string, since some engines cannot compile a literal of that size. */
  private String source(Scenario scenario, Conditions conditions) {
    return "(function () {\n"
        + PLAYER
        + "player(JSON.parse("
        + Dialect.quote(ScenarioJson.toText(scenario))
        + "), "
        + (conditions.sharesBodies() ? Arrays.toString(SharedBodies.firstsOf(scenario)) : "null")
        + ", "
        + survey.host()
        + ").begin();\n})();\n";
  }
}
