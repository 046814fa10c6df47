package dev.loopspec.cli.rules;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loopspec.cli.terminal.Exit;
import dev.loopspec.cli.terminal.Terminal;
import dev.loopspec.internal.conformance.spec.Citation;
import dev.loopspec.internal.conformance.spec.Spec;
import dev.loopspec.internal.fixtures.FixtureFolder;
import dev.loopspec.internal.fixtures.StoredFixture;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.rules.Rule;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints the rules. */
@Command(
    name = "rules",
    description =
        "Lists the rules. Given a rule's id, prints that rule in full, in a form that you can quote in a code review.")
public final class RulesCommand implements Callable<Integer> {
  @CommandLine.Spec private CommandLine.Model.@Nullable CommandSpec command;

  @Parameters(arity = "0..1", paramLabel = "ID", description = "The id of one rule.")
  private @Nullable String id;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public Integer call() {
    List<Spec.Text> texts = id == null ? Spec.rules() : List.of(Spec.of(Rulebook.byId(id)));
    try (Terminal terminal = new Terminal(requireNonNull(command).commandLine())) {
      if (json) {
        ObjectNode top =
            new ObjectMapper().createObjectNode().put("version", Citation.ofThisBuild().version());
        ArrayNode rules = top.putArray("rules");
        texts.forEach(
            text ->
                rules
                    .addObject()
                    .put("id", text.rule().id())
                    .put("level", text.rule().level().name())
                    .put("text", text.sentence())
                    .put("why", text.why()));
        terminal.print(top);
      } else {
        texts.forEach(
            text ->
                terminal.print(
                    id == null ? text.rule().id() + "\n    " + text.sentence() : inFull(text)));
      }
    }
    return Exit.OK;
  }

  private static String inFull(Spec.Text text) {
    Rule rule = text.rule();
    String fixtures =
        FixtureFolder.bundled().stream()
            .filter(fixture -> fixture.rule().equals(Optional.of(rule)))
            .map(StoredFixture::id)
            .collect(Collectors.joining("\n  ", "Fixtures:\n  ", "\n"));
    return Citation.ofThisBuild().of(rule)
        + "\n"
        + text.example().indent(2)
        + (text.whatYouSee().isEmpty() ? "" : "\nWhat you see: " + text.whatYouSee())
        + "\nWhy: "
        + text.why()
        + "\nSource: "
        + text.source()
        + "\n"
        + fixtures;
  }
}
