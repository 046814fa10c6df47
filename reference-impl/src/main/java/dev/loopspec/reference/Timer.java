package dev.loopspec.reference;

import dev.loopspec.spi.Handle;
import org.jspecify.annotations.Nullable;

/**
 * A timeout or an interval. It is also a node in the linked list of all timers that have the same
 * delay.
 */
final class Timer implements Handle {
  final boolean repeats;

  /**
   * The list that the timer is in, or was last in. To save memory, the timer's delay and its {@link
   * Timers} are stored once in the list, and not in each timer.
   */
  TimerList list;

  /** Null once cancelled. */
  @Nullable Runnable callback;

  long deadline;
  boolean ref = true;

  /**
   * The previous timer in the list. The first timer links back to the last one. This field is null
   * while the timer is in no list.
   */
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
