package dev.loopspec.oracle;

import dev.loopspec.api.PublicApi;
import dev.loopspec.rules.Rule;

/** The answer to the question whether Node could have printed a given list of lines. */
@PublicApi
public sealed interface Judgement {
  /**
   * Node could have printed the lines.
   *
   * @param order a run that prints the lines
   */
  record Permitted(Order order) implements Judgement {}

  /**
   * Node could not have printed the lines, however long its thread stalled.
   *
   * @param line the number of the first impossible line, counted from 1. If the output ends too
   *     soon, it is the number of the first missing line.
   * @param rule the rule of the spec that forbids that line
   * @param why a sentence that says what is wrong with that line
   */
  record Forbidden(int line, Rule rule, String why) implements Judgement {}

  /**
   * The search could not find out whether Node can print the lines.
   *
   * @param why what stopped the search
   */
  record Undecided(String why) implements Judgement {}
}
