package dev.loopspec.internal.recorder.flaky;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * One test of a command.
 *
 * @param file its file from the working folder; empty if it is not known
 * @param name with the names of its suites; empty for whatever happens outside the tests
 */
public record TestId(String file, String name) {
  /** The command as a whole, which is all that there is to a script or to an unknown runner. */
  static final TestId COMMAND = new TestId("", "");

  static TestId of(JsonNode pair) {
    return new TestId(pair.path(0).asText(), pair.path(1).asText());
  }
}
