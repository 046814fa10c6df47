package dev.loopspec.internal.recorder.flaky;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * One test of a command.
 *
 * @param file the path of the test's file, relative to the working folder; empty if it is not known
 * @param name the test's name, preceded by the names of its suites; empty for code that runs
 *     outside any test
 */
public record TestId(String file, String name) {
  /**
   * Stands for the whole command. It is used for a plain script, or for a test runner that we do
   * not know.
   */
  static final TestId COMMAND = new TestId("", "");

  static TestId of(JsonNode pair) {
    return new TestId(pair.path(0).asText(), pair.path(1).asText());
  }
}
