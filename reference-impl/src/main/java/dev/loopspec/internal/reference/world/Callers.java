package dev.loopspec.internal.reference.world;

import java.util.regex.Pattern;

/** Finds the place in a program that has called the loop. */
public final class Callers {
  private static final Pattern OURS =
      Pattern.compile(
          "(java|jdk)\\..*|dev\\.loopspec\\.(reference|explore|internal\\.reference)\\.(?!.*Test(\\$.*)?$).*");

  private Callers() {}

  /** The nearest caller, by its file and line; nothing if the loop has called itself. */
  public static String place() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    // Beyond the loop's own run there is only what started it.
                    .takeWhile(frame -> !frame.getMethodName().equals("runToTheEnd"))
                    .filter(frame -> !OURS.matcher(frame.getClassName()).matches())
                    .findFirst())
        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
        .orElse("");
  }
}
