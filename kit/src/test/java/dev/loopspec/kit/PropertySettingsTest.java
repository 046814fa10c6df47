package dev.loopspec.kit;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.verdict.Settings;
import java.util.Properties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PropertySettingsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      value = {
        "loopspec.strct # true # did you mean 'loopspec.strict'?",
        "loopspec.strict # yes # -Dloopspec.strict: 'yes' is neither true nor false",
        "loopspec.seed # x # -Dloopspec.seed: 'x' is not a whole number, or is too large",
        "loopspec.parallelism # 0 # must be from 1 to",
        "loopspec.knownBroken # check.in-order, close.by-agee # did you mean 'close.by-age'?"
      })
  void aBadPropertyIsNamed(String key, String value, String expected) {
    Properties properties = new Properties();
    properties.setProperty(key, value);
    String message =
        assertThrows(
                IllegalArgumentException.class,
                () -> PropertySettings.apply(Settings.defaults(), properties))
            .getMessage();
    assertTrue(message.contains(expected), message);
  }
}
