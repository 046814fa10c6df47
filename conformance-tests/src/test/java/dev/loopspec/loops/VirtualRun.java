package dev.loopspec.loops;

import dev.loopspec.play.Player;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.LoopClock;
import java.time.Duration;

/** Plays a scenario on a plain or faulty loop in virtual time: at once, and the same every time. */
public final class VirtualRun implements LoopClock, Player.Listener {
  private static final int MOST_RUNS = 6000;

  private static final class Stopped extends Error {}

  private final PlainLoop loop;
  private long now;
  private int runs;
  private Trace.Ending ending = Trace.Ending.ENDED;

  private VirtualRun(PlainLoop loop) {
    this.loop = loop;
  }

  /** The trace of one run. */
  public static Trace play(EventLoop plain, Scenario scenario) {
    PlainLoop loop = (PlainLoop) plain;
    VirtualRun run = new VirtualRun(loop);
    loop.clock = run;
    Player player = new Player(scenario, loop, run);
    try {
      player.play();
    } catch (Stopped stopped) {
      // The ending says why.
    }
    return new Trace(scenario, player.events(), run.ending);
  }

  void sleep(long nanos) {
    if (nanos > Trace.NEAR.toNanos()) {
      throw stop(Trace.Ending.STALLED);
    }
    now += nanos;
  }

  private Stopped stop(Trace.Ending how) {
    ending = how;
    return new Stopped();
  }

  @Override
  public long nanoTime() {
    return now += 100;
  }

  @Override
  public void block(Duration time) {
    now += time.toNanos();
  }

  @Override
  public boolean begins(int callback, int run) {
    runs += run > 20 ? MOST_RUNS : 1;
    if (runs > MOST_RUNS) {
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
    throw stop(Trace.Ending.FAILED);
  }

  @Override
  public void startBackgroundIo(Kind kind, int callback, Runnable body) {
    loop.startIo(body).run();
  }
}
