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
 * A program to play, and what it shows.
 *
 * @param axis the axis that it lies on
 * @param program the program at its full size
 * @param sizes the sizes to play, the smallest first, for as long as the loop is quick enough
 * @param conditions how it is played, and after how long a run is cut
 * @param isRace whether a fault shows by chance, so that its size says nothing
 * @param credit notes how far a run that passed has gone
 */
public record Probe(
    Axis axis,
    Program program,
    List<Integer> sizes,
    Conditions conditions,
    boolean isRace,
    Credit credit) {
  /** Notes what a run has reached. */
  public interface Credit {
    /** Nothing that the verdict tells of. */
    Credit NONE = (reach, progress, isWhole) -> {};

    /** Is told how many of its N began, and whether the run came to its end. */
    void note(Reach reach, IntSupplier progress, boolean isWhole);
  }

  /** Each size is so many times the one before, so a slow loop shows itself for little cost. */
  private static final int STEP = 8;

  /** Played at rising sizes. */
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

  /** Played once. */
  static Probe once(Axis axis, Program program, Duration limit, Credit credit) {
    return new Probe(
        axis,
        program,
        List.of(program.size()),
        new Conditions(Variation.Simple.NONE, limit),
        false,
        credit);
  }

  /** A small form of its scenario, which needs the same capabilities. */
  public Scenario sample() {
    return program.resized(2).scenario();
  }
}
