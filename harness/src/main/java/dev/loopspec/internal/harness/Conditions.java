package dev.loopspec.internal.harness;

import dev.loopspec.internal.spec.play.Player;
import dev.loopspec.internal.spec.play.Thrown;
import java.time.Duration;

/**
 * The conditions under which a scenario (a test program) is run.
 *
 * @param variation a special circumstance that the scenario itself does not describe, such as
 *     another thread closing the loop
 * @param limit the run is stopped after this long, even if it is making progress; zero for no limit
 */
public record Conditions(Variation variation, Duration limit) {
  /** No variation and no limit. */
  public static final Conditions PLAIN = of(Variation.Simple.NONE);

  /** Conditions with the given variation and no time limit. */
  public static Conditions of(Variation variation) {
    return new Conditions(variation, Duration.ZERO);
  }

  /** Whether these conditions use the given variation. */
  public boolean has(Variation.Simple simple) {
    return variation == simple;
  }

  /** The part of these conditions that the {@link Player} applies. */
  public Player.Style style() {
    return new Player.Style(
        variation instanceof Variation.Throws error ? error.thrown() : Thrown.PLAIN,
        has(Variation.Simple.SHARES_BODIES),
        has(Variation.Simple.COLLECTS_GARBAGE),
        registration());
  }

  private Player.Registration registration() {
    if (has(Variation.Simple.REGISTERS_AGAIN)) {
      return Player.Registration.AGAIN;
    }
    return has(Variation.Simple.REGISTERS_LATE)
        ? Player.Registration.LATE
        : Player.Registration.AT_THE_START;
  }
}
