package dev.loopspec.internal.harness.runtime;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.Observation;
import dev.loopspec.internal.harness.Patience;
import dev.loopspec.internal.harness.Playing;
import dev.loopspec.internal.harness.UnusableSubjectException;
import dev.loopspec.internal.harness.Watchdog;
import dev.loopspec.scenario.Scenario;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * One process that is running {@code recorder.cjs}. The process executes one scenario (a test
 * program) after another, until a scenario ends the process.
 *
 * <p>The process writes its events to a file. It uses standard output only to say that it has
 * started, or that a scenario is over. If the events went through a pipe, each event would wake one
 * of our threads, which costs more time than the callback itself.
 */
final class RecorderProcess {
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final String HELLO = Transcript.MARK + "hello ";
  private static final String IDLE = Transcript.MARK + "idle";

  /**
   * In a process younger than this, V8's garbage collector has certainly not set a timer yet. V8
   * sets the first such timer at least 8 s after it starts.
   */
  private static final Duration YOUTH = Duration.ofSeconds(3);

  /** A scenario with more callbacks than this may cause a full garbage collection. */
  private static final int MOST_LIGHT_CALLBACKS = 200;

  private final long startedAt = System.nanoTime();
  private final Process process;
  private final Path eventFile;
  private final CompletableFuture<Void> outputEnded;

  /**
   * Released when the process has printed its hello line, has finished a scenario, or has ended.
   */
  private final Semaphore signals = new Semaphore(0);

  private volatile Chatter chatter = new Chatter();
  private volatile String hello = "";
  private volatile boolean isIdle;
  private volatile boolean hasPlayedLarge;

  /**
   * Starts the process, and waits until it is ready.
   *
   * @throws UnusableSubjectException if the process does not run the recorder script
   */
  RecorderProcess(RuntimeLauncher launcher, List<String> command) {
    eventFile = launcher.newFile();
    List<String> words = new ArrayList<>(command);
    words.add(
        launcher.install(
            RecorderProcess.class, List.of("recorder.cjs", "player.cjs", "light-handles.cjs")));
    words.add(eventFile.toString());
    process = launcher.start(new ProcessBuilder(words).redirectErrorStream(true));
    outputEnded = RuntimeLauncher.readLines(process.getInputStream(), this::hear);
    var unused = outputEnded.thenRun(signals::release);
    Watchdog.watch(this::awaitSignal, Patience.upTo(Patience.START));
    if (hello.isEmpty()) {
      stop();
      String said = chatter.toString().lines().limit(3).collect(Collectors.joining(" | "));
      throw new UnusableSubjectException(
          "'"
              + String.join(" ", command)
              + "' could not run loopspec's helper script"
              + (said.isBlank() ? "; is it a JavaScript runtime?" : ": " + said),
          null);
    }
  }

  private void hear(String line) {
    if (line.startsWith(HELLO)) {
      hello = line.substring(HELLO.length());
      signals.release();
    } else if (line.equals(IDLE)) {
      isIdle = true;
      signals.release();
    } else {
      chatter.add(line);
    }
  }

  private boolean awaitSignal(Duration time) throws InterruptedException {
    return signals.tryAcquire(time.toNanos(), TimeUnit.NANOSECONDS);
  }

  /**
   * Whether V8 may soon run a delayed task of its garbage collector. Node runs such a task from a
   * libuv timer, and closing that timer keeps the loop alive for one more turn.
   */
  boolean mayGetAnExtraTurn() {
    return hasPlayedLarge || System.nanoTime() - startedAt > YOUTH.toNanos();
  }

  /** The versions and the system that the process has reported. */
  JsonNode hello() {
    try {
      return MAPPER.readTree(hello);
    } catch (JsonProcessingException error) {
      throw new UncheckedIOException(error);
    }
  }

  /** Starts a scenario. If the process can be reused afterward, it is passed to {@code onIdle}. */
  Playing start(Scenario scenario, Conditions conditions, Consumer<RecorderProcess> onIdle) {
    isIdle = false;
    hasPlayedLarge = hasPlayedLarge || scenario.size() > MOST_LIGHT_CALLBACKS;
    chatter = new Chatter();
    Run run = new Run(new Transcript(scenario), onIdle);
    try {
      OutputStream jobs = process.getOutputStream();
      jobs.write(PlayerJob.of(scenario, conditions));
      jobs.write('\n');
      jobs.flush();
    } catch (IOException dead) {
      // The process has died. Its output will end next, and the trace will then report the failure.
    }
    return run;
  }

  void stop() {
    RuntimeLauncher.kill(process);
    eventFile.toFile().delete();
  }

  private final class Run implements Playing {
    private final Transcript transcript;
    private final Consumer<RecorderProcess> onIdle;
    private final GrowingFile events = new GrowingFile(eventFile);

    Run(Transcript transcript, Consumer<RecorderProcess> onIdle) {
      this.transcript = transcript;
      this.onIdle = onIdle;
    }

    @Override
    public boolean awaitEnd(Duration time) throws InterruptedException {
      boolean isOver = awaitSignal(time);
      events.readNewLines(transcript::add);
      return isOver || transcript.hasFailed();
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
      if (result != Watchdog.Result.ENDED || isIdle || !outputEnded.isDone()) {
        return transcript.observe(result, Optional.empty());
      }
      Watchdog.Result exit =
          Watchdog.watch(
              time -> process.waitFor(time.toNanos(), TimeUnit.NANOSECONDS),
              Patience.upTo(Patience.START));
      int status = exit == Watchdog.Result.ENDED ? process.exitValue() : -1;
      return transcript.observe(
          result,
          status == 0 && transcript.isExiting()
              ? Optional.empty()
              : Optional.of(new BadStatusException(status, chatter.toString())));
    }

    @Override
    public void close() {
      events.close();
      // Do not reuse the process if `signals` has an unused permit, because the next scenario would
      // seem to end at once. A permit is left over if this scenario ended only after the watchdog
      // had given up.
      if (isIdle && signals.availablePermits() == 0 && !transcript.hasFailed()) {
        onIdle.accept(RecorderProcess.this);
      } else {
        stop();
      }
    }
  }
}
