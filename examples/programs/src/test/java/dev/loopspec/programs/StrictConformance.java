package dev.loopspec.programs;

import dev.loopspec.kit.EventLoopConformance;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.verdict.Settings;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.function.BiConsumer;

/** Runs the whole kit with the strict setting on one configuration of the reference loop. */
abstract class StrictConformance extends EventLoopConformance {
  @Override
  protected Settings configure(Settings defaults) {
    return defaults.strict(true).scenarios(500);
  }

  /**
   * Returns a reference loop that performs the given real I/O whenever a scenario asks for
   * background I/O.
   */
  static EventLoop withBackgroundIo(BiConsumer<ReferenceLoop, Runnable> io) {
    ReferenceLoop loop = new ReferenceLoop();
    return (EventLoop)
        Proxy.newProxyInstance(
            EventLoop.class.getClassLoader(),
            new Class<?>[] {EventLoop.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("startBackgroundIo")) {
                io.accept(loop, (Runnable) arguments[0]);
                return null;
              }
              try {
                return method.invoke(loop, arguments);
              } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
              }
            });
  }
}
