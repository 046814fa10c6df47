package dev.loopspec.internal.harness.runtime;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loopspec.internal.fixtures.ScenarioJson;
import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.internal.spec.play.SharedBodies;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Writes a scenario (a test program) in the compact form that {@code player.cjs} reads and
 * executes. The type Job in that file describes the form.
 */
public final class PlayerJob {
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final Map<Kind, SerializedString> KINDS =
      Arrays.stream(Kind.values())
          .collect(
              Collectors.toMap(
                  kind -> kind, kind -> new SerializedString(ScenarioJson.nameOf(kind))));

  private PlayerJob() {}

  /** The job as one line of JSON, in ASCII. */
  public static byte[] of(Scenario scenario, Conditions conditions) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    try (JsonGenerator json = MAPPER.createGenerator(line)) {
      json.writeStartObject();
      json.writeBooleanField("handlesErrors", scenario.handlesErrors());
      json.writeBooleanField("handlesRejections", scenario.handlesRejections());
      if (conditions.has(Variation.Simple.SHARES_BODIES)) {
        json.writeObjectField("bodies", SharedBodies.firstsOf(scenario));
      }
      json.writeArrayFieldStart("callbacks");
      for (Callback callback : scenario.callbacks()) {
        write(json, callback);
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return line.toByteArray();
  }

  private static void write(JsonGenerator json, Callback callback) throws IOException {
    json.writeStartArray();
    json.writeString(requireNonNull(KINDS.get(callback.kind())));
    if (callback.delayMs() == (int) callback.delayMs()) {
      json.writeNumber((int) callback.delayMs());
    } else {
      json.writeNumber(callback.delayMs());
    }
    for (List<Step> run : callback.runs()) {
      json.writeStartArray();
      for (Step step : run) {
        if (step.op() != Step.Op.LOG && step.op() != Step.Op.WRITE) {
          json.writeString(letterOf(step.op()));
          json.writeNumber(step.value());
        }
      }
      json.writeEndArray();
    }
    json.writeEndArray();
  }

  /**
   * The letter that stands for an operation. {@code player.cjs} prints the same letter when it
   * reports the step, and {@link Transcript} parses it.
   */
  private static String letterOf(Step.Op op) {
    return switch (op) {
      case BLOCK -> "W";
      case SCHEDULE -> "S";
      case CANCEL -> "C";
      case REFRESH -> "F";
      case REF -> "R";
      case UNREF -> "U";
      case EXIT -> "X";
      case LOG, WRITE -> throw new IllegalArgumentException("the player prints nothing");
    };
  }
}
