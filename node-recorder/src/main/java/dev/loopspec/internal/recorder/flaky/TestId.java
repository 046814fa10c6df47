package dev.loopspec.internal.recorder.flaky;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * One test of a command.
 *
 * @param file its file from the working folder; empty if it is not known
 * @param name with the names of its suites; empty for whatever happens outside the tests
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
