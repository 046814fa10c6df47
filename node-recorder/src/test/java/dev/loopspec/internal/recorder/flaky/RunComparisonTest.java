package dev.loopspec.internal.recorder.flaky;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loopspec.internal.reference.story.Narration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunComparisonTest {
  private static final TestId TEST = new TestId("a.test.js", "a test");

  /**
   * Builds a run from the steps of its log. In each step, a sign is followed by a request's name:
   * {@code +} means that the program makes the request, and {@code -} that it completes. {@code <}
   * and {@code >} begin and end a delay of its start, and {@code (} and {@code )} a delay of its
   * completion. The word {@code begin} begins the test.
   */
  private static TestRun run(String steps) {
    TestRun run = new TestRun();
    for (String step : steps.split(" ", -1)) {
      String request = step.substring(1);
      switch (step.charAt(0)) {
        case '+' -> {
          run.read(place(startOf(request), "START", request));
          run.read(place(completionOf(request), "COMPLETION", request));
        }
        case '-' -> run.read(event("done", completionOf(request)));
        case '<' -> run.read(event("applied", startOf(request)));
        case '>' -> run.read(event("released", startOf(request)));
        case '(' -> run.read(event("applied", completionOf(request)));
        case ')' -> run.read(event("released", completionOf(request)));
        default -> run.read(withTest(JsonNodeFactory.instance.objectNode(), step));
      }
    }
    return run;
  }

  private static int startOf(String request) {
    return 2 * request.hashCode();
  }

  private static int completionOf(String request) {
    return startOf(request) + 1;
  }

  private static ObjectNode event(String kind, int place) {
    return JsonNodeFactory.instance.objectNode().put(kind, place);
  }

  private static ObjectNode place(int id, String how, String what) {
    ObjectNode event = withTest(event("place", id), "test").put("how", how).put("what", what);
    event.putObject("user").put("file", TEST.file()).put("line", 1);
    return event;
  }

  private static ObjectNode withTest(ObjectNode event, String field) {
    event.putArray(field).add(TEST.file()).add(TEST.name());
    return event;
  }

  /** The places at which the run's steps begin a delay, in their order in the log. */
  private static List<Place> delayedIn(TestRun run, String steps) {
    return Arrays.stream(steps.split(" ", -1))
        .filter(step -> step.startsWith("<") || step.startsWith("("))
        .map(
            step ->
                step.startsWith("<") ? startOf(step.substring(1)) : completionOf(step.substring(1)))
        .map(run.places::get)
        .toList();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          the callbacks keep their order     | begin +open +write -open -write             | begin +open <open +write -write (write >open -open )write           | [A] the start of the open comes after [B] the start of the write
          a late start is told first         | begin +stat +open +write -stat -open -write | begin +stat -stat (stat +open <open +write >open -open -write )stat | [A] the start of the open comes after [B] the start of the write
          only the completion is overtaken   | begin +stat +open -open -stat               | begin +stat +open <open >open -stat -open                           | [A] the completion of the open comes after [B] the completion of the stat
          a callback is late                 | begin +open +stat -open -stat               | begin +open +stat -open (open -stat )open                           | [A] the completion of the open comes after [B] the completion of the stat
          a request never starts             | begin +open +stat -open -stat               | begin +open <open +stat -stat                                       | [B] the completion of the stat happens, but [A] the start of the open never does
          a request from before the test     | +rm -rm begin +open -open                   | +rm <rm begin +open -open >rm -rm                                   | [A] the start of the rm comes after [B] the completion of the open
          nothing overtakes the late request | begin +open -open +stat -stat               | begin +open <open >open -open +stat -stat                           | none
          """)
  void theRaceIsNamed(String name, String passing, String failing, String race) {
    TestRun failed = run(failing);
    assertEquals(
        race,
        new RunComparison(TEST, run(passing), failed)
            .story(delayedIn(failed, failing))
            .map(story -> new Narration(story).sentences().lines().findFirst().orElseThrow())
            .map(sentence -> sentence.replaceAll("^In the failing run, | \\(line 1\\)|\\.$", ""))
            .orElse("none"));
  }
}
