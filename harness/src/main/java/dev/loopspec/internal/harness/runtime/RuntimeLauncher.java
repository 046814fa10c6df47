package dev.loopspec.internal.harness.runtime;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.harness.UnusableSubjectException;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Starts JavaScript runtimes as processes, and owns a temporary folder for the scripts that they
 * run.
 */
public final class RuntimeLauncher implements AutoCloseable {
  /**
   * Environment variables that are not passed on to a runtime. The result of a check should depend
   * on the command as given, and not on the settings of the user's shell.
   */
  private static final Set<String> RUNTIME_OPTIONS =
      Set.of("NODE_OPTIONS", "NODE_DEBUG", "BUN_OPTIONS", "FORCE_COLOR");

  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|'([^']*)'|(\\S+)");

  private final Path folder;
  private final Set<Process> processes = new HashSet<>();
  private final Set<Process> selfCleaning = new HashSet<>();
  private final AtomicInteger files = new AtomicInteger();
  private final Thread onShutdown = new Thread(this::clean);
  private boolean closed;

  /**
   * Creates the folder. The folder is deleted and the processes are ended when this launcher is
   * closed, or when the JVM stops.
   */
  public RuntimeLauncher() {
    try {
      folder = Files.createTempDirectory("loopspec");
      Runtime.getRuntime().addShutdownHook(onShutdown);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  /** The text of a script that is a resource beside the given class. */
  public static String source(Class<?> owner, String script) {
    try (InputStream in = requireNonNull(owner.getResourceAsStream(script))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  /**
   * Splits a command line into a program and its arguments. An argument that contains spaces must
   * be in quotes.
   */
  public static List<String> words(String commandLine) {
    return new File(commandLine).isFile() || commandLine.isBlank()
        ? List.of(commandLine)
        : WORD.matcher(commandLine)
            .results()
            .map(word -> word.group(word.group(1) != null ? 1 : word.group(2) != null ? 2 : 3))
            .toList();
  }

  /**
   * Reads a stream on a new thread, and passes each line to {@code onLine}, until the stream ends
   * or is closed.
   */
  public static CompletableFuture<Void> readLines(InputStream stream, Consumer<String> onLine) {
    return CompletableFuture.runAsync(
            () ->
                new BufferedReader(new InputStreamReader(stream, StandardCharsets.UTF_8))
                    .lines()
                    .forEach(onLine),
            task -> {
              Thread reader = new Thread(task, "loopspec-reader");
              reader.setDaemon(true);
              reader.start();
            })
        .exceptionally(closed -> null);
  }

  /**
   * Copies scripts from the resources beside the given class into the folder, unless they are
   * already there. Returns the path of the first script. The remaining scripts are the modules that
   * the first script requires.
   */
  public synchronized String install(Class<?> owner, List<String> scripts) {
    Path first = folder.resolve(scripts.get(0));
    try {
      for (String script : Files.exists(first) ? List.<String>of() : scripts) {
        Files.writeString(folder.resolve(script), source(owner, script));
      }
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    return first.toString();
  }

  /** A new, unused file name in the folder. */
  public Path newFile() {
    return folder.resolve("run-" + files.incrementAndGet());
  }

  /**
   * Starts a process that will not outlive this launcher. Unlike {@link #start}, this method
   * removes no environment variables.
   */
  public synchronized Process startAsGiven(ProcessBuilder builder) throws IOException {
    if (closed) {
      throw new CancellationException("stopped");
    }
    Process process = builder.start();
    processes.removeIf(old -> !old.isAlive());
    processes.add(process);
    return process;
  }

  /** Starts a runtime that will not outlive this launcher. */
  public Process start(ProcessBuilder builder) {
    builder.environment().keySet().removeAll(RUNTIME_OPTIONS);
    try {
      return startAsGiven(builder);
    } catch (IOException error) {
      throw new UnusableSubjectException(
          "cannot start '"
              + builder.command().get(0)
              + "': no such program, or it cannot be run; install Node or name it with --runtime",
          error);
    }
  }

  /**
   * Starts a process that has to clean up before it ends. It is never killed, and must end by
   * itself when its standard input is closed.
   */
  public synchronized Process startSelfCleaning(ProcessBuilder builder) {
    Process process = start(builder);
    selfCleaning.add(process);
    return process;
  }

  /** Tells a process from {@link #startSelfCleaning} to end, and waits until it has ended. */
  public static void dismiss(Process process) {
    try {
      process.getOutputStream().close();
    } catch (IOException dead) {
      // It has ended already.
    }
    process.onExit().join();
  }

  /** Kills a process and all its descendants. */
  public static void kill(Process process) {
    List<ProcessHandle> descendants =
        process.isAlive() ? process.descendants().toList() : List.of();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  @Override
  public void close() {
    clean();
    try {
      Runtime.getRuntime().removeShutdownHook(onShutdown);
    } catch (IllegalStateException alreadyShuttingDown) {
      // The JVM is already shutting down. The hook will run, and find nothing left to do.
    }
  }

  private synchronized void clean() {
    closed = true;
    selfCleaning.forEach(RuntimeLauncher::dismiss);
    processes.forEach(RuntimeLauncher::kill);
    processes.forEach(process -> process.onExit().join());
    File[] left = folder.toFile().listFiles();
    for (File file : left == null ? new File[0] : left) {
      file.delete();
    }
    folder.toFile().delete();
  }
}
