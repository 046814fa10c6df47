package dev.loopspec.internal.recorder.flaky;

import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the search for flaky tests has found so far. */
public final class Report {
  /** A failure that our delays did not cause, or that we could not show them to cause. */
  public enum Trouble {
    /**
     * The test failed in the first run, which has no delays, and did not pass when it was run
     * again.
     */
    FAILS_WITH_NO_DELAY,
    /** The test failed in one run with no delay, and passed in another. */
    FAILS_NOW_AND_THEN,
    /** The test passed in the first run, but later began to fail even with no delay. */
    FAILS_AFTER_EARLIER_RUNS,
    /**
     * The test failed once with delays, but we could not make it fail again reliably in the time
     * that was left.
     */
    NOT_REPRODUCED
  }

  /** A test whose failure we could not attribute to our delays, and its failure message. */
  public record Note(TestId test, Trouble trouble, String message) {}

  /** Why the search is over. */
  public enum End {
    NOTHING_LEFT_TO_TRY,
    OUT_OF_TIME,
    INTERRUPTED
  }

  final Map<TestId, Finding> findings = new LinkedHashMap<>();
  final Map<TestId, Note> notes = new LinkedHashMap<>();
  final Map<Integer, Place> places = new LinkedHashMap<>();
  final Set<Integer> tried = new HashSet<>();
  int runs;
  boolean sawEveryTest = true;
  End end = End.NOTHING_LEFT_TO_TRY;

  void note(TestId test, Trouble trouble, String message) {
    notes.put(test, new Note(test, trouble, message));
  }

  /** Returns the tests that our delays made fail, sorted by total delay with the shortest first. */
  public List<Finding> findings() {
    return findings.values().stream().sorted(Comparator.comparingLong(Finding::totalMs)).toList();
  }

  /** Returns the failures that we could not attribute to our delays. */
  public List<Note> notes() {
    return notes.values().stream()
        .filter(note -> note.trouble != Trouble.NOT_REPRODUCED || !findings.containsKey(note.test))
        .toList();
  }

  /** How often the command was run. */
  public int runs() {
    return runs;
  }

  /**
   * Returns how many places were found. A place is one execution of a call that could be delayed.
   */
  public int places() {
    return places.size();
  }

  /** Returns how many places have been delayed at least once. */
  public int triedPlaces() {
    return tried.size();
  }

  /** False if the first run was cut short, so that the places of later tests are not known. */
  public boolean sawEveryTest() {
    return sawEveryTest;
  }

  /** Why the search is over. */
  public End end() {
    return end;
  }
}
