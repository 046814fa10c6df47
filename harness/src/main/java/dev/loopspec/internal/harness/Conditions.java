package dev.loopspec.internal.harness;

import dev.loopspec.internal.spec.play.Player;
import dev.loopspec.internal.spec.play.Thrown;
import java.time.Duration;

/**
 * How a scenario is played.
 *
 * @param variation what is done beyond the scenario
 * @param limit after this long a run that is still making progress is cut; zero for never
 */
public record Conditions(Variation variation, Duration limit) {
  /** No variation and no limit. */
  public static final Conditions PLAIN = of(Variation.Simple.NONE);

  /** A variation with no limit. */
  public static Conditions of(Variation variation) {
    return new Conditions(variation, Duration.ZERO);
  }

  /** Whether this is the variation. */
  public boolean has(Variation.Simple simple) {
    return variation == simple;
  }

  /** The part that the player of Java loops deals with. */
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
