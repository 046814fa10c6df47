package dev.loopspec.benchmarks;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;

/**
 * The process that runs the benchmark on one Java loop. It reads lines of the form "workload
 * count", runs each workload, and prints the nanoseconds that it took.
 */
final class JavaContestant {
  private JavaContestant() {}

  public static void main(String[] arguments) throws IOException {
    BufferedReader requests =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      String[] words = line.split(" ", -1);
      System.out.println(
          Workloads.time(
              newLoop(arguments[0]), Workload.named(words[0]), Integer.parseInt(words[1])));
    }
  }

  static JavaLoop<?> newLoop(String name) {
    return switch (name) {
      case "reference" -> new OnReference();
      case "netty" -> new OnNetty();
      case "activej" -> new OnActiveJ();
      default -> throw new IllegalArgumentException("no loop is called " + name);
    };
  }
}
