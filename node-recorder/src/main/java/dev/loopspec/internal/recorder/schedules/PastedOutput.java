package dev.loopspec.internal.recorder.schedules;

import dev.loopspec.oracle.Judgement;
import dev.loopspec.oracle.Oracle;
import dev.loopspec.rules.Rule;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Output that a user has copied from a terminal, to ask whether the script could really print it.
 */
public final class PastedOutput {
  private static final Pattern PROMPT = Pattern.compile(".*[$#>%❯➜λ]");

  /**
   * The first of the user's lines that the script cannot print at that position.
   *
   * @param line the number of that line, counted from 1
   * @param rule the rule of the spec that forbids the line, if the lines are in an impossible order
   * @param why what is wrong with the line
   */
  public record Refusal(int line, Optional<Rule> rule, String why) {}

  private final int size;
  private final List<Printout.Line> asGiven;

  /**
   * The lines without shell prompts. Each line's {@code run} field holds its line number in the
   * user's file.
   */
  private final List<Printout.Line> withoutPrompts;

  /** The lines, which may begin with the command that ran the script and end with a prompt. */
  public PastedOutput(List<String> lines, Path script) {
    this.size = lines.size();
    this.asGiven =
        Printout.essence(
            IntStream.range(0, size)
                .mapToObj(index -> new Printout.Line(lines.get(index), index + 1))
                .toList());
    Pattern command =
        Pattern.compile(
            "(.*[\\s>$/\\\\])?(node|node\\.exe)\\s.*"
                + Pattern.quote(script.getFileName().toString())
                + ".*");
    int count = asGiven.size();
    boolean hasCommand = count > 0 && command.matcher(asGiven.get(0).text()).matches();
    boolean hasPrompt =
        hasCommand && count > 1 && PROMPT.matcher(asGiven.get(count - 1).text()).matches();
    this.withoutPrompts = asGiven.subList(hasCommand ? 1 : 0, hasPrompt ? count - 1 : count);
  }

  List<String> lines() {
    return Printout.texts(withoutPrompts);
  }

  /** The lines with nothing removed, in case what looks like a prompt was printed by the script. */
  List<String> linesAsGiven() {
    return Printout.texts(asGiven);
  }

  /**
   * Explains why none of the script's outcomes prints these lines. The outcomes must come from a
   * complete search.
   */
  public Refusal refusal(List<Outcome> outcomes) {
    List<String> wanted = lines();
    Function<Outcome, Agreement> agreement =
        outcome -> Agreement.of(outcome.printout(), wanted, false);
    Outcome closest =
        Collections.max(
            outcomes, Comparator.comparingInt(outcome -> agreement.apply(outcome).lines()));
    int at = agreement.apply(closest).lines();
    List<String> printed = agreement.apply(closest).printed();
    int line = at < wanted.size() ? withoutPrompts.get(at).run() : size + 1;
    String instead =
        at < printed.size()
            ? "Node prints '" + printed.get(at) + "' here"
            : "Node prints nothing more";
    if (at < wanted.size() && !printed.contains(wanted.get(at)) && at < printed.size()) {
      return new Refusal(
          line,
          Optional.empty(),
          "the closest possible output has a different line at this point: " + instead);
    }
    return closest
        .witness()
        .flatMap(witness -> witness.lift().scenario())
        .map(scenario -> Oracle.judge(scenario, wanted))
        .filter(
            judgement ->
                judgement instanceof Judgement.Forbidden forbidden && forbidden.line() == at + 1)
        .map(Judgement.Forbidden.class::cast)
        .map(forbidden -> new Refusal(line, Optional.of(forbidden.rule()), forbidden.why()))
        .orElse(
            new Refusal(
                line, Optional.empty(), "no run of the script prints this line here: " + instead));
  }
}
