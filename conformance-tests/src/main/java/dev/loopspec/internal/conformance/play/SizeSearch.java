package dev.loopspec.internal.conformance.play;

import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.conformance.plan.Case;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Finds the smallest size at which a large stress program fails. The program repeats something N
 * times, and N is its size.
 */
public final class SizeSearch {
  private final Runner runner;
  private final Predicate<Run> fails;
  private Run least;
  private int holdsFor;

  /**
   * The result of the search.
   *
   * @param least the run at the smallest size that failed
   * @param holdsFor the largest size that passed and is below the size of {@code least}, or 0
   */
  public record Result(Run least, int holdsFor) {}

  private SizeSearch(Run failed, Predicate<Run> fails, Runner runner) {
    this.least = failed;
    this.fails = fails;
    this.runner = runner;
  }

  /**
   * Searches until the smallest failing size is known to within 10%. If time remains, it goes on to
   * find the exact size.
   *
   * @param wrongEvent the index of the event at which the run {@code failed} went wrong
   */
  public static Result from(
      Run failed, int wrongEvent, Predicate<Run> fails, BooleanSupplier hasTime, Runner runner) {
    SizeSearch search = new SizeSearch(failed, fails, runner);
    // A loop with a fixed limit fails as soon as it reaches the limit. So the number of repetitions
    // before the failure is a good first guess.
    int progress = failed.source().program().progress(failed.trace(), wrongEvent);
    search.tryAt(progress + 1);
    search.tryAt(progress);
    while (search.gap() > 1 && (search.gap() > search.size() / 10 || hasTime.getAsBoolean())) {
      search.tryAt(search.middle());
    }
    return new Result(search.least, search.holdsFor);
  }

  private int size() {
    return least.source().program().size();
  }

  private int gap() {
    return size() - holdsFor;
  }

  /**
   * The next size to try. If the bounds are far apart it is their geometric mean, because small
   * runs are cheaper than large ones.
   */
  private int middle() {
    return size() > 4L * holdsFor
        ? (int) Math.max(holdsFor + 1, Math.sqrt((holdsFor + 1.0) * size()) - 1)
        : (holdsFor + size()) / 2;
  }

  private void tryAt(int size) {
    if (size > holdsFor && size < size()) {
      Case source = least.source();
      runner
          .playInSearchOf(least, source.with(source.program().resized(size)))
          .filter(fails)
          .ifPresentOrElse(run -> least = run, () -> holdsFor = size);
    }
  }
}
