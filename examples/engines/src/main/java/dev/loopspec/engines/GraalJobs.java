package dev.loopspec.engines;

import com.oracle.truffle.js.lang.JavaScriptLanguage;
import com.oracle.truffle.js.runtime.JSAgent;
import com.oracle.truffle.js.runtime.JSRealm;
import com.oracle.truffle.js.runtime.PromiseRejectionTracker;
import com.oracle.truffle.js.runtime.objects.JSDynamicObject;
import dev.loopspec.reference.JobQueue;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.spi.Handle;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Value;
import org.graalvm.polyglot.proxy.ProxyExecutable;

/**
 * Lets the loop decide when GraalJS's promise jobs run, and tells the loop about rejections. This
 * needs GraalJS's internal API, because the public API runs the jobs whenever a call into the
 * engine returns, which would be before the {@code nextTick} callbacks.
 */
final class GraalJobs implements JobQueue, PromiseRejectionTracker {
  /** A promise that was rejected with nothing to handle it. */
  static final class Rejection extends RuntimeException {
    final Value reason;
    final Value promise;

    Rejection(Value reason, Value promise) {
      super("unhandled rejection", null, false, false);
      this.reason = reason;
      this.promise = promise;
    }
  }

  private final Context context;
  private final ReferenceLoop loop;
  private final JSAgent agent;
  private final Value enqueue;

  /**
   * A JavaScript WeakMap from each rejected promise to the loop's handle for that rejection. The
   * map is weak so that the promise can be garbage-collected.
   */
  private final Value rejected;

  GraalJobs(Context context, ReferenceLoop loop) {
    this.context = context;
    this.loop = loop;
    this.enqueue = context.eval("js", "Promise.prototype.then.bind(Promise.resolve())");
    this.rejected = context.eval("js", "new WeakMap()");
    JSRealm realm = JavaScriptLanguage.getJSRealm(context);
    this.agent = realm.getAgent();
    // From here on GraalJS treats every call as a nested call, and so never runs promise jobs by
    // itself.
    agent.interopBoundaryEnter();
    agent.setCanBlock(true); // For Atomics.wait, as in Node.
    realm.getContext().setPromiseRejectionTracker(agent, this);
  }

  @Override
  public void add(Runnable microtask) {
    enqueue.executeVoid(
        (ProxyExecutable)
            arguments -> {
              microtask.run();
              return true;
            });
  }

  @Override
  public void runAll() {
    agent.processAllPromises(true);
  }

  @Override
  public void promiseRejected(JSDynamicObject promise, Object reason) {
    Value key = context.asValue(promise);
    rejected.invokeMember("set", key, loop.reject(new Rejection(context.asValue(reason), key)));
  }

  @Override
  public void promiseRejectionHandled(JSDynamicObject promise) {
    Value handle = rejected.invokeMember("get", context.asValue(promise));
    if (!handle.isNull()) {
      handle.<Handle>asHostObject().cancel();
    }
  }

  @Override
  public void promiseRejectedAfterResolved(JSDynamicObject promise, Object reason) {}

  @Override
  public void promiseResolvedAfterResolved(JSDynamicObject promise, Object value) {}
}
