package dev.loopspec.oracle;

import dev.loopspec.api.PublicApi;
import java.util.List;
import java.util.Set;

/**
 * The orders in which a scenario (a small program) can print its output, given a limit on how long
 * the loop's thread may stall.
 *
 * @param orders the orders that were found, starting with the one that needs the shortest stall
 * @param exhaustive false if the search stopped early because it reached one of its limits
 * @param unknownRuns the numbers of the callbacks that can run more times than the scenario
 *     describes. The orders in which they do so are missing from the list.
 */
@PublicApi
public record Orders(List<Order> orders, boolean exhaustive, Set<Integer> unknownRuns) {
  /** Whether the list has every order that is possible within the limit on stalls. */
  public boolean complete() {
    return exhaustive && unknownRuns.isEmpty();
  }
}
