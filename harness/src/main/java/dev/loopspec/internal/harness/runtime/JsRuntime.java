package dev.loopspec.internal.harness.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loopspec.internal.fixtures.Fixture;
import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.Patience;
import dev.loopspec.internal.harness.Playing;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/**
 * Runs scenarios (test programs) on Node, or on a runtime that is compatible with Node. Where
 * possible, a process is reused for further scenarios.
 */
public final class JsRuntime implements AutoCloseable {
  /** The versions that {@link #isAuthority} accepts, for messages. */
  public static final String AUTHORITIES = "Node 20 or later (with libuv 1.45 or later)";

  private static final int PROCESSES = 16;

  private final RuntimeLauncher launcher;
  private final List<String> command;

  private final JsonNode hello;
  private final boolean isAuthority;

  private final Deque<RecorderProcess> idle = new ConcurrentLinkedDeque<>();

  /**
   * Starts the runtime once, to learn its name and versions.
   *
   * @param commandLine a program and its arguments, with quotes around any argument that contains
   *     spaces
   * @throws dev.loopspec.internal.harness.UnusableSubjectException if the runtime cannot run the
   *     script {@code recorder.cjs}
   */
  public JsRuntime(RuntimeLauncher launcher, String commandLine) {
    this.launcher = launcher;
    this.command = RuntimeLauncher.words(commandLine);
    RecorderProcess first = new RecorderProcess(launcher, command);
    this.hello = first.hello();
    this.isAuthority =
        version("bun").isEmpty()
            && version("deno").isEmpty()
            && version("node").matches("([2-9]\\d|\\d{3})\\..*")
            // Node 20.0 to 20.2 have libuv 1.44, which runs timers before poll, as Node 18 does.
            && !version("uv").matches("1\\.([0-3]?\\d|4[0-4])\\..*");
    idle.push(first);
  }

  private String version(String part) {
    return hello.path("versions").path(part).asText("");
  }

  /** The runtime's name and version, for reports. */
  public String name() {
    return !version("bun").isEmpty()
        ? "Bun " + version("bun")
        : !version("deno").isEmpty() ? "Deno " + version("deno") : "Node " + version("node");
  }

  /** The version of Node that the runtime reports. Bun and Deno report one too. */
  public String nodeVersion() {
    return version("node");
  }

  /**
   * Whether this runtime is a version of Node that the spec describes. Only such a runtime may be
   * used to record the expected output of tests.
   */
  public boolean isAuthority() {
    return isAuthority;
  }

  /** The program and its arguments. */
  public List<String> command() {
    return command;
  }

  /** Labels the given outputs with this runtime's versions and operating system. */
  public Fixture.Recording recording(List<List<String>> orders) {
    return new Fixture.Recording(
        version("node"), version("uv"), hello.path("system").asText(), orders);
  }

  /** Runs a scenario until it ends or seems to hang. */
  public Trace play(Scenario scenario) {
    try (Playing run = start(scenario, Conditions.PLAIN)) {
      return run.watch(Patience.of(scenario, Conditions.PLAIN)).trace();
    }
  }

  /** Starts a scenario, in an idle process if there is one and the scenario allows it. */
  public Playing start(Scenario scenario, Conditions conditions) {
    RecorderProcess process = mustBeMainScript(scenario) ? null : takeIdle(scenario);
    return (process != null ? process : new RecorderProcess(launcher, command))
        .start(scenario, conditions, this::keep);
  }

  /**
   * Takes an idle process that suits the scenario, or returns null. V8's garbage collector can make
   * a process's event loop run one extra turn. The extra turn matters only if the scenario has
   * unref'd work, so any other scenario can use any idle process.
   */
  private @Nullable RecorderProcess takeIdle(Scenario scenario) {
    boolean unrefs = scenario.steps().anyMatch(step -> step.op() == Step.Op.UNREF);
    RecorderProcess process = idle.poll();
    while (unrefs && process != null && process.mayGetAnExtraTurn()) {
      process.stop();
      process = idle.poll();
    }
    return process;
  }

  private void keep(RecorderProcess process) {
    if (idle.size() < PROCESSES) {
      idle.push(process);
    } else {
      process.stop();
    }
  }

  /**
   * Whether the scenario needs a new process. In a reused process, the scenario's main script is
   * run from a 'beforeExit' handler. That changes the behaviour if the main script throws, or if
   * the scenario has its own 'beforeExit' handler.
   */
  private static boolean mustBeMainScript(Scenario scenario) {
    return scenario.has(Kind.BEFORE_EXIT)
        || scenario.callback(0).steps(0).stream()
            .anyMatch(
                step -> step.op() == Step.Op.SCHEDULE && scenario.kind(step.value()) == Kind.ERROR);
  }

  @Override
  public void close() {
    idle.forEach(RecorderProcess::stop);
  }
}
