package dev.loopspec.internal.reference.world;

import java.util.function.Consumer;

/**
 * Tracks whether the "drain" has been postponed. The drain runs the queued ticks and microtasks
 * after each callback. After a handled error, Node may put it off until after a later callback.
 */
public final class DeferredDrain {
  private boolean isPending;

  /** Records the decision on one of the spec's optional behaviours, and returns that decision. */
  public boolean decided(World.Choice choice, boolean chosen) {
    if (choice == World.Choice.DEFER_DRAIN) {
      isPending = chosen;
    } else if (choice == World.Choice.RESUME_DRAIN && chosen) {
      isPending = false;
    }
    return chosen;
  }

  /**
   * Called when a callback begins. The drain after it will run the postponed ticks and microtasks.
   */
  public void callbackBegins() {
    isPending = false;
  }

  public boolean isPending() {
    return isPending;
  }

  /**
   * Lets a postponed drain run at the start of the poll phase. In Node, an internal callback may
   * run there, and the drain follows it.
   */
  public void mayResumeInPoll(World world, Consumer<Runnable> run) {
    if (isPending && world.may(World.Choice.RESUME_DRAIN, false)) {
      run.accept(() -> {});
    }
  }
}
