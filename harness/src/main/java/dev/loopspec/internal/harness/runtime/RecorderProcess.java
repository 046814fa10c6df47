package dev.loopspec.internal.harness.runtime;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loopspec.internal.fixtures.ScenarioJson;
import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.HangLimits;
import dev.loopspec.internal.harness.UnusableSubjectException;
import dev.loopspec.internal.spec.play.SharedBodies;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One running copy of the recorder script, which plays scenarios until one ends the process. */
final class RecorderProcess {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private static final String GONE = Transcript.MARK + "gone";
  private static final int START_SLICES = 300;
  private static final String HELLO = Transcript.MARK + "hello ";

  final JsonNode hello;

  private final Process process;
  private final BlockingQueue<String> messages = new LinkedBlockingQueue<>(1000);

  private volatile Chatter errors = new Chatter();
  private final CompletableFuture<Void> errorsRead;

  private volatile boolean usable = true;

  RecorderProcess(RuntimeLauncher launcher, List<String> command) {
    List<String> full = new ArrayList<>(command);
    full.add(launcher.install(RecorderProcess.class, List.of("recorder.cjs", "player.cjs")));

    process = launcher.start(new ProcessBuilder(full));
    errorsRead = RuntimeLauncher.readLines(process.getErrorStream(), line -> errors.add(line));
    var unused =
        RuntimeLauncher.readLines(process.getInputStream(), this::hear).thenRun(() -> hear(GONE));
    String first = next(START_SLICES);
    while (first != null && !first.equals(GONE) && !first.startsWith(HELLO)) {
      errors.add(first);
      first = next(START_SLICES);
    }
    if (first == null || !first.startsWith(HELLO)) {
      awaitErrors();
      stop();
      String said =
          errors
              .toString()
              .lines()
              .filter(line -> !line.isBlank())
              .limit(3)
              .collect(Collectors.joining(" | "));
      throw new UnusableSubjectException(
          "'"
              + String.join(" ", command)
              + "' did not run the recorder script"
              + (said.isEmpty() ? "; is it a JavaScript runtime?" : ": " + said),
          null);
    }
    try {
      hello = MAPPER.readTree(first.substring(HELLO.length()));
    } catch (JsonProcessingException error) {
      throw new UncheckedIOException(error);
    }
  }

  private void awaitErrors() {
    errorsRead.completeOnTimeout(null, 5, TimeUnit.SECONDS).join();
  }

  private void hear(String line) {
    try {
      if (usable && !line.isEmpty()) {
        messages.put(line);
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private @Nullable String next(long slices) {
    try {
      String message = null;
      for (long silent = 0; message == null && silent < slices; silent++) {
        message = messages.poll(HangLimits.SLICE.toMillis(), TimeUnit.MILLISECONDS);
      }
      return message;
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while playing a scenario", interrupted);
    }
  }

  boolean isUsable() {
    return usable;
  }

  void stop() {
    usable = false;
    RuntimeLauncher.kill(process);
    messages.clear();
  }

  Trace play(Scenario scenario, Conditions conditions) {
    send(scenario, conditions);
    HangLimits limits = new HangLimits(scenario, conditions);
    long began = System.nanoTime();
    Transcript heard = new Transcript(scenario);
    for (long silent = 0; silent < limits.slices(); silent++) {
      String message = next(1);
      if (GONE.equals(message)) {
        return afterExit(heard);
      }
      if (message != null) {
        silent = message.startsWith(Transcript.MARK) ? -1 : silent;
        heard.add(message);
      }
      if (heard.hasFailed()) {
        stop();
      }
      if (heard.hasEnded() || heard.hasFailed()) {
        return heard.traceAfter("");
      }
      if (heard.repeatsForEver()
          || (heard.hasBegun() && limits.isOverLimit(began, message == null))) {
        stop();
        return heard.trace(Trace.Ending.CUT, "");
      }
    }
    stop();
    return heard.trace(Trace.Ending.STALLED, "The process was still running, and was killed.");
  }

  private void send(Scenario scenario, Conditions conditions) {
    errors = new Chatter();
    try (JsonGenerator job = MAPPER.createGenerator(process.getOutputStream())) {
      job.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET).writeStartObject();
      job.writeFieldName("scenario");
      ScenarioJson.write(job, scenario);

      job.writeObjectField(
          "bodies", conditions.sharesBodies() ? SharedBodies.firstsOf(scenario) : null);
      job.writeEndObject();
      job.writeRaw('\n');
    } catch (IOException dead) {
      // The end of its output comes next, and the trace says that it failed.
    }
  }

  private Trace afterExit(Transcript heard) {
    int status =
        process
            .onExit()
            .thenApply(Process::exitValue)
            .completeOnTimeout(-1, 5, TimeUnit.SECONDS)
            .join();
    awaitErrors();
    stop();
    return heard.traceAfter(
        heard.isExiting() && status == 0 ? "" : Chatter.badStatus(status) + "\n" + errors);
  }
}
