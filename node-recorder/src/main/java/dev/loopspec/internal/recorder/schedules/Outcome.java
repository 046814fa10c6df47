package dev.loopspec.internal.recorder.schedules;

import dev.loopspec.internal.reference.search.Schedule;
import dev.loopspec.internal.reference.story.Story;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One thing that a script can do: what it prints and how it ends, with the simplest run that does
 * it.
 */
public final class Outcome {

  /**
   * How an outcome differs from the outcome whose run the search changed in order to find it.
   *
   * @param other that one
   * @param question what decides between them, in words
   * @param story how the two runs differ, unless they do the same things in the same order
   */
  public record Race(Outcome other, String question, Optional<Story> story) {}

  /**
   * A controlled run that gives this outcome.
   *
   * @param schedule what gives it again
   * @param needs what is slow in it
   * @param took how long it would take in real time, at least
   * @param lift its callbacks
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

  /** Whether a run that was stopped has printed the same as this outcome, as far as it got. */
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
   * Records one more run with this outcome. That run becomes the witness if it prints exactly the
   * same and needs a shorter pause.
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
