package dev.loopspec.internal.harness.loop;

import static dev.loopspec.internal.spec.play.NullResultException.returned;

import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.HangLimits;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.UnusableSubjectException;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.LoopClock;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A Java loop as a subject: each scenario gets a new loop, a thread and a watchdog. */
public final class LoopSubject implements Subject {
  /** Scenarios mostly sleep, so far more of them than cores can run at once. */
  private static final int SIDE_BY_SIDE = 64;

  private static final int START_SECONDS = 30;

  private record Facts(String name, Set<Capability> declared, boolean realClock) {}

  private final Supplier<? extends EventLoop> loops;
  private final LoopThreads threads;
  private final Facts facts;
  private final Set<Capability> capabilities;

  /** What some finished run has used, so that the loop has had time to set it up. */
  private final Set<Capability> warm = ConcurrentHashMap.newKeySet();

  private volatile boolean failedToStart;

  private LoopSubject(
      Supplier<? extends EventLoop> loops,
      LoopThreads threads,
      Facts facts,
      Set<Capability> capabilities) {
    this.loops = loops;
    this.threads = threads;
    this.facts = facts;
    this.capabilities = Collections.unmodifiableSet(capabilities);
  }

  /**
   * Makes one loop, to learn what it can do.
   *
   * @throws UnusableSubjectException if that throws or hangs
   */
  public static LoopSubject of(Supplier<? extends EventLoop> loops) {
    LoopThreads threads = new LoopThreads();
    Facts facts;
    try {
      facts =
          CompletableFuture.supplyAsync(
                  () -> inspect(returned("newLoop", loops.get())), threads.runners)
              .orTimeout(START_SECONDS, TimeUnit.SECONDS)
              .join();
    } catch (CompletionException failed) {
      Throwable cause = failed.getCause();
      if (cause instanceof UnusableSubjectException explained) {
        throw explained;
      }
      throw new UnusableSubjectException(
          "cannot create the loop: "
              + (cause instanceof TimeoutException
                  ? "no answer after " + START_SECONDS + " s"
                  : cause),
          cause);
    }
    Set<Capability> capabilities = Subject.inJava(facts.declared());
    if (capabilities.contains(Capability.IO)) {
      capabilities.add(Capability.BACKGROUND_IO);
    }
    return new LoopSubject(loops, threads, facts, capabilities);
  }

  /** A loop may claim all capabilities and never have heard of a newer one. */
  private static Set<Capability> declaredBy(EventLoop loop) {
    boolean hearsOfLateHandling =
        Arrays.stream(loop.getClass().getMethods())
            .anyMatch(
                method ->
                    method.getName().equals("onRejectionHandled")
                        && method.getDeclaringClass() != EventLoop.class);
    return returned("capabilities", loop.capabilities()).stream()
        .filter(capability -> capability != Capability.REJECTION_HANDLED || hearsOfLateHandling)
        .collect(Collectors.toUnmodifiableSet());
  }

  private static Facts inspect(EventLoop loop) {
    Facts facts =
        new Facts(
            loop.getClass().getName(),
            declaredBy(loop),
            returned("clock", loop.clock()).equals(LoopClock.SYSTEM));
    // Closing may hang, and that must not hang the caller.
    Thread closer = LoopThreads.daemon(loop::close);
    closer.setUncaughtExceptionHandler((thread, error) -> {});
    closer.start();
    try {
      closer.join(HangLimits.SLICE.toMillis());
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    return facts;
  }

  @Override
  public String name() {
    return facts.name();
  }

  @Override
  public Set<Capability> capabilities() {
    return capabilities;
  }

  @Override
  public Trace play(Scenario scenario, Conditions conditions) {
    Set<Capability> needs = scenario.needs();
    boolean cold = !warm.containsAll(needs);
    Trace trace = playOnce(scenario, conditions);
    if (trace.ending() == Trace.Ending.STALLED) {
      failedToStart |= trace.events().isEmpty();
      // A loop may set a feature up on its first use. That takes time once; a hang comes again.
      trace =
          cold && !trace.events().isEmpty() && conditions.completers() == null
              ? playOnce(scenario, conditions)
              : trace;
    }
    warm.addAll(needs);
    return trace;
  }

  private Trace playOnce(Scenario scenario, Conditions conditions) {
    return new WatchedRun(
            loops,
            scenario,
            conditions,
            threads,
            facts.declared(),
            capabilities.contains(Capability.ENDS_WHEN_IDLE))
        .play(Duration.ofSeconds(failedToStart ? 0 : START_SECONDS));
  }

  @Override
  public int parallelism() {
    return SIDE_BY_SIDE;
  }

  @Override
  public boolean onRealClock() {
    return facts.realClock();
  }

  @Override
  public Subject neverEnding() {
    Set<Capability> fewer = EnumSet.noneOf(Capability.class);
    fewer.addAll(capabilities);
    fewer.remove(Capability.ENDS_WHEN_IDLE);
    return new LoopSubject(loops, threads, facts, fewer);
  }
}
