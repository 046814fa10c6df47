package dev.loopspec.internal.reference.world;

import java.util.function.Consumer;

/** Tracks whether a handled error has left ticks and microtasks waiting for a later callback. */
public final class DeferredDrain {
  private boolean isPending;

  /** Takes note of how a MAY was decided, and returns that decision. */
  public boolean decided(World.Choice choice, boolean chosen) {
    if (choice == World.Choice.DEFER_DRAIN) {
      isPending = chosen;
    } else if (choice == World.Choice.RESUME_DRAIN && chosen) {
      isPending = false;
    }
    return chosen;
  }

  /** The drain after this callback will take the waiting work along. */
  public void callbackBegins() {
    isPending = false;
  }

  public boolean isPending() {
    return isPending;
  }

  /** At the start of poll, a callback of Node's own may come first, and the drain follows it. */
  public void mayResumeInPoll(World world, Consumer<Runnable> run) {
    if (isPending && world.may(World.Choice.RESUME_DRAIN, false)) {
      run.accept(() -> {});
    }
  }
}
