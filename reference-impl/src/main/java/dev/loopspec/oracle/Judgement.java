package dev.loopspec.oracle;

import dev.loopspec.api.PublicApi;
import dev.loopspec.rules.Rule;

/** Whether Node could have printed some lines. */
@PublicApi
public sealed interface Judgement {
  /**
   * Node could have printed them.
   *
   * @param order a run that prints them
   */
  record Permitted(Order order) implements Judgement {}

  /**
   * Node could not have printed them, however long it paused.
   *
   * @param line the first impossible line, from 1; one past the last if the output ends too soon
   * @param rule the rule that forbids it
   * @param why a sentence that says what is wrong with it
   */
  record Forbidden(int line, Rule rule, String why) implements Judgement {}

  /**
   * The search cannot tell.
   *
   * @param why what stopped it
   */
  record Undecided(String why) implements Judgement {}
}
