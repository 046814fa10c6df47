package dev.loopspec.internal.harness;

import java.time.Duration;
import java.util.List;

/** Runs scripts as they are, on a subject that speaks JavaScript. */
public interface Scripts {
  /**
   * What one run of a script gave.
   *
   * @param lines what it printed
   * @param error why it ended badly or had to be stopped, or nothing
   */
  record Printed(List<String> lines, String error) {}

  /** For each script, the first thing that it uses and the subject lacks, or nothing. */
  List<String> lacks(List<String> scripts);

  /** Runs a script, and stops it if it takes far longer, or prints far more, than expected. */
  Printed run(String script, Duration expectedTime, int expectedLines);
}
