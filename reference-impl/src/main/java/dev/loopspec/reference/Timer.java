package dev.loopspec.reference;

import dev.loopspec.spi.Handle;
import org.jspecify.annotations.Nullable;

/** A timeout or an interval, and its links in the list of its delay. */
final class Timer implements Handle {
  private final Timers timers;
  final int delay;
  final boolean repeats;

  /** Null once cancelled. */
  @Nullable Runnable callback;

  long deadline;
  boolean ref = true;
  @Nullable TimerList list;
  @Nullable Timer previous;
  @Nullable Timer next;

  Timer(Timers timers, Runnable callback, int delay, boolean repeats) {
    this.timers = timers;
    this.callback = callback;
    this.delay = delay;
    this.repeats = repeats;
  }

  @Override
  public void cancel() {
    timers.cancel(this);
  }

  @Override
  public void refresh() {
    timers.refresh(this);
  }

  @Override
  public void ref() {
    timers.setRef(this, true);
  }

  @Override
  public void unref() {
    timers.setRef(this, false);
  }
}
