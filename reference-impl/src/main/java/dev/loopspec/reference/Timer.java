package dev.loopspec.reference;

import dev.loopspec.spi.Handle;
import org.jspecify.annotations.Nullable;

/** A timeout or an interval, and its links in the list of its delay. */
final class Timer implements Handle {
  final boolean repeats;

  /** The list that it is in, or was in last. Its delay and owner are kept there, to save space. */
  TimerList list;

  /** Null once cancelled. */
  @Nullable Runnable callback;

  long deadline;
  boolean ref = true;

  /** For the first timer of a list, the last one. Null while it is in no list. */
  @Nullable Timer previous;

  @Nullable Timer next;

  Timer(TimerList list, Runnable callback, boolean repeats) {
    this.list = list;
    this.callback = callback;
    this.repeats = repeats;
  }

  boolean isArmed() {
    return previous != null;
  }

  @Override
  public void cancel() {
    list.timers.cancel(this);
  }

  @Override
  public void refresh() {
    list.timers.refresh(this);
  }

  @Override
  public void ref() {
    list.timers.setRef(this, true);
  }

  @Override
  public void unref() {
    list.timers.setRef(this, false);
  }
}
