package dev.loopspec.internal.conformance.plan.axes;

import dev.loopspec.internal.conformance.programs.Program;
import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.scenario.Scenario;
import java.time.Duration;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/**
 * A large program, with the sizes at which to play it.
 *
 * @param axis the axis that it lies on
 * @param program the program at its full size
 * @param sizes the sizes to play, the smallest first, for as long as the loop is quick enough
 * @param conditions how it is played, and after how long a run is cut
 * @param isRace whether it looks for a race between threads, which can show at any size
 * @param credit notes how far a run that passed has gone
 */
public record Probe(
    Axis axis,
    Program program,
    List<Integer> sizes,
    Conditions conditions,
    boolean isRace,
    Credit credit) {
  /** Records how far a passing run went, for the "reached" lines of the verdict. */
  public interface Credit {
    /** For a probe that the "reached" lines do not mention. */
    Credit NONE = (reach, progress, isWhole) -> {};

    /** Records a run, given how many of its N repetitions began and whether it ran to the end. */
    void note(Reach reach, IntSupplier progress, boolean isWhole);
  }

  /**
   * Each size is this many times the one before. A slow loop is then noticed at a small size,
   * before it can take much time.
   */
  private static final int STEP = 8;

  /** A probe that is played at increasing sizes. */
  static Probe rising(Program program, Effort effort, Credit credit) {
    int size = program.size();
    List<Integer> sizes =
        IntStream.of(size / STEP / STEP, size / STEP, size)
            .filter(one -> one == size || one > STEP * STEP)
            .boxed()
            .toList();
    return new Probe(
        Axis.SIZE,
        program,
        sizes,
        new Conditions(Variation.Simple.NONE, effort.runLimit()),
        false,
        credit);
  }

  /** A probe that is played at one size only. */
  static Probe once(Axis axis, Program program, Duration limit, Credit credit) {
    return new Probe(
        axis,
        program,
        List.of(program.size()),
        new Conditions(Variation.Simple.NONE, limit),
        false,
        credit);
  }

  /** A small version of the scenario, for finding out which capabilities the probe needs. */
  public Scenario sample() {
    return program.resized(2).scenario();
  }
}
