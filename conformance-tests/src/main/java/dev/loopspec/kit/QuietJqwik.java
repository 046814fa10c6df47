package dev.loopspec.kit;

import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;

/** Keeps jqwik's engine, which comes with the kit, from leaving a file outside target/. */
public final class QuietJqwik implements LauncherSessionListener {
  /** It would announce that the file is off. Held here, since the JDK holds loggers weakly. */
  private static final Logger JQWIK_LOG = Logger.getLogger("net.jqwik.engine");

  /** JUnit makes one as a service. */
  public QuietJqwik() {}

  @Override
  public void launcherSessionOpened(LauncherSession session) {
    System.getProperties().putIfAbsent("jqwik.database", "");
    JQWIK_LOG.setLevel(Level.WARNING);
  }
}
