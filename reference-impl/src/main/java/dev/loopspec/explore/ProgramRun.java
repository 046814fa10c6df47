package dev.loopspec.explore;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.reference.hooks.ThreadWatch;
import dev.loopspec.internal.reference.story.Operation;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.scenario.Kind;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** One run of a program, from its first callback to its clean-up. */
final class ProgramRun<T extends @Nullable Object> {
  final Choices choices;
  private final RunLog log;
  private final RunWorld world;
  private @Nullable Callable<T> ending;
  private @Nullable T result;

  /**
   * Prepares a run.
   *
   * @param keepsTimeline whether to record each task and callback, with its source line, for a
   *     report
   */
  ProgramRun(Choices choices, long pauseMs, boolean reduces, boolean keepsTimeline) {
    RunClock clock = new RunClock(choices, pauseMs);
    this.choices = choices;
    this.log = new RunLog(choices, clock, keepsTimeline);
    this.world = new RunWorld(choices, clock, log, reduces);
  }

  @SuppressWarnings("try") // The body need not use the watch; it only has to be open.
  ProgramRun<T> run(LoopProgram<T> program) {
    try (ThreadWatch watch = new ThreadWatch(log)) {
      runLoop(program);
      world.finishTasks();
      try {
        result = log.failure() == null && ending != null ? ending.call() : null;
      } catch (Throwable error) {
        log.fail(unwrap(error));
      }
      try {
        program.cleanUp();
      } catch (Throwable error) {
        log.fail(unwrap(error));
      }
      world.finishTasks();
    }
    world.endRun();
    return this;
  }

  private void runLoop(LoopProgram<T> program) {
    ReferenceLoop loop = new ReferenceLoop(world);
    try {
      loop.run(
          () ->
              log.run(Kind.MAIN, "main callback", RunLog.Origin.NONE, () -> start(program, loop)));
    } catch (RuntimeException error) {
      log.endedBy(unwrap(error));
    }
  }

  private void start(LoopProgram<T> program, ReferenceLoop loop) {
    try {
      ending =
          requireNonNull(program.start(loop), "The program returned null instead of a Callable.");
    } catch (RuntimeException error) {
      throw error;
    } catch (Exception checked) {
      throw new CompletionException(checked);
    }
  }

  private static Throwable unwrap(Throwable error) {
    return error instanceof CompletionException && error.getCause() != null
        ? unwrap(error.getCause())
        : error;
  }

  @SuppressWarnings("NullAway") // The result is null only if T allows null or the run failed.
  T result() {
    return result;
  }

  @Nullable Throwable failure() {
    return log.failure();
  }

  List<Operation> operations() {
    return log.operations();
  }

  List<ScheduleFailure.Moment> timeline() {
    return log.timeline();
  }
}
