package dev.loopspec.internal.harness;

import dev.loopspec.internal.harness.loop.Completers;
import dev.loopspec.internal.spec.play.Player;
import dev.loopspec.internal.spec.play.Thrown;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a scenario is played, beyond what it says itself.
 *
 * @param limit after this long the run is cut, unless it may be hanging; zero for never
 * @param hasty whether a short silence counts as a hang, which suits a search and is no evidence
 * @param extra what else is done
 * @param thrown what a Java callback throws
 * @param completers the threads that complete a Java loop's I/O, in place of the usual one
 */
public record Conditions(
    Duration limit, boolean hasty, Extra extra, Thrown thrown, @Nullable Completers completers) {
  /** Something that is done in a few runs only. */
  public enum Extra {
    NONE,
    /** Callbacks that are alike are one {@code Runnable}. */
    SHARES_BODIES,
    /** The loop's other threads add to its processor time. */
    COUNTS_OTHER_THREADS,
    /** No handle is kept, and the garbage collector runs before the main script ends. */
    COLLECTS_GARBAGE,
    /** I/O is completed from a callback of a second loop. */
    COMPLETES_ON_ANOTHER_LOOP
  }

  /** Nothing special. */
  public static final Conditions PLAIN = with(Extra.NONE);

  /** Plain but for one extra. */
  public static Conditions with(Extra extra) {
    return new Conditions(Duration.ZERO, false, extra, Thrown.PLAIN, null);
  }

  /** Callbacks throw this. */
  public static Conditions throwing(Thrown thrown) {
    return new Conditions(Duration.ZERO, false, Extra.NONE, thrown, null);
  }

  /** A run that is cut at a limit. */
  public static Conditions within(Duration limit, boolean hasty, @Nullable Completers completers) {
    return new Conditions(limit, hasty, Extra.NONE, Thrown.PLAIN, completers);
  }

  /** The same, in haste or not. */
  public Conditions hasty(boolean on) {
    return new Conditions(limit, on, extra, thrown, completers);
  }

  /** The part that the player deals with. */
  public Player.Style style() {
    return new Player.Style(thrown, sharesBodies(), extra == Extra.COLLECTS_GARBAGE, false);
  }

  /** Whether callbacks that are alike are one object. */
  public boolean sharesBodies() {
    return extra == Extra.SHARES_BODIES;
  }
}
