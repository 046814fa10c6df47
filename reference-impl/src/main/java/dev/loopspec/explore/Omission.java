package dev.loopspec.explore;

/** A reason why a search has not tried every possible order and timing of a program. */
enum Omission {
  BUDGET("The program has more schedules than the setting 'schedules' allows."),
  TIME("The time limit was reached."),
  CLOCK("The program reads the clock, and only some of the clock's possible values were tried."),
  PERIODIC(
      "A periodic task was tried in every order only for its first "
          + TaskPool.EXPLORED_REPETITIONS
          + " runs.");

  final String sentence;

  Omission(String sentence) {
    this.sentence = sentence;
  }
}
