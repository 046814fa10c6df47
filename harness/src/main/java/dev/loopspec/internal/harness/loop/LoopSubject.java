package dev.loopspec.internal.harness.loop;

import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.Patience;
import dev.loopspec.internal.harness.Playing;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.UnusableSubjectException;
import dev.loopspec.internal.harness.Watchdog;
import dev.loopspec.internal.spec.play.NullResultException;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.LoopClock;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * Lets the kit check a Java event loop. Each scenario (a test program) gets a new instance of the
 * loop, on a new thread.
 */
public final class LoopSubject implements Subject {
  /**
   * The most scenarios that run at once. It can be far more than the number of cores, because
   * scenarios mostly sleep.
   */
  private static final int SIDE_BY_SIDE = 64;

  /** What we learn from creating one loop. */
  private record Facts(
      String name, Set<Capability> declared, boolean realClock, Footprint footprint) {}

  private final Facts facts;
  private final Loops loops;
  private final Set<Capability> capabilities;

  private LoopSubject(Facts facts, Loops loops) {
    this.facts = facts;
    this.loops = loops;
    Set<Capability> has = Subject.inJava(facts.declared);
    if (has.contains(Capability.IO)) {
      has.add(Capability.BACKGROUND_IO);
    }
    if (!loops.endWhenIdle()) {
      has.remove(Capability.ENDS_WHEN_IDLE);
    }
    this.capabilities = Collections.unmodifiableSet(has);
  }

  /**
   * Creates one loop, to learn which features it has.
   *
   * @throws UnusableSubjectException if creating the loop throws or hangs
   */
  public static LoopSubject of(Supplier<? extends EventLoop> factory) {
    LoopThreads threads = new LoopThreads();
    CompletableFuture<Facts> inspection =
        CompletableFuture.supplyAsync(() -> inspect(factory, threads), threads.helpers);
    if (!LoopThreads.isDoneWithin(Patience.START, inspection)) {
      throw new UnusableSubjectException(
          "cannot create the loop: its constructor had not returned after "
              + Patience.START.toSeconds()
              + " s",
          null);
    }
    try {
      Facts facts = inspection.join();
      return new LoopSubject(
          facts,
          new Loops(
              factory,
              threads,
              facts.declared,
              facts.declared.contains(Capability.ENDS_WHEN_IDLE)));
    } catch (CompletionException failed) {
      throw failed.getCause() instanceof UnusableSubjectException explained
          ? explained
          : new UnusableSubjectException(
              "cannot create the loop: " + failed.getCause(), failed.getCause());
    }
  }

  private static Facts inspect(Supplier<? extends EventLoop> factory, LoopThreads threads) {
    Footprint before = Footprint.soFar();
    EventLoop loop = NullResultException.returned("newLoop", factory.get());
    Facts facts =
        new Facts(
            nameOf(loop.getClass()),
            Set.copyOf(NullResultException.returned("capabilities", loop.capabilities())),
            NullResultException.returned("clock", loop.clock()).equals(LoopClock.SYSTEM),
            Footprint.soFar().minus(before));
    LoopThreads.isDoneWithin(
        Watchdog.SLICE, CompletableFuture.runAsync(loop::close, threads.helpers));
    return facts;
  }

  /**
   * The loop's name in reports. An anonymous class is named after its enclosing class, because a
   * name such as {@code LoopTest$1} would mean nothing to the user.
   */
  private static String nameOf(Class<?> type) {
    Class<?> named = type;
    while (named.isAnonymousClass()) {
      named = named.getEnclosingClass();
    }
    return named == type ? type.getName() : "The loop in " + named.getName();
  }

  @Override
  public String name() {
    return facts.name;
  }

  @Override
  public Set<Capability> capabilities() {
    return capabilities;
  }

  @Override
  public Playing start(Scenario scenario, Conditions conditions) {
    return LoopRun.start(loops, scenario, conditions);
  }

  @Override
  public int parallelism() {
    return (int) Math.max(1, Math.min(SIDE_BY_SIDE, facts.footprint.howManyFit()));
  }

  @Override
  public boolean onRealClock() {
    return facts.realClock;
  }

  @Override
  public Subject neverEnding() {
    return new LoopSubject(
        facts, new Loops(loops.factory(), loops.threads(), loops.declared(), false));
  }
}
