package dev.loopspec.internal.conformance.axes;

import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * One callback that runs many times, and does one thing each time but the last.
 *
 * @param kind an interval, or the handler of 'beforeExit'
 * @param delayMs an interval's delay
 * @param does an error, an immediate, or a timeout of a longer delay, which an interval's next run
 *     must come before at any speed
 * @param size how often it runs
 */
record ManyRuns(Kind kind, int delayMs, Kind does, int size) implements Program {
  static ManyRuns ofInterval(int delayMs, int size) {
    return new ManyRuns(Kind.INTERVAL, delayMs, Kind.TIMEOUT, size);
  }

  @Override
  public Scenario scenario() {
    Draft draft = new Draft();
    int repeating = draft.add(0, kind, delayMs);
    for (int run = 1; run < size; run++) {
      draft.add(repeating, does, delayMs + 1);
      draft.runsAgain(repeating);
    }
    return (kind == Kind.INTERVAL ? draft.step(repeating, Step.Op.CANCEL, repeating) : draft)
        .scenario();
  }

  @Override
  public String script() {
    String next = "() => console.log('b' + i)";
    return String.format(
        Locale.ROOT,
        """
        %sconst N = %d;
        let runs = 0;
        %s() => {
          const i = runs++;
          console.log('a' + i);
          if (runs < N) %s;%s
        }%s);
        """,
        does == Kind.ERROR ? "process.on('uncaughtException', (error) => error.cause());\n" : "",
        size,
        kind == Kind.INTERVAL ? "const interval = setInterval(" : "process.on('beforeExit', ",
        switch (does) {
          case ERROR -> "throw new Error('boom', { cause: " + next + " })";
          case IMMEDIATE -> "setImmediate(" + next + ")";
          default -> "setTimeout(" + next + ", " + (delayMs + 1) + ")";
        },
        kind == Kind.INTERVAL ? " else clearInterval(interval);" : "",
        kind == Kind.INTERVAL ? ", " + delayMs : "");
  }

  @Override
  public String label(int callback, int run) {
    return callback == 1 ? "a" + run : "b" + (callback - 2);
  }

  @Override
  public Program resized(int count) {
    return new ManyRuns(kind, delayMs, does, count);
  }

  @Override
  public boolean counts(int callback) {
    return callback == 1;
  }

  @Override
  public Stream<Program> simpler(Trace failed, Violation violation) {
    return Stream.empty();
  }
}
