package dev.loopspec.kit;

import dev.loopspec.report.Outputs;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;

/** Keeps jqwik's engine, which comes with the kit, from leaving a file outside target/. */
public final class QuietJqwik implements LauncherSessionListener {
  /** JUnit makes one as a service. */
  public QuietJqwik() {}

  @Override
  public void launcherSessionOpened(LauncherSession session) {
    System.getProperties()
        .putIfAbsent("jqwik.database", Outputs.DEFAULT_FOLDER.resolve("jqwik-database").toString());
  }
}
