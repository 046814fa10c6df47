package dev.loopspec.explore;

import dev.loopspec.internal.reference.world.Branch;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A branch as a short text, such as "3x1-7x2": the fourth choice takes option 1, and the eighth
 * option 2.
 */
final class ScheduleText {
  private static final String USUAL = "usual";
  private static final Pattern DEPARTURE = Pattern.compile("(\\d{1,9})x(\\d{1,9})");

  private ScheduleText() {}

  static String of(Branch branch) {
    return branch.count() == 0
        ? USUAL
        : branch.path().stream()
            .map(one -> one.choice() + "x" + one.option())
            .collect(Collectors.joining("-"));
  }

  static Branch parse(String text) {
    Branch branch = Branch.ROOT;
    for (String item : text.strip().equals(USUAL) ? new String[0] : text.strip().split("-", -1)) {
      Matcher parts = DEPARTURE.matcher(item);
      if (!parts.matches() || Integer.parseInt(parts.group(1)) <= branch.choice()) {
        throw new IllegalArgumentException(
            "'" + text + "' is no schedule; give the text that a failure printed");
      }
      branch =
          branch.then(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)), 0, 0);
    }
    return branch;
  }
}
