package dev.loopspec.scenario;

import dev.loopspec.api.PublicApi;
import dev.loopspec.spi.Capability;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A test program in the form of data: which callbacks there are, and what each callback does. To
 * "play" a scenario is to run it on an event loop.
 *
 * <p>A callback's id is its index in the list. Callback 0 is the main script. Every other callback
 * is scheduled by exactly one step, which belongs to a callback earlier in the list. The callbacks
 * form a flat list and not a tree, so that deeply nested programs can be processed without
 * recursion.
 *
 * @param callbacks the callbacks
 * @param handlesErrors whether an error handler is installed
 * @param handlesRejections whether a handler for unhandled rejections is installed
 */
@PublicApi
public record Scenario(List<Callback> callbacks, boolean handlesErrors, boolean handlesRejections) {
  /**
   * Checks that the scenario can be played.
   *
   * @throws IllegalArgumentException naming the callback at fault
   */
  public Scenario {
    callbacks = List.copyOf(callbacks);
    WellFormed.check(callbacks);
  }

  /** A scenario with no handlers. */
  public static Scenario of(Callback... callbacks) {
    return new Scenario(List.of(callbacks), false, false);
  }

  /** The number of callbacks, the main script included. */
  public int size() {
    return callbacks.size();
  }

  /** The callback with this id. */
  public Callback callback(int id) {
    return callbacks.get(id);
  }

  /** The kind of the callback with this id. */
  public Kind kind(int id) {
    return callbacks.get(id).kind();
  }

  /** Whether any callback is of this kind. */
  public boolean has(Kind kind) {
    return callbacks.stream().anyMatch(callback -> callback.kind() == kind);
  }

  /** Whether {@code kind} is an error or a rejection that none of this scenario's handlers gets. */
  public boolean isUnhandled(Kind kind) {
    return !handlesErrors && (kind == Kind.ERROR || (kind == Kind.REJECTION && !handlesRejections));
  }

  /** Whether a handler for 'rejectionHandled' is installed. */
  public boolean hearsOfLateHandling() {
    return callbacks.stream()
        .anyMatch(callback -> callback.kind() == Kind.REJECTION && callback.runs().size() > 1);
  }

  /** The steps of all callbacks, including each run of a callback that runs several times. */
  public Stream<Step> steps() {
    return callbacks.stream().flatMap(callback -> callback.runs().stream()).flatMap(List::stream);
  }

  /**
   * Returns an array that maps each callback's id to the id of the callback that schedules it. The
   * entry for the main script is 0.
   */
  public int[] parents() {
    int[] parents = new int[size()];
    for (int id = 0; id < size(); id++) {
      for (List<Step> run : callback(id).runs()) {
        for (Step step : run) {
          if (step.op() == Step.Op.SCHEDULE) {
            parents[step.value()] = id;
          }
        }
      }
    }
    return parents;
  }

  /**
   * Returns a scenario that has the given callbacks, and installs the same handlers as this one.
   */
  public Scenario with(List<Callback> others) {
    return new Scenario(others, handlesErrors, handlesRejections);
  }

  /** The capabilities that a loop needs in order to play this scenario. */
  public Set<Capability> needs() {
    Set<Capability> needs = EnumSet.noneOf(Capability.class);
    Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    for (Callback callback : callbacks) {
      kinds.add(callback.kind());
      for (List<Step> run : callback.runs()) {
        for (Step step : run) {
          addNeeds(step, needs);
        }
      }
    }
    kinds.forEach(kind -> kind.capability().ifPresent(needs::add));
    if (handlesErrors) {
      needs.add(Capability.ERRORS);
    }
    if (handlesRejections) {
      needs.add(Capability.REJECTIONS);
    }
    if (kinds.contains(Kind.REJECTION) && hearsOfLateHandling()) {
      needs.add(Capability.REJECTION_HANDLED);
    }
    if (kinds.stream().anyMatch(this::isUnhandled)
        || !Collections.disjoint(
            needs,
            EnumSet.of(
                Capability.UNREF_TIMER,
                Capability.UNREF_IMMEDIATE,
                Capability.BEFORE_EXIT,
                Capability.EXIT))) {
      needs.add(Capability.ENDS_WHEN_IDLE);
    }
    return needs;
  }

  private void addNeeds(Step step, Set<Capability> needs) {
    switch (step.op()) {
      case CANCEL -> {
        if (kind(step.value()) != Kind.REJECTION) {
          needs.add(
              kind(step.value()).isTimer() ? Capability.CANCEL_TIMER : Capability.CANCEL_IMMEDIATE);
        }
      }
      case REF, UNREF ->
          needs.add(
              kind(step.value()).isTimer() ? Capability.UNREF_TIMER : Capability.UNREF_IMMEDIATE);
      case REFRESH -> needs.add(Capability.REFRESH);
      case EXIT -> needs.add(Capability.EXIT);
      default -> {}
    }
  }
}
