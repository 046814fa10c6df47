package dev.loopspec.kit;

import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.loopspec.internal.harness.UnusableSubjectException;
import dev.loopspec.internal.harness.loop.LoopClasses;
import dev.loopspec.verdict.Settings;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Supplies the suite's tests, which are the whole kit for each loop that is found. */
class FoundLoops {
  @TestFactory
  Stream<DynamicNode> loops() {
    String classPath = System.getProperty("loopspec.classpath", "");
    String named = System.getProperty("loopspec.loop", "");
    try {
      ClassLoader loader = LoopClasses.loader(classPath);
      List<String> names = named.isEmpty() ? LoopClasses.registered(loader) : List.of(named);
      assertFalse(names.isEmpty());
      return names.stream()
          .map(
              name ->
                  JupiterTests.of(
                      name,
                      Findings.of(
                          () -> LoopClasses.subject(name, loader),
                          Settings::defaults,
                          Build.inUse(name))));
    } catch (UnusableSubjectException unusable) {
      throw Findings.withoutStack("loopspec: " + unusable.getMessage());
    }
  }
}
