package dev.loopspec.kit;

/**
 * The result of one test, whichever framework reports it.
 *
 * @param name a rule's id, or else what was tested
 * @param passes whether it passed; a test that neither passes nor fails is skipped
 * @param fails whether it failed
 * @param brief why it did not pass, in short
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
