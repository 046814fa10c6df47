package dev.loopspec.internal.conformance.axes;

import dev.loopspec.internal.conformance.text.ScriptPrinter;
import dev.loopspec.internal.spec.edits.Edits;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Prints rounds as a loop. */
final class RoundsScript {
  private static final int WIDTH = 110;

  private RoundsScript() {}

  static String print(Rounds rounds) {
    String scattered =
        rounds.spreadMs() == 1 ? "" : " + i * i % " + Rounds.SCATTER + " % " + rounds.spreadMs();
    ScriptPrinter.Parts rivals = ScriptPrinter.parts(rivalsOf(rounds), ScriptPrinter::printing, "");
    List<String> next = new ArrayList<>();
    if (!rounds.rivals().isEmpty()) {
      next.add("if (i === 0 || i === N - 1) { " + String.join(" ", rivals.statements()) + " }");
    }
    if (rounds.refreshesOne()) {
      next.add("shared.refresh();");
    }
    boolean atOnce = rounds.growth().first() >= rounds.size();
    if (!atOnce) {
      next.add(rounds.growth().statement());
    }
    ScriptPrinter.Parts unit =
        ScriptPrinter.parts(
            labelled(rounds.unit(), !next.isEmpty()),
            step -> step.equals(Rounds.NEXT) ? "next(i)" : "console.log('" + step.text() + "' + i)",
            scattered);
    List<String> lines =
        new ArrayList<>(
            Stream.concat(rivals.setUp().stream(), unit.setUp().stream()).distinct().toList());
    lines.add(
        "const N = "
            + rounds.size()
            + (rounds.refreshesOne()
                ? ", shared = setTimeout(() => console.log('shared'), "
                    + Rounds.SHARED_DELAY_MS
                    + ");"
                : ";"));
    lines.add("function round(i) " + block(unit.statements()));
    if (!next.isEmpty()) {
      lines.add("function next(i) " + block(next));
    }
    int first = rounds.growth().first();
    lines.add(
        first == 1
            ? "round(0);"
            : "for (let i = 0; i < " + (atOnce ? "N" : first) + "; i++) round(i);");
    return String.join("\n", lines) + "\n";
  }

  private static Scenario labelled(Scenario unit, boolean keepsNext) {
    return unit.with(
        IntStream.range(0, unit.size())
            .mapToObj(
                id ->
                    id == 0
                        ? unit.callback(0)
                        : unit.callback(id)
                            .mapRuns(
                                run ->
                                    Stream.concat(
                                            Stream.of(Step.log(Edits.label(id))),
                                            run.stream()
                                                .filter(
                                                    step -> keepsNext || !step.equals(Rounds.NEXT)))
                                        .toList()))
            .toList());
  }

  private static Scenario rivalsOf(Rounds rounds) {
    Draft draft = new Draft();
    for (Kind kind : rounds.rivals()) {
      draft.step(
          draft.add(0, kind, Rounds.rival(kind).delayMs()), Step.log(Rounds.rivalLabel(kind)));
    }
    if (rounds.rivals().contains(Kind.TIMEOUT)) {
      draft.block(0, Rounds.RIVAL_BLOCK_MS);
    }
    return draft.scenario();
  }

  /** Statements in braces, on as few lines as will hold them. */
  private static String block(List<String> statements) {
    List<String> lines = new ArrayList<>();
    for (String statement : statements) {
      String flat = statement.replaceAll("\\n\\s*", " ");
      boolean fits =
          !lines.isEmpty() && lines.get(lines.size() - 1).length() + flat.length() < WIDTH;
      lines.add(fits ? lines.remove(lines.size() - 1) + " " + flat : flat);
    }
    return lines.size() == 1
        ? "{ " + lines.get(0) + " }"
        : "{\n" + String.join("\n", lines).indent(2) + "}";
  }
}
