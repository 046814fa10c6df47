package dev.loopspec.internal.conformance.text;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Formats command lines for the user to paste into a shell. Each argument is quoted so that the
 * shell passes it on unchanged.
 */
public enum Shell {
  POSIX,
  CMD,
  POWERSHELL;

  /** The shell that this JVM was most likely started from. */
  public static Shell inUse() {
    if (!System.getProperty("os.name").startsWith("Windows")) {
      return POSIX;
    }
    return among(
        Stream.iterate(
                ProcessHandle.current().parent(),
                Optional::isPresent,
                process -> process.flatMap(ProcessHandle::parent))
            .flatMap(process -> process.flatMap(one -> one.info().command()).stream())
            .toList());
  }

  /**
   * Guesses the shell on Windows from the names of the parent processes. Every shell there starts a
   * batch file through cmd, so cmd can be a parent whichever shell the user has. The guess is
   * therefore cmd only if no other shell is among the parents.
   */
  static Shell among(List<String> ancestors) {
    for (String program : ancestors) {
      if (program.matches("(?i).*\\\\(pwsh|powershell)\\.exe")) {
        return POWERSHELL;
      }
      if (program.matches("(?i).*\\\\(ba|z)?sh\\.exe")) {
        return POSIX;
      }
    }
    return CMD;
  }

  /** The command that starts a script in the current folder. */
  public String local(String script) {
    return (this == POSIX ? "./" : ".\\") + script;
  }

  /** Joins a program and its arguments into one command line, with quotes where they are needed. */
  public String command(List<String> words) {
    String command =
        words.stream().map(Escape::text).map(this::quoted).collect(Collectors.joining(" "));
    return this == POWERSHELL && command.startsWith("'") ? "& " + command : command;
  }

  private String quoted(String word) {
    return switch (this) {
      case POSIX -> word.matches("[\\w./:=,@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
      // PowerShell splits an unquoted -Da.b at the dot, and treats curly quotes like straight ones.
      case POWERSHELL ->
          word.matches("--?[\\w-]+|[\\w.][\\w./\\\\:-]*")
              ? word
              : "'" + word.replaceAll("['\u2018-\u201b]", "$0$0") + "'";
      // cmd expands %name% even inside quotes. A percent sign can be escaped only outside them.
      case CMD ->
          word.matches("[\\w./\\\\:-]+")
              ? word
              : '"'
                  + word.replaceAll("(\\\\+)(?=[\"%]|$)", "$1$1")
                      .replace("\"", "\"\"")
                      .replace("%", "\"^%\"")
                  + '"';
    };
  }
}
