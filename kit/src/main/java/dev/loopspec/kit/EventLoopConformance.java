package dev.loopspec.kit;

import dev.loopspec.api.PublicApi;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.loop.LoopSubject;
import dev.loopspec.spi.EventLoop;

/**
 * Checks a loop against Node's ordering rules, with one JUnit test per rule.
 *
 * <pre>{@code
 * public class MyLoopTest extends EventLoopConformance {
 *   protected EventLoop newLoop() { return new MyLoop(); }
 * }
 * }</pre>
 *
 * <p>Fixtures in {@code src/test/resources/loopspec} are played too.
 */
@PublicApi
public abstract class EventLoopConformance extends Conformance {

  /** For subclasses. */
  protected EventLoopConformance() {}

  /**
   * Creates a new loop. It is called once for each scenario, from many threads. The loop is then
   * run on the thread that created it.
   */
  protected abstract EventLoop newLoop();

  @Override
  final Subject subject() {
    return LoopSubject.of(this::newLoop);
  }
}
