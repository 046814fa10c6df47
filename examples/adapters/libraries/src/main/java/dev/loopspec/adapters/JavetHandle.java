package dev.loopspec.adapters;

import com.caoccao.javet.values.V8Value;
import dev.loopspec.spi.Handle;

/**
 * A Node timer or immediate, wrapped as a Handle.
 *
 * @param node the Node runtime that owns the timer or immediate
 * @param clear the name of the JavaScript function that cancels it, such as "clearTimeout"
 * @param work the JavaScript object that Node returned for the timer or immediate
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
