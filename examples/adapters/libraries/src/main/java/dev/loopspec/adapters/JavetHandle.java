package dev.loopspec.adapters;

import com.caoccao.javet.values.V8Value;
import dev.loopspec.spi.Handle;

/**
 * A Node timer or immediate, wrapped as a Handle.
 *
 * @param node where it lives
 * @param clear the JavaScript function that cancels it
 * @param work the object
 */
record JavetHandle(JavetNode node, String clear, V8Value work) implements Handle {
  @Override
  public void cancel() {
    node.call(clear, work);
  }

  @Override
  public void refresh() {
    node.call("(work) => work.refresh()", work);
  }

  @Override
  public void ref() {
    node.call("(work) => work.ref()", work);
  }

  @Override
  public void unref() {
    node.call("(work) => work.unref()", work);
  }
}
