package dev.loopspec.loops;

import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.spec.play.Player;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.LoopClock;
import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.function.LongSupplier;

/**
 * Runs a scenario on a plain or faulty loop in virtual time, so the run never waits and always
 * gives the same trace.
 */
public final class VirtualRun implements LoopClock, Player.Listener {
  private static final int MOST_UNKNOWN_RUNS = 20;

  static final class Stopped extends Error {}

  private record Completion(long time, Runnable complete) {}

  private final PlainLoop loop;
  private final Scenario scenario;
  private final LongSupplier pauses;
  private final Queue<Completion> completions =
      new PriorityQueue<>(Comparator.comparingLong(Completion::time));
  private boolean woken;
  private long now;

  private Trace.Ending ending = Trace.Ending.ENDED;
  private String detail = "";

  private VirtualRun(PlainLoop loop, Scenario scenario, LongSupplier pauses) {
    this.scenario = scenario;
    this.loop = loop;
    this.pauses = pauses;
  }

  /** The trace of one run on a quiet machine. */
  public static Trace play(EventLoop plain, Scenario scenario) {
    return play((PlainLoop) plain, scenario, Conditions.PLAIN, () -> 0);
  }

  /** The trace of one run on a machine that now and then stands still for up to 16 ms. */
  public static Trace playWithPauses(EventLoop plain, Scenario scenario, Random random) {
    int rarity = 4 << random.nextInt(6);
    return play(
        (PlainLoop) plain,
        scenario,
        Conditions.PLAIN,
        () -> random.nextInt(rarity) == 0 ? random.nextLong(250_000L << random.nextInt(7)) : 0);
  }

  static Trace play(PlainLoop loop, Scenario scenario, Conditions conditions, LongSupplier pauses) {
    VirtualRun run = new VirtualRun(loop, scenario, pauses);
    loop.clock = run;
    Player player = new Player(scenario, conditions.style(), loop, run);
    try {
      player.play();
    } catch (Stopped stopped) {
      // The exception is ignored, because the trace's ending records it.
    }
    return new Trace(scenario, player.events(), run.ending, run.detail, -1);
  }

  void sleep(long nanos) {
    long until = now + Math.min(nanos, Trace.NEAR.toNanos());
    while (!woken && !completions.isEmpty() && completions.peek().time <= until) {
      pass(completions.peek().time - now);
    }
    if (!woken) {
      if (nanos > Trace.NEAR.toNanos()) {
        throw stop(Trace.Ending.STALLED);
      }
      pass(until - now);
    }
    woken = false;
  }

  void wake() {
    woken = true;
  }

  private void pass(long nanos) {
    now += nanos;
    while (!completions.isEmpty() && completions.peek().time <= now) {
      completions.remove().complete.run();
    }
  }

  private Stopped stop(Trace.Ending how) {
    ending = how;
    return new Stopped();
  }

  @Override
  public long nanoTime() {
    pass(100 + pauses.getAsLong());
    return now;
  }

  @Override
  public void block(Duration time) {
    pass(time.toNanos());
  }

  @Override
  public boolean begins(int callback, int run) {
    if (run >= scenario.callback(callback).runs().size() + MOST_UNKNOWN_RUNS) {
      throw stop(Trace.Ending.CUT);
    }
    return true;
  }

  @Override
  public void reaches(int index, Step step) {}

  @Override
  public void ends(int callback) {}

  @Override
  public void fails(Throwable error) {
    detail = error.toString();
    throw stop(Trace.Ending.FAILED);
  }

  @Override
  public void startBackgroundIo(Kind kind, int callback, Runnable body) {
    completions.add(new Completion(now + PlainLoop.MS + pauses.getAsLong(), loop.startIo(body)));
  }
}
