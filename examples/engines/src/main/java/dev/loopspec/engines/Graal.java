package dev.loopspec.engines;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Engine;
import org.graalvm.polyglot.HostAccess;
import org.graalvm.polyglot.Source;

/**
 * Creates GraalJS contexts that share their compiled code. Scripts can call only the Java methods
 * that are exported.
 */
final class Graal {
  static {
    // Before Java 25, GraalJS has no optimizing runtime and prints a long warning about that.
    System.getProperties().putIfAbsent("polyglotimpl.AttachLibraryFailureAction", "ignore");
  }

  private static final Engine ENGINE =
      Engine.newBuilder("js").option("engine.WarnInterpreterOnly", "false").build();

  private Graal() {}

  static Context newContext() {
    return Context.newBuilder("js").engine(ENGINE).allowHostAccess(HostAccess.EXPLICIT).build();
  }

  static Source resource(String name) {
    try {
      return Source.newBuilder("js", Objects.requireNonNull(Graal.class.getResource(name))).build();
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  static Source script(String text) {
    return Source.newBuilder("js", text, "script.js").cached(false).buildLiteral();
  }
}
