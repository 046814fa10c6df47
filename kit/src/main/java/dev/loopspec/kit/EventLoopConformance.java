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

  /** A new loop. Called once per scenario, from many threads; the loop is run on the caller's. */
  protected abstract EventLoop newLoop();

  @Override
  final Subject subject() {
    return LoopSubject.of(this::newLoop);
  }
}
