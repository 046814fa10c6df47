package dev.loopspec.cli.terminal;

import java.util.List;

/**
 * Works out how the user started loopspec, so that the commands that we print start it the same
 * way.
 */
public final class Launcher {
  private Launcher() {}

  /** The program and arguments that start loopspec again, for commands that we print. */
  public static List<String> words() {
    String script = System.getProperty("loopspec.launcher");
    String classPath = System.getProperty("java.class.path");
    return script != null
        ? List.of(script)
        : classPath.endsWith("loopspec.jar")
            ? List.of("java", "-jar", classPath)
            : List.of("loopspec");
  }
}
