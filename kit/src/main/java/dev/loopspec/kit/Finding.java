package dev.loopspec.kit;

/**
 * The result of one test, independent of the test framework that reports it.
 *
 * @param name the id of the tested rule, or another name for a test that is not about one rule
 * @param passes whether the test passed; a test that neither passes nor fails is skipped
 * @param fails whether the test failed
 * @param brief a short explanation of why the test did not pass
 * @param full the whole explanation
 */
record Finding(String name, boolean passes, boolean fails, String brief, String full) {
  Finding(String name, boolean passes, boolean fails, String message) {
    this(name, passes, fails, message, message);
  }

  /** A copy with more text after the brief message. */
  Finding followedBy(String more) {
    return new Finding(name, passes, fails, brief + more, full);
  }
}
