package dev.loopspec.internal.recorder.schedules;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * One thing that a script can do: what it prints and how it ends, with the simplest run that does
 * it.
 */
public final class Outcome {
  /**
   * What tells an outcome from one that was found before it.
   *
   * @param other that one
   * @param question what decides between them, in words
   */
  public record Race(Outcome other, String question) {}

  /**
   * A run under control.
   *
   * @param schedule what gives it again
   * @param pauseMs the pause that it needs
   * @param lift its callbacks
   */
  public record Witness(Schedule schedule, long pauseMs, Lift lift) {}

  private final Printout printout;
  private final Optional<Race> race;
  private final Numbers onTerminal;
  private final Numbers onStdout;
  private Optional<Witness> witness;
  int plainRuns;

  Outcome(Printout printout, Optional<Witness> witness, Optional<Race> race) {
    this.printout = printout;
    this.witness = witness;
    this.race = race;
    this.onTerminal = new Numbers(essence(printout.terminal()));
    this.onStdout = new Numbers(essence(printout.stdout()));
  }

  static List<String> essence(List<Printout.Line> lines) {
    return Printout.texts(Printout.essence(lines));
  }

  /** What it prints, and its exit status. */
  public Printout printout() {
    return printout;
  }

  /** Missing if only a plain run has shown it. */
  public Optional<Witness> witness() {
    return witness;
  }

  /** Missing for the first. */
  public Optional<Race> race() {
    return race;
  }

  /** How many plain runs have printed it. */
  public int plainRuns() {
    return plainRuns;
  }

  /** Whether some of its numbers differ from run to run, as times do. */
  public boolean varies() {
    return onTerminal.vary();
  }

  /** Whether it is the same as one of another runtime. */
  public boolean isLike(Outcome other) {
    return printout.key().equals(other.printout.key());
  }

  /** Takes a run that prints just the same, if that needs less pause. */
  void offer(long pauseMs, Supplier<Witness> other) {
    witness = witness.filter(own -> own.pauseMs <= pauseMs).or(() -> Optional.of(other.get()));
  }

  /** Takes a run that differs in its numbers alone. */
  void widen(Printout other, boolean byTheClock) {
    onTerminal.add(essence(other.terminal()), byTheClock);
    onStdout.add(essence(other.stdout()), byTheClock);
  }

  /** Whether these lines are what a terminal shows of it, or its standard output. */
  boolean prints(List<String> essence, boolean mayVary) {
    return matches(essence(printout.terminal()), onTerminal, essence, mayVary)
        || matches(essence(printout.stdout()), onStdout, essence, mayVary);
  }

  private static boolean matches(
      List<String> own, Numbers numbers, List<String> other, boolean mayVary) {
    return own.equals(other)
        || (mayVary && Numbers.shape(own).equals(Numbers.shape(other)) && numbers.allow(other));
  }
}
