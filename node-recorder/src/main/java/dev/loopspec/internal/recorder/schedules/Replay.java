package dev.loopspec.internal.recorder.schedules;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loopspec.internal.fixtures.BadInputException;
import dev.loopspec.internal.fixtures.Fixture;
import dev.loopspec.internal.fixtures.TextFiles;
import dev.loopspec.internal.harness.runtime.RuntimeLauncher;
import dev.loopspec.internal.reference.search.Schedule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Repeats one run of a script from its schedule, which lists the run's choices and timings. A
 * schedule is valid only for the script and the version of Node with which it was found, so both
 * are checked.
 */
public final class Replay {
  private static final int HASHES = 1_000_000;
  private static final int PART = 1000;

  private Replay() {}

  /**
   * Adds a hash of the script and Node's version to a schedule, so that a replay can tell if either
   * has changed.
   */
  static Schedule seal(Schedule schedule, Script script, String nodeVersion) {
    long version = 0;
    for (String part : nodeVersion.replaceFirst("-.*", "").split("\\.", -1)) {
      version = version * PART + Integer.parseInt(part);
    }
    return schedule.with(Keys.SCRIPT, hashOf(script)).with(Keys.VERSION, version);
  }

  private static long hashOf(Script script) {
    String digest = Fixture.digestOf(TextFiles.readScript(script.file()));
    return Math.floorMod(List.of(digest, script.arguments()).hashCode(), HASHES);
  }

  /**
   * Runs a script once on the user's terminal, with no time limit, and returns its exit status. The
   * preloaded control.cjs refuses to run on a different version of Node than the original run used.
   * It also reports an error if this run has different races than the original run had.
   *
   * @throws BadInputException if the schedule is not for this script
   */
  public static int run(
      RuntimeLauncher launcher, List<String> command, Script script, Schedule schedule) {
    if (!schedule.get(Keys.SCRIPT).equals(Optional.of(hashOf(script)))) {
      throw new BadInputException(
          script.file(),
          "does not match this replay text: the script has been edited, is a different script, or is given other arguments. A replay would prove nothing; run explain again to see whether the output is still possible");
    }
    Path folder = Preload.install(launcher);
    List<String> words = new ArrayList<>(command);
    words.addAll(
        List.of("--expose-internals", "--require", folder.resolve("control.cjs").toString()));
    words.addAll(script.words());
    ProcessBuilder builder = new ProcessBuilder(words).inheritIO();
    if (schedule.get(Keys.INPUT).isPresent()) {
      Preload.write(folder.resolve("stdin"), script.input().content());
      builder.redirectInput(folder.resolve("stdin").toFile());
    }
    Map<String, String> environment = builder.environment();
    environment.put("LOOPSPEC_REPLAY", orders(schedule));
    Optional.ofNullable(environment.put("UV_THREADPOOL_SIZE", "1"))
        .ifPresent(size -> environment.put("LOOPSPEC_POOL", size));
    return launcher.start(builder).onExit().join().exitValue();
  }

  private static String orders(Schedule schedule) {
    long version = schedule.get(Keys.VERSION).orElse(0L);
    ObjectNode orders =
        JsonNodeFactory.instance
            .objectNode()
            .put("node", version / PART / PART + "." + version / PART % PART + "." + version % PART)
            .put("jvm", ProcessHandle.current().pid());
    schedule.get(Keys.FINGERPRINT).ifPresent(hash -> orders.put("fingerprint", hash));
    schedule.items().forEach(orders.putObject("schedule")::put);
    return orders.toString();
  }
}
