package dev.loopspec.internal.reference.story;

/** A line in one of the user's files, counted from 1. */
public record SourceLine(String file, int number) {
  @Override
  public String toString() {
    return file + ":" + number;
  }
}
