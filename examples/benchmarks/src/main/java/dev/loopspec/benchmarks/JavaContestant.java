package dev.loopspec.benchmarks;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;

/** A Java loop's side of the benchmark: reads lines of "workload count", answers in nanoseconds. */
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
