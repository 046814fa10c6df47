package dev.loopspec.cli.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loopspec.internal.conformance.text.Escape;
import dev.loopspec.internal.conformance.text.Line;
import java.io.Console;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;

/**
 * Prints results to standard output and progress to standard error. Colour and progress are used
 * only on an interactive terminal.
 */
public final class Terminal implements AutoCloseable {
  private static final int TICK_MS = 200;

  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean interactive;
  private final boolean coloured;
  private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
  private final long start = System.nanoTime();
  private long lastLogged = start;
  private String doing = "";
  private boolean showing;

  /** Writes to a command's streams. */
  public Terminal(CommandLine command) {
    out = command.getOut();
    err = command.getErr();
    interactive = isTerminal() && !"dumb".equals(System.getenv("TERM"));
    coloured = interactive && System.getenv().getOrDefault("NO_COLOR", "").isEmpty();
    var unused =
        ticker.scheduleAtFixedRate(this::showProgress, 2 * TICK_MS, TICK_MS, TimeUnit.MILLISECONDS);
  }

  /**
   * On JDK 22 to 24, System.console() is not null even when the output is a pipe. Only the newer
   * Console.isTerminal can tell.
   */
  @SuppressWarnings("SystemConsoleNull")
  private static boolean isTerminal() {
    Console console = System.console();
    try {
      return console != null
          && (Runtime.version().feature() < 22
              || (boolean) Console.class.getMethod("isTerminal").invoke(console));
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("Console.isTerminal", impossible);
    }
  }

  /** Shows a progress message, until the next message or result replaces it. */
  public synchronized void progress(String what) {
    doing = what;
  }

  /**
   * Shows a progress message. If there is no terminal, as in CI, it also prints the message to
   * standard error at the given interval.
   */
  public synchronized void progressAlsoInLogs(String what, Duration every) {
    doing = what;
    if (!interactive && System.nanoTime() - lastLogged > every.toNanos()) {
      lastLogged = System.nanoTime();
      error(what);
    }
  }

  private synchronized void showProgress() {
    if (interactive && !doing.isEmpty()) {
      err.print(
          "\r\u001b[K"
              + Escape.text(doing)
              + " ("
              + Duration.ofNanos(System.nanoTime() - start).toSeconds()
              + " s)");
      err.flush();
      showing = true;
    }
  }

  private synchronized void clearProgress() {
    doing = "";
    if (showing) {
      err.print("\r\u001b[K");
      err.flush();
      showing = false;
    }
  }

  /** Prints whole lines of a result. */
  public void print(String text) {
    print(Line.headed(Line.Tone.PLAIN, text));
  }

  /** Prints lines, each in the colour of its tone. */
  public void print(List<Line> lines) {
    clearProgress();
    lines.forEach(line -> out.println(coloured ? painted(line) : Escape.text(line.text())));
    out.flush();
  }

  /** Prints a result as JSON. */
  public void print(JsonNode json) {
    clearProgress();
    out.println(json);
    out.flush();
  }

  /** Prints one line to standard error, with the prefix "loopspec: ". */
  public void error(String message) {
    clearProgress();
    err.println("loopspec: " + Escape.text(message));
    err.flush();
  }

  private static String painted(Line line) {
    int code =
        switch (line.tone()) {
          case PLAIN -> 0;
          case HEADING -> 1;
          case BAD -> 31;
          case GOOD -> 32;
          case DOUBTFUL -> 33;
        };
    String text = Escape.text(line.text());
    return code == 0 ? text : "\u001b[" + code + "m" + text + "\u001b[0m";
  }

  @Override
  public void close() {
    ticker.shutdownNow();
    clearProgress();
  }
}
