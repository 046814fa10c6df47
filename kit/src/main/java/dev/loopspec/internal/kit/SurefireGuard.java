package dev.loopspec.internal.kit;

import dev.loopspec.kit.Conformance;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.TestFactory;
import org.junit.platform.engine.discovery.ClassSelector;
import org.junit.platform.launcher.LauncherDiscoveryListener;
import org.junit.platform.launcher.LauncherDiscoveryRequest;

/**
 * The kit depends on JUnit Jupiter. In some Maven builds, that dependency would stop the user's own
 * tests from running. This class detects such a build, fails it, and names the line to add to the
 * POM.
 */
public final class SurefireGuard implements LauncherDiscoveryListener {
  private record Framework(String name, Pattern marks, String engine) {}

  private static final String DEFAULT_JUPITER = "5.13.1";

  private static final List<Framework> FRAMEWORKS =
      List.of(
          new Framework(
              "JUnit 4",
              Pattern.compile("org\\.junit\\.(Test|runner\\.RunWith)|junit\\.framework\\.TestCase"),
              "org/junit/vintage/engine/VintageTestEngine.class"),
          new Framework(
              "TestNG",
              Pattern.compile("org\\.testng\\.annotations\\.(Test|Factory)"),
              "org/junit/support/testng/engine/TestNGTestEngine.class"));

  /** JUnit creates this class as a service. */
  public SurefireGuard() {}

  @Override
  public void launcherDiscoveryStarted(LauncherDiscoveryRequest request) {
    String classPath = System.getProperty("surefire.test.class.path");
    if (classPath == null) {
      return;
    }
    // If the build has its own JUnit Platform engine, the user's tests ran on the platform even
    // before the kit was added. The kit can then break them only by bringing in a version of
    // Jupiter that does not match the platform's version.
    if (classPath.contains("junit-platform-engine")) {
      requireMatchingJupiter();
    } else {
      requireEngines(request);
    }
  }

  /**
   * Fails if the kit's default version of Jupiter does not match the build's JUnit Platform. That
   * happens when another test engine brings a different version of the platform. Maven cannot pick
   * a matching Jupiter by itself, so the user has to declare the version.
   */
  private static void requireMatchingJupiter() {
    String platform = String.valueOf(ClassSelector.class.getPackage().getImplementationVersion());
    if (DEFAULT_JUPITER.equals(TestFactory.class.getPackage().getImplementationVersion())
        && !platform.matches("1\\.13\\.1|null")) {
      throw new AssertionError(
          "loopspec: the kit needs a JUnit Jupiter of the same version as your JUnit Platform. Add the line <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>"
              + platform.replaceFirst("^1", "5")
              + "</version><scope>test</scope></dependency>");
    }
  }

  /**
   * Fails if the user has JUnit 4 or TestNG tests, but no platform engine to run them. An older
   * Surefire switches to the JUnit Platform as soon as it finds Jupiter, and would then silently
   * skip those tests.
   */
  private void requireEngines(LauncherDiscoveryRequest request) {
    for (Framework framework : FRAMEWORKS) {
      if (getClass().getClassLoader().getResource(framework.engine) != null) {
        continue;
      }
      for (ClassSelector selector : request.getSelectorsByType(ClassSelector.class)) {
        if (marksOf(selector.getJavaClass()).anyMatch(framework.marks.asMatchPredicate())) {
          throw new AssertionError(
              "loopspec: with the kit in the build, this Surefire would skip "
                  + selector.getClassName()
                  + " and your other "
                  + framework.name
                  + " tests. To run them all, set <version>3.6.1</version> on maven-surefire-plugin.");
        }
      }
    }
  }

  /**
   * The names of a test class and its superclasses, and of the annotations on those classes and
   * their methods. They show which test framework the class uses.
   */
  private static Stream<String> marksOf(Class<?> test) {
    return Stream.<Class<?>>iterate(
            test, type -> type != null && type != Conformance.class, Class::getSuperclass)
        .flatMap(
            type ->
                Stream.concat(
                    Stream.of(type),
                    Stream.<AnnotatedElement>concat(
                            Stream.of(type), Arrays.stream(type.getDeclaredMethods()))
                        .flatMap(element -> Arrays.stream(element.getDeclaredAnnotations()))
                        .map(Annotation::annotationType)))
        .map(Class::getName);
  }
}
