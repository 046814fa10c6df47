package dev.loopspec.oracle;

import dev.loopspec.internal.reference.world.World;
import dev.loopspec.scenario.Scenario;
import java.time.Duration;
import java.util.Set;

/**
 * Limits the oracle to one version of Node. This works only for scenarios that handle no errors.
 */
public final class OneVersion {
  private OneVersion() {}

  public static Orders orders(Scenario scenario, Duration pause, int major) {
    Search search = new Search(scenario, pause.toMillis(), null, false);
    search.onOneVersion = major == 20 ? Set.of(World.Choice.EXTRA_PASS) : Set.of();
    return Oracle.orders(search);
  }
}
