package dev.loopspec.internal.harness.engine;

import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.Playing;
import dev.loopspec.internal.harness.Scripts;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.runtime.PlayerJob;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.JsEngine;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Lets the kit check a JavaScript engine. For each scenario (a test program in the form of data),
 * this class builds one script. The script contains the scenario and {@code player.cjs}, which
 * executes it.
 */
public final class EngineSubject implements Subject {

  private static final String PLAYER = Dialect.compact("player.cjs");

  /**
   * How many engines run at once. The number is far lower than for Java loops, because an engine
   * uses the CPU for much of a run while a loop mostly waits.
   */
  private static final int SIDE_BY_SIDE = 8;

  /** Each pending callback needs a socket, and a process may be allowed only a few hundred. */
  private static final int MOST_SOCKETS = 300;

  private final String name;
  private final Dialect dialect;
  final Survey survey;

  /**
   * Runs a few scripts, to learn which features the engine has.
   *
   * @throws dev.loopspec.internal.harness.UnusableSubjectException if the engine cannot print, or
   *     has no clock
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
  public Playing start(Scenario scenario, Conditions conditions) {
    ScenarioRun run = new ScenarioRun(dialect.engines(), source(scenario, conditions), scenario);
    run.start();
    return run;
  }

  /**
   * Builds the script that executes a scenario. The scenario is embedded as a string, because some
   * engines cannot compile so large an object literal.
   */
  private String source(Scenario scenario, Conditions conditions) {
    return "(function () {\n"
        + PLAYER
        + "player(JSON.parse("
        + Dialect.quote(new String(PlayerJob.of(scenario, conditions), StandardCharsets.UTF_8))
        + "), "
        + survey.host()
        + ").begin();\n})();\n";
  }
}
