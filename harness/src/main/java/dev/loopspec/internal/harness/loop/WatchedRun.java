package dev.loopspec.internal.harness.loop;

import static dev.loopspec.internal.spec.play.NullResultException.returned;
import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.HangLimits;
import dev.loopspec.internal.harness.OutOfMemory;
import dev.loopspec.internal.spec.play.Player;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.LoopClock;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a scenario on a Java loop, under a watchdog. */
final class WatchedRun implements Player.Listener {
  private static final int STACK_FRAMES = 12;
  private static final int MOST_TO_MEASURE = 5;
  private static final int SAMPLE_MS = 30;

  /** Long enough for a loop to have gone to sleep, so that the completion has to wake it. */
  private static final int IO_MICROS = 1000;

  private static final Duration SURELY_ASLEEP = Duration.ofMillis(30);

  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private static final ScheduledExecutorService COMPLETER =
      Executors.newSingleThreadScheduledExecutor(LoopThreads::daemon);

  private final Supplier<? extends EventLoop> loops;
  private final Scenario scenario;
  private final Conditions conditions;
  private final @Nullable Completers completers;
  private final LoopThreads threads;
  private final Set<Capability> declared;
  private final boolean endsWhenIdle;
  private final Outstanding outstanding;
  private final CompletableFuture<Trace> result = new CompletableFuture<>();
  private volatile @Nullable EventLoop loop;
  private volatile @Nullable Player player;
  private volatile @Nullable Thread loopThread;
  private volatile boolean settling;
  private volatile long waitingCpu = -1;
  private long cpuAtEnd = -1;
  private long cpuAtLastLook = -1;
  private volatile Map<Thread, Long> othersAtEnd = Map.of();
  private final AtomicLong cpuOfOthers = new AtomicLong();
  private int unknownRuns;
  private boolean cancelledTimers;

  WatchedRun(
      Supplier<? extends EventLoop> loops,
      Scenario scenario,
      Conditions conditions,
      LoopThreads threads,
      Set<Capability> declared,
      boolean endsWhenIdle) {
    this.loops = loops;
    this.scenario = scenario;
    this.conditions = conditions;
    this.completers = conditions.completers();
    this.threads = threads;
    this.declared = declared;
    this.endsWhenIdle = endsWhenIdle;
    this.outstanding = new Outstanding(scenario);
  }

  /** Plays the run. A loop that is starting, or is kept off the processor, gets the extra time. */
  Trace play(Duration extra) {
    boolean countsOthers = conditions.extra() == Conditions.Extra.COUNTS_OTHER_THREADS;
    if (countsOthers) {
      // On a busy machine hundreds of earlier loops can be closing, and their work is not this
      // one's.
      threads.awaitClosed();
    }
    if (completers != null) {
      completers.start(this::failsUnlessThrownOnPurpose);
    }
    Future<?> running = threads.runners.submit(this::start);
    Trace trace;
    try {
      trace = watch(extra.dividedBy(HangLimits.SLICE));
    } finally {
      if (completers != null) {
        completers.stop();
      }
    }
    // A loop that shares state with the next one must be gone first; one that hangs is not waited
    // for.
    CompletableFuture<?> closing = CompletableFuture.runAsync(this::closeLoop, threads.runners);
    if (trace.ending() != Trace.Ending.STALLED) {
      // Measured runs come one by one, so they leave no such crowd.
      if (!countsOthers) {
        threads.closes(closing);
      }
      awaitBriefly(closing);
      awaitBriefly(running);
    }
    running.cancel(true);
    return trace;
  }

  private void start() {
    loopThread = Thread.currentThread();
    try {
      EventLoop created = returned("newLoop", loops.get());
      loop = created;
      Player started = new Player(scenario, conditions.style(), created, this);
      player = started;
      started.play();
      if (endsWhenIdle) {
        finish(Trace.Ending.ENDED, "");
      }
    } catch (Throwable error) {
      fails(error);
    }
  }

  private void closeLoop() {
    EventLoop created = loop;
    if (created != null) {
      created.close();
    }
  }

  private Trace watch(long extraSlices) {
    HangLimits limits = new HangLimits(scenario, conditions);
    long began = System.nanoTime();
    int seen = 0;
    for (long silent = 0, excused = 0;
        silent < limits.slices() && !awaitBriefly(result);
        silent++) {
      Player started = player;
      int count = started == null ? 0 : started.eventCount();
      began = count == 0 ? System.nanoTime() : began;
      if ((started != null && started.overflow != null)
          || limits.isOverLimit(began, count == seen)) {
        finish(Trace.Ending.CUT, "");
      } else if (count != seen) {
        seen = count;
        silent = 0;
      } else if ((count == 0 || isStarved()) && excused++ < extraSlices) {
        silent--;
      }
    }
    if (!result.isDone()) {
      finish(
          settling ? Trace.Ending.SETTLED : Trace.Ending.STALLED,
          loopThread == null
              ? ""
              : "The loop's thread was " + LoopThreads.whereStands(loopThread, STACK_FRAMES));
    }
    return result.join();
  }

  /** Whether the loop's thread could run, and has had no processor time since the last look. */
  private boolean isStarved() {
    Thread thread = requireNonNull(loopThread);
    long before = cpuAtLastLook;
    cpuAtLastLook = LoopThreads.timeOf(thread);
    return LoopThreads.canRun(thread) && before >= 0 && cpuAtLastLook == before;
  }

  /** Waits one slice at most, and says whether the task is over, well or badly. */
  private static boolean awaitBriefly(Future<?> task) {
    try {
      task.get(HangLimits.SLICE.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (ExecutionException | TimeoutException notWell) {
      return task.isDone();
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while playing a scenario", interrupted);
    }
  }

  /** A full stack is the cause of whatever follows it. */
  private void finish(Trace.Ending ending, String detail) {
    Player started = player;
    if (result.isDone()) {
      return;
    }
    Throwable overflow = started == null ? null : started.overflow;
    result.complete(
        new Trace(
            scenario,
            started == null ? List.of() : started.events(),
            overflow == null ? ending : Trace.Ending.FAILED,
            (overflow == null ? detail : describe(overflow))
                + (completers == null ? "" : completers.whereTheyStand()),
            waitingCpu));
    if (started != null) {
      started.stop();
    }
  }

  @Override
  public boolean begins(int callback, int run) {
    if (callback == 0) {
      loopThread = Thread.currentThread();
    } else if (cpuAtEnd >= 0) {
      waitingCpu =
          THREADS.getCurrentThreadCpuTime()
              - cpuAtEnd
              + (conditions.extra() == Conditions.Extra.COUNTS_OTHER_THREADS
                  ? countOtherThreads()
                  : 0);
    }
    if (run >= scenario.callback(callback).runs().size()
        && ++unknownRuns == HangLimits.MOST_UNKNOWN_RUNS) {
      finish(Trace.Ending.CUT, "");
    }
    synchronized (outstanding) {
      outstanding.began(callback);
    }
    if (result.isDone()
        && !cancelledTimers
        && !conditions.limit().isZero()
        && declared.contains(Capability.CANCEL_TIMER)) {
      cancelledTimers = true;
      requireNonNull(player).cancelTimers();
    }
    return !result.isDone();
  }

  private long countOtherThreads() {
    return cpuOfOthers.accumulateAndGet(
        threads.usedSince(othersAtEnd, requireNonNull(loopThread)), Math::max);
  }

  @Override
  public void reaches(int index, Step step) {
    synchronized (outstanding) {
      outstanding.did(step);
    }
  }

  @Override
  public void ends(int callback) {
    // Only small scenarios are measured, and asking takes a system call.
    if (scenario.size() <= MOST_TO_MEASURE) {
      if (conditions.extra() == Conditions.Extra.COUNTS_OTHER_THREADS) {
        othersAtEnd = threads.timeOfOthers(requireNonNull(loopThread));
        cpuOfOthers.set(0);
        // A thread that ends with the wait takes its count with it.
        var unused = COMPLETER.schedule(this::countOtherThreads, SAMPLE_MS, TimeUnit.MILLISECONDS);
      }
      cpuAtEnd = THREADS.getCurrentThreadCpuTime();
    }
    if (completers != null) {
      completers.callbackEnds();
    }
    synchronized (outstanding) {
      if (endsWhenIdle || settling || !outstanding.isEmpty()) {
        return;
      }
      settling = true;
    }
    if (declared.contains(Capability.TIMEOUT)) {
      requireNonNull(loop)
          .setTimeout(
              () -> finish(Trace.Ending.SETTLED, ""),
              outstanding.afterCancelledTimers(!conditions.limit().isZero()));
    } else {
      soon(() -> finish(Trace.Ending.SETTLED, ""));
    }
  }

  @Override
  public void fails(Throwable error) {
    if (OutOfMemory.caused(error)) {
      result.completeExceptionally(error);
    } else {
      finish(Trace.Ending.FAILED, describe(error));
    }
  }

  /** Loops often wrap what went wrong, so the last cause is shown too. */
  private static String describe(Throwable error) {
    Throwable root = error;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return (root == error ? "" : error + "\nCaused by: ")
        + root
        + LoopThreads.frames(root.getStackTrace(), STACK_FRAMES);
  }

  @Override
  public void startBackgroundIo(Kind kind, int callback, Runnable body) {
    EventLoop running = requireNonNull(loop);
    if (completers != null) {
      completers.startIo(running, body);
    } else if (conditions.extra() == Conditions.Extra.COMPLETES_ON_ANOTHER_LOOP) {
      Runnable completion = returned("startIo", running.startIo(body));
      soon(() -> runOnAnotherLoop(completion));
    } else if (declared.contains(Capability.BACKGROUND_IO)) {
      running.startBackgroundIo(body);
    } else {
      soon(returned("startIo", running.startIo(body)));
    }
  }

  private void runOnAnotherLoop(Runnable task) {
    LoopClock.SYSTEM.block(SURELY_ASLEEP);
    EventLoop other = returned("newLoop", loops.get());
    var unused = result.whenCompleteAsync((trace, error) -> other.close(), threads.runners);
    other.run(task);
  }

  /** Each task gets a thread of its own, since a faulty loop may never give it back. */
  private void soon(Runnable task) {
    Runnable guarded =
        () -> {
          try {
            task.run();
          } catch (Throwable error) {
            failsUnlessThrownOnPurpose(error);
          }
        };
    var unused =
        COMPLETER.schedule(
            () -> threads.runners.execute(guarded), IO_MICROS, TimeUnit.MICROSECONDS);
  }

  /** If the loop ran a callback on the completing thread, the trace already shows that. */
  private void failsUnlessThrownOnPurpose(Throwable error) {
    if (!Player.isThrownOnPurpose(error)) {
      fails(error);
    }
  }
}
