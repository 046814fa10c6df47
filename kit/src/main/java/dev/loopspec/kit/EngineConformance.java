package dev.loopspec.kit;

import dev.loopspec.api.PublicApi;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.engine.EngineSubject;
import dev.loopspec.spi.JsEngine;

/**
 * Checks an embedded JavaScript engine against Node's ordering rules, with one JUnit test per rule.
 *
 * <pre>{@code
 * public class MyEngineTest extends EngineConformance {
 *   protected JsEngine newEngine() { return new MyEngine(); }
 * }
 * }</pre>
 *
 * <p>Fixtures in {@code src/test/resources/loopspec} are played too, and run as scripts.
 */
@PublicApi
public abstract class EngineConformance extends Conformance {
  /** For subclasses. */
  protected EngineConformance() {}

  /**
   * Creates a new engine. It is called once for each script, from many threads. The engine is then
   * run on the thread that created it.
   */
  protected abstract JsEngine newEngine();

  @Override
  final Subject subject() {
    return new EngineSubject(getClass().getName(), this::newEngine);
  }
}
