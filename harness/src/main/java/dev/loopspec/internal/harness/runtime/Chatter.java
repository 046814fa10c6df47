package dev.loopspec.internal.harness.runtime;

/** The last lines that a runtime printed on its own account, such as the cause of a crash. */
public final class Chatter {
  /** The message of the errors that the player throws. */
  static final String OWN_ERROR = "thrown on purpose by a scenario";

  private static final int MOST = 2000;

  private String text = "";
  private String ownError = "";

  /** Starts with none. */
  public Chatter() {}

  /** Adds a line. */
  public synchronized void add(String line) {
    ownError = line.contains(OWN_ERROR) ? OWN_ERROR : ownError;
    String all = line.isEmpty() ? text : text + line + "\n";
    text = all.substring(Math.max(0, all.length() - MOST));
  }

  /**
   * The lines that were kept. If a scenario's own error was among the lines that were dropped, its
   * message is included too.
   */
  @Override
  public synchronized String toString() {
    return text.contains(ownError) ? text : ownError + "\n" + text;
  }
}
