package dev.loopspec.internal.recorder.flaky;

import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a search has found so far. */
public final class Report {
  /** A failure that our delays did not cause, or that we could not show them to cause. */
  public enum Trouble {
    /** It failed in both of the first two runs. */
    FAILS_WITH_NO_DELAY,
    /** It failed in one run with no delay, and passed in another. */
    FAILS_NOW_AND_THEN,
    /** It passed in the first run, and has failed with no delay ever since some later one. */
    FAILS_AFTER_EARLIER_RUNS,
    /**
     * It failed once with delays, but we could not make it fail again reliably in the time that was
     * left.
     */
    NOT_REPRODUCED
  }

  /** A test with such a failure, and its message. */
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

  /** The findings, the one with the shortest delays first. */
  public List<Finding> findings() {
    return findings.values().stream().sorted(Comparator.comparingLong(Finding::totalMs)).toList();
  }

  /** The other failures. */
  public List<Note> notes() {
    return notes.values().stream()
        .filter(note -> note.trouble != Trouble.NOT_REPRODUCED || !findings.containsKey(note.test))
        .toList();
  }

  /** How often the command was run. */
  public int runs() {
    return runs;
  }

  /** How many places are known. */
  public int places() {
    return places.size();
  }

  /** How many of those have been delayed at least once. */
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
