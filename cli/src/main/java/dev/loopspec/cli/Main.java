package dev.loopspec.cli;

import dev.loopspec.cli.check.CheckCommand;
import dev.loopspec.cli.explain.ExplainCommand;
import dev.loopspec.cli.flaky.FlakyCommand;
import dev.loopspec.cli.record.RecordCommand;
import dev.loopspec.cli.rules.RulesCommand;
import dev.loopspec.cli.terminal.Exit;
import dev.loopspec.internal.conformance.text.Escape;
import dev.loopspec.internal.fixtures.BadInputException;
import dev.loopspec.internal.harness.Errors;
import dev.loopspec.internal.harness.UnusableSubjectException;
import dev.loopspec.internal.recorder.GapInSpecException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point: parses the command line, and runs the subcommand that it names. */
@Command(
    name = "loopspec",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    description = "Checks event loops against the order in which Node.js runs callbacks.",
    subcommands = {
      CheckCommand.class,
      RecordCommand.class,
      ExplainCommand.class,
      FlakyCommand.class,
      RulesCommand.class
    },
    footer =
        "%nExit status: 0 conforms or permitted, 1 violation or forbidden,%n2 bad usage or input, 3 could not decide.")
public final class Main {

  private Main() {}

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"loopspec " + Main.class.getPackage().getImplementationVersion()};
    }
  }

  /** Runs a command, and ends the JVM even if a faulty loop has left threads behind. */
  public static void main(String[] args) {
    PrintStream results = System.out;
    // Anything that the loop under test prints goes to standard error, so that it cannot mix with
    // the results.
    System.setOut(System.err);
    JvmEnd end = new JvmEnd();
    Thread.setDefaultUncaughtExceptionHandler(end);
    int status = Exit.UNDECIDED;
    try {
      status =
          run(
              new PrintWriter(results, true, StandardCharsets.UTF_8),
              new PrintWriter(System.err, true, StandardCharsets.UTF_8),
              args);
    } catch (OutOfMemoryError full) {
      end.uncaughtException(Thread.currentThread(), full);
    } finally {
      end.exit(status);
    }
  }

  static int run(PrintWriter out, PrintWriter err, String... args) {
    try {
      return commandLine(out, err).execute(args);
    } catch (Error error) {
      return report(error, err);
    }
  }

  private static CommandLine commandLine(PrintWriter out, PrintWriter err) {
    return new CommandLine(new Main())
        .setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(
            (error, given) -> {
              err.println(
                  "loopspec: "
                      + Escape.text(String.valueOf(error.getMessage()))
                      + " (see "
                      + error.getCommandLine().getCommandSpec().qualifiedName()
                      + " --help)");
              return Exit.BAD_INPUT;
            })
        .setExecutionExceptionHandler((error, command, parsed) -> report(error, err));
  }

  private static int report(Throwable error, PrintWriter err) {
    if (Errors.isOutOfMemory(error)) {
      throw new OutOfMemoryError();
    }
    boolean isInput =
        error instanceof BadInputException
            || error instanceof UnusableSubjectException
            || error instanceof IllegalArgumentException;

    if (isInput || error instanceof GapInSpecException) {
      err.println("loopspec: " + Escape.text(String.valueOf(error.getMessage())));
    } else if (!(error instanceof CancellationException)) {
      Throwable cause =
          error instanceof CompletionException && error.getCause() != null
              ? error.getCause()
              : error;
      err.println(
          "loopspec: an internal error in loopspec stopped the command, so there is no result. Please report it: "
              + Escape.text(
                  cause + " at " + Arrays.stream(cause.getStackTrace()).limit(3).toList()));
    }
    return isInput ? Exit.BAD_INPUT : Exit.UNDECIDED;
  }
}
