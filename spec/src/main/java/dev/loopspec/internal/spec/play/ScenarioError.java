package dev.loopspec.internal.spec.play;

/** The error that a scenario throws or rejects with on purpose. */
final class ScenarioError extends RuntimeException {
  /** The id of the callback that describes what the handler does for this error. */
  final int handler;

  /** The object that the scenario throws: this error, or one of another class that wraps it. */
  Throwable thrown = this;

  ScenarioError(int handler) {
    super("thrown on purpose by a loopspec scenario", null, false, false);
    this.handler = handler;
  }
}
