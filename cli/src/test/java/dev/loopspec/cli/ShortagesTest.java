package dev.loopspec.cli;

import dev.loopspec.reference.ReferenceLoop;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * A correct loop is not blamed when the kit runs more loops at once than the machine can handle.
 */
@Tag("slow")
class ShortagesTest {
  @TempDir Path folder;

  private Run check(Class<?> loop, Consumer<ProcessBuilder> setUp) {
    return Run.inJvm(folder, setUp, "check", "--loop", loop.getName(), "--scenarios", 100).exits(0);
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void descriptors() {
    check(
            OddLoops.HoldsDescriptors.class,
            process ->
                process
                    .command()
                    .addAll(0, List.of("sh", "-c", "ulimit -n 256 && exec \"$@\"", "sh")))
        .says("HoldsDescriptors conforms");
  }

  @Test
  void descriptorsThatRunOutUnforeseen() {
    check(OddLoops.SharesFewDescriptors.class, process -> {})
        .says("because file descriptors ran short");
  }

  @Test
  void memory() {
    check(OddLoops.HoldsMemory.class, process -> {}).says("HoldsMemory conforms");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void threads() throws Exception {
    String mock = Run.mock(folder, "few-threads");
    check(ReferenceLoop.class, process -> process.environment().put("LD_PRELOAD", mock))
        .says("at once from 64 to");
  }

  @Test
  void cpuTime() {
    check(OddLoops.SlowInACrowd.class, process -> {})
        .says("does not count as a hang")
        .says("because the loops did not get enough CPU time");
  }
}
