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
 * A large stress program, with the sizes at which to run it. The program repeats something N times,
 * and N is its size.
 *
 * @param axis what the program stresses: size, time or threads
 * @param program the program at its full size
 * @param sizes the sizes to run, the smallest first. The larger ones are skipped if the loop is too
 *     slow
 * @param conditions the special conditions of each run, and its time limit
 * @param isRace whether the program looks for a race between threads, which can show at any size
 * @param credit records the size or delay that a passing run has reached
 */
public record Probe(
    Axis axis,
    Program program,
    List<Integer> sizes,
    Conditions conditions,
    boolean isRace,
    Credit credit) {
  /**
   * Records the size or delay that a passing run has reached. The summary of a check prints these
   * figures on its "reached" lines.
   */
  public interface Credit {
    /** Records nothing. It is for a probe that the "reached" lines do not mention. */
    Credit NONE = (reach, progress, isWhole) -> {};

    /**
     * Adds one passing run to {@code reach}.
     *
     * @param progress supplies how many of the program's N repetitions began
     * @param isWhole whether the run got to its end
     */
    void note(Reach reach, IntSupplier progress, boolean isWhole);
  }

  /**
   * Each size is this many times the one before. A slow loop is then noticed at a small size,
   * before it can take much time.
   */
  private static final int STEP = 8;

  /** Returns a probe that is run at increasing sizes. */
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

  /** Returns a probe that is run at one size only. */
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
