package dev.loopspec.internal.reference.world;

import dev.loopspec.internal.reference.story.SourceLine;
import java.lang.StackWalker.StackFrame;
import java.security.CodeSource;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Walks the stack to find the line of the user's program that has led to the current call. */
public final class Callers {
  private static final StackWalker WALKER =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
  private static final Pattern OURS =
      Pattern.compile("dev\\.loopspec\\.(reference|explore|kit|internal)\\.(?!.*Test(\\$.*)?$).*");

  private enum Owner {
    PLATFORM,
    LIBRARY,
    USER
  }

  private static final ClassValue<Owner> OWNERS =
      new ClassValue<>() {
        @Override
        protected Owner computeValue(Class<?> type) {
          CodeSource source = type.getProtectionDomain().getCodeSource();
          String location = source == null ? "" : String.valueOf(source.getLocation());
          if (type.getClassLoader() == null
              || location.startsWith("jrt:")
              || OURS.matcher(type.getName()).matches()) {
            return Owner.PLATFORM;
          }
          // A class from a jar counts as a library, because build tools and IDEs run the user's own
          // classes from folders.
          return location.endsWith(".jar") ? Owner.LIBRARY : Owner.USER;
        }
      };

  private Callers() {}

  /** The frames of the running callback or task, the innermost first. */
  public static List<StackFrame> frames() {
    return WALKER.walk(frames -> frames.takeWhile(Callers::isInsideTheRun).toList());
  }

  /**
   * The innermost line of the user's code on the stack, such as "Shop.java:12". If there is none,
   * returns the innermost line of a library. Returns the empty string if only loopspec and the JDK
   * are on the stack.
   */
  public static String place() {
    return usersPlace().or(() -> nearest(Owner.LIBRARY)).orElse("");
  }

  /** The innermost line of the user's code on the stack, such as "Shop.java:12". */
  public static Optional<String> usersPlace() {
    return nearest(Owner.USER);
  }

  /** The outermost line of the user's code within the running callback or task. */
  public static Optional<SourceLine> usersOutermostLine() {
    return frames().stream()
        .filter(Callers::isUsers)
        .reduce((inner, outer) -> outer)
        .map(frame -> new SourceLine(String.valueOf(frame.getFileName()), frame.getLineNumber()));
  }

  /** Whether a frame is in the user's own code, and not in the JDK, a library or loopspec. */
  public static boolean isUsers(StackFrame frame) {
    return OWNERS.get(frame.getDeclaringClass()) == Owner.USER;
  }

  private static Optional<String> nearest(Owner owner) {
    return WALKER
        .walk(
            frames ->
                frames
                    .takeWhile(Callers::isInsideTheRun)
                    .filter(frame -> OWNERS.get(frame.getDeclaringClass()) == owner)
                    .findFirst())
        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber());
  }

  /**
   * Whether a walk outward from the current call is still inside the running program. The walk
   * stops at {@code ReferenceLoop.runToTheEnd} or at the class {@code ProgramRun}. The frames
   * beyond those belong to the code that started the loop or the explorer.
   */
  private static boolean isInsideTheRun(StackFrame frame) {
    return !frame.getMethodName().equals("runToTheEnd")
        && !frame.getClassName().equals("dev.loopspec.explore.ProgramRun");
  }
}
