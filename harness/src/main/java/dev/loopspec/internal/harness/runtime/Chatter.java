package dev.loopspec.internal.harness.runtime;

/**
 * Keeps the last lines of a runtime's own output, such as the cause of a crash, as opposed to the
 * output of the kit's script.
 */
public final class Chatter {
  /** The message of the errors that {@code player.cjs} throws on purpose, as part of a test. */
  static final String OWN_ERROR = "thrown on purpose by a scenario";

  private static final int MOST = 2000;

  private String text = "";
  private String ownError = "";

  /** Creates an empty buffer. */
  public Chatter() {}

  /** Adds a line. */
  public synchronized void add(String line) {
    ownError = line.contains(OWN_ERROR) ? OWN_ERROR : ownError;
    String all = line.isEmpty() ? text : text + line + "\n";
    text = all.substring(Math.max(0, all.length() - MOST));
  }

  /**
   * Returns the lines that were kept. If {@link #OWN_ERROR} appeared only in older lines that have
   * been dropped, it is put in front, so that callers can still detect it.
   */
  @Override
  public synchronized String toString() {
    return text.contains(ownError) ? text : ownError + "\n" + text;
  }
}
