package dev.loopspec.internal.spec.play;

/** The error that a test program (a scenario) throws on purpose, or rejects a promise with. */
final class ScenarioError extends RuntimeException {
  /** The id of the callback that describes what the handler does for this error. */
  final int handler;

  /**
   * The object that is really thrown: either this error, or an exception of another class that has
   * this error as its cause.
   */
  Throwable thrown = this;

  ScenarioError(int handler) {
    super("thrown on purpose by a loopspec scenario", null, false, false);
    this.handler = handler;
  }
}
