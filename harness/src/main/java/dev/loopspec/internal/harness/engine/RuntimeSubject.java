package dev.loopspec.internal.harness.engine;

import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.Playing;
import dev.loopspec.internal.harness.Scripts;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.internal.harness.runtime.JsRuntime;
import dev.loopspec.internal.harness.runtime.RuntimeLauncher;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.JsEngine;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/**
 * Lets the kit check a JavaScript runtime that is started by a command, such as {@code bun}.
 * Normally each scenario (a test program) gets a new process. If the runtime is compatible enough
 * with Node to run {@code recorder.cjs}, that script can run many scenarios in one process.
 */
public final class RuntimeSubject implements Subject {
  private static final int PROCESSES = 16;

  private final EngineSubject bare;
  private final Optional<JsRuntime> recorder;

  private RuntimeSubject(EngineSubject bare, Optional<JsRuntime> recorder) {
    this.bare = bare;
    this.recorder = recorder;
  }

  /**
   * Starts the command a few times, to learn which runtime it is and which features it has.
   *
   * @param commandLine a program and its arguments, with quotes around any argument that contains
   *     spaces
   */
  public static Subject of(RuntimeLauncher launcher, String commandLine) {
    EngineSubject bare = bare(launcher, commandLine);
    return new RuntimeSubject(
        bare,
        bare.survey.isLikeNode()
            ? Optional.of(new JsRuntime(launcher, commandLine))
            : Optional.empty());
  }

  /**
   * Treats the command as a plain engine that runs one script per process, even if the runtime
   * could run many scenarios in one process.
   */
  public static EngineSubject bare(RuntimeLauncher launcher, String commandLine) {
    JsEngine engine = new CommandEngine(launcher, RuntimeLauncher.words(commandLine));
    return new EngineSubject(commandLine, () -> engine, false);
  }

  @Override
  public String name() {
    return bare.survey.name().isEmpty() ? bare.name() : bare.survey.name();
  }

  @Override
  public Set<Capability> capabilities() {
    return bare.capabilities();
  }

  @Override
  public int parallelism() {
    return PROCESSES;
  }

  @Override
  public boolean isJava() {
    return false;
  }

  @Override
  public int mostWaiting(Kind kind) {
    return bare.mostWaiting(kind);
  }

  /**
   * The limit is longer than for a Java loop, because a run includes starting a process and reading
   * each event from its output.
   */
  @Override
  public Duration runLimit() {
    return Duration.ofSeconds(6);
  }

  @Override
  public Optional<Scripts> scripts() {
    return bare.scripts();
  }

  /**
   * Starts a scenario. By default, processes are reused only on the Node versions that the spec
   * describes. Only for those versions do we know that reuse does not change the order of
   * callbacks. On other runtimes, the conditions have to ask for reuse.
   */
  @Override
  public Playing start(Scenario scenario, Conditions conditions) {
    return recorder
        .filter(runtime -> runtime.isAuthority() || conditions.has(Variation.Simple.REUSES_PROCESS))
        .map(runtime -> runtime.start(scenario, conditions))
        .orElseGet(() -> bare.start(scenario, conditions));
  }

  @Override
  public boolean gainsFromReuse() {
    return recorder.filter(runtime -> !runtime.isAuthority()).isPresent();
  }

  @Override
  public void close() {
    recorder.ifPresent(JsRuntime::close);
  }
}
