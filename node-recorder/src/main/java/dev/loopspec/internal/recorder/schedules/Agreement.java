package dev.loopspec.internal.recorder.schedules;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * How well a run's output matches the lines that the user asked about.
 *
 * @param lines how many lines match, counted from the start
 * @param firstWrongRun the index, in the order of execution, of the callback that printed the first
 *     wrong line. Changing what happens after that callback cannot make the output match.
 * @param printed the normalised output. It is standard output either with or without standard
 *     error, whichever matches better.
 */
record Agreement(int lines, int firstWrongRun, List<String> printed) {
  static final Agreement NOTHING_WANTED = new Agreement(0, Integer.MAX_VALUE, List.of());

  static Agreement of(Printout printout, List<String> wanted, boolean mayVary) {
    Agreement terminal = of(printout.terminal(), wanted, mayVary);
    Agreement stdout = of(printout.stdout(), wanted, mayVary);
    Agreement further = stdout.lines > terminal.lines ? stdout : terminal;
    return new Agreement(
        further.lines, Math.max(terminal.firstWrongRun, stdout.firstWrongRun), further.printed);
  }

  private static Agreement of(List<Printout.Line> all, List<String> wanted, boolean mayVary) {
    List<Printout.Line> own = Printout.essence(all);
    UnaryOperator<List<String>> compared = mayVary ? Template::shape : UnaryOperator.identity();
    int same =
        Arrays.mismatch(
            compared.apply(Printout.texts(own)).toArray(), compared.apply(wanted).toArray());
    return new Agreement(
        same < 0 ? own.size() : same,
        same < 0 || same == own.size() ? Integer.MAX_VALUE : own.get(same).run(),
        Printout.texts(own));
  }
}
