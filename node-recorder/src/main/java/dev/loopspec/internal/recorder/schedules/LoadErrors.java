package dev.loopspec.internal.recorder.schedules;

import dev.loopspec.internal.fixtures.BadInputException;
import dev.loopspec.internal.fixtures.TextFiles;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Recognises a script that could not be loaded. Its error is reported as bad input, and not listed
 * as one of its outputs.
 */
final class LoadErrors {
  private static final Pattern CANNOT_LOAD =
      Pattern.compile(
          "(?m)^(SyntaxError.*: .*|.*Error.*: (Cannot find (module|package)|Unknown file extension) .*)$");
  private static final Pattern PLACE = Pattern.compile("(?m)^\\S.*:(\\d+)$");
  private static final Pattern NEEDS_A_TEST_RUNNER =
      Pattern.compile(
          "(?m)^ReferenceError: (describe|it|test|suite|context|expect|jest|vi|(before|after)(All|Each)?) is not defined");
  private static final Pattern IMPORTS_A_TEST_RUNNER =
      Pattern.compile("(?:from|require\\(|import)\\s*['\"](?:@(jest)/globals|(vitest|mocha))['\"]");

  private LoadErrors() {}

  /**
   * Checks whether a failed run failed only because Node could not load the script.
   *
   * @throws BadInputException if the script could not be loaded, or needs a test runner
   */
  static void refuse(Path script, boolean hasPrinted, String errors) {
    Matcher imported = IMPORTS_A_TEST_RUNNER.matcher(TextFiles.readScript(script));
    if (imported.find()) {
      throw needsATestRunner(script, imported.group(imported.group(1) == null ? 2 : 1));
    }
    if (NEEDS_A_TEST_RUNNER.matcher(errors).find()) {
      throw needsATestRunner(script, "");
    }
    Matcher cannotLoad = CANNOT_LOAD.matcher(errors);
    // A SyntaxError can also come from JSON.parse in a script that loaded without trouble.
    if (!hasPrinted
        && cannotLoad.find()
        && errors.contains("node:internal/modules")
        && !cannotLoad.group().contains("JSON")) {
      Matcher place = PLACE.matcher(errors);
      boolean hasLine = cannotLoad.group().startsWith("Syntax") && place.lookingAt();
      boolean isTypeScript = script.toString().matches(".*\\.[cm]?ts");
      throw new BadInputException(
          script,
          (hasLine ? "line " + place.group(1) + ": " : "")
              + cannotLoad.group()
              + (isTypeScript ? "; TypeScript needs Node 22.18 or later" : ""));
    }
  }

  private static BadInputException needsATestRunner(Path script, String runner) {
    return new BadInputException(
        script,
        "is a test file that needs "
            + (runner.isEmpty() ? "mocha, jest or vitest" : runner)
            + ", and Node cannot run it alone. To find out why a test is flaky, use: loopspec flaky -- YOUR TEST COMMAND");
  }
}
