package dev.loopspec.internal.recorder.schedules;

import dev.loopspec.internal.reference.search.Schedule;
import dev.loopspec.internal.reference.story.Story;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One possible result of a script: what it prints and how it ends.
 *
 * <p>An outcome is found either by a controlled run, in which loopspec decides the timing, or by a
 * plain run, in which it does not. The simplest controlled run with this outcome is kept as the
 * outcome's witness.
 */
public final class Outcome {

  /**
   * The race that leads to this outcome instead of another. The search found this outcome by
   * changing one choice in a run of the other outcome.
   *
   * @param other the other outcome
   * @param question a description, for the user, of the choice that decides between the two
   *     outcomes
   * @param story where the two runs differ; empty if they do the same things in the same order
   */
  public record Race(Outcome other, String question, Optional<Story> story) {}

  /**
   * A controlled run that gives this outcome.
   *
   * @param schedule the choices and timings that repeat the run
   * @param needs what has to be slow in the run
   * @param took the least time that the run would take on the real clock
   * @param lift the run's callbacks, and what each of them did
   */
  public record Witness(Schedule schedule, Needs needs, Duration took, Lift lift) {}

  private final Printout printout;
  private final Optional<Race> race;
  private final List<String> layout;
  final Template onTerminal;
  final Template onStdout;
  private Optional<Witness> witness;
  int plainRuns;

  Outcome(Printout printout, Optional<Witness> witness, Optional<Race> race) {
    this.printout = printout;
    this.witness = witness;
    this.race = race;
    this.layout = printout.layout();
    this.onTerminal = new Template(printout.onTerminal());
    this.onStdout = new Template(printout.onStdout());
  }

  /** What it prints, and how it ends. */
  public Printout printout() {
    return printout;
  }

  /**
   * The simplest controlled run with this outcome. It is empty if only a plain run has shown the
   * outcome.
   */
  public Optional<Witness> witness() {
    return witness;
  }

  /**
   * How this outcome differs from an earlier one. It is empty for the first outcome that was found.
   */
  public Optional<Race> race() {
    return race;
  }

  /** How many plain runs have printed it. */
  public int plainRuns() {
    return plainRuns;
  }

  /** Whether some of its numbers or dates differ from run to run. */
  public boolean varies() {
    return onTerminal.varies();
  }

  /** Whether this outcome is the same as one that was found on another runtime. */
  public boolean isLike(Outcome other) {
    return covers(other.printout);
  }

  /** Whether a run counts as this outcome. */
  boolean covers(Printout other) {
    return printout.ending().equals(other.ending())
        && layout.equals(other.layout())
        && onTerminal.fits(other.onTerminal());
  }

  /**
   * Whether a run that was stopped early printed the same lines as this outcome, up to the point
   * where it was stopped.
   */
  boolean beginsLike(Printout stopped) {
    List<String> own = printout.onTerminal();
    List<String> other = stopped.onTerminal();
    if (other.size() > own.size()) {
      return printout.ending().equals(Ending.RUNS_ON)
          && onTerminal.fits(other.subList(0, own.size()));
    }
    return onTerminal.fits(Stream.concat(other.stream(), own.stream().skip(other.size())).toList());
  }

  /**
   * Records one more run with this outcome. The run becomes the witness if it prints exactly the
   * same text and is simpler than the present witness. A run is simpler if it needs a shorter pause
   * of the thread. If the pauses are equal, the run whose slow request takes less time is simpler.
   */
  void merge(Printout other, Needs needs, Supplier<Witness> otherWitness) {
    onTerminal.widen(other.onTerminal());
    onStdout.widen(other.onStdout());
    boolean isSimpler =
        witness.map(own -> Needs.LEAST_FIRST.compare(needs, own.needs) < 0).orElse(true);
    if (isSimpler && printout.onTerminal().equals(other.onTerminal())) {
      witness = Optional.of(otherWitness.get());
    }
  }
}
