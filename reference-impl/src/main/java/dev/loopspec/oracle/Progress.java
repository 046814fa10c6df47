package dev.loopspec.oracle;

import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** How far a scenario has got, in a form that tells when two runs have come to the same state. */
final class Progress {
  private final Scenario scenario;
  private final Set<Integer> waiting = new LinkedHashSet<>();
  private final Set<Integer> cancelled = new HashSet<>();
  private final Set<Integer> unrefed = new HashSet<>();
  private final Set<Integer> scheduled = new HashSet<>();
  private final Digest printed = new Digest();
  private long done;

  /** Errors and the choices about them since the last check phase began. */
  Digest errors = new Digest();

  Progress(Scenario scenario) {
    this.scenario = scenario;
  }

  void began(int callback, int run) {
    waiting.remove(callback);
    done += Digest.mix((long) callback << 32 | run);
    if (scenario.kind(callback) == Kind.ERROR || scenario.kind(callback) == Kind.REJECTION) {
      errors.add(callback).add(waiting.hashCode());
    }
  }

  void ended(int callback) {
    if (scenario.kind(callback) == Kind.INTERVAL) {
      queue(callback);
    }
  }

  void did(Step step) {
    int target = step.value();
    if (step.op() == Step.Op.SCHEDULE) {
      scheduled.add(target);
    } else if (step.op().hasTarget() && !scheduled.contains(target)) {
      return;
    }
    switch (step.op()) {
      case SCHEDULE, REFRESH -> queue(target);
      case CANCEL -> {
        cancelled.add(target);
        waiting.remove(target);
      }
      case UNREF -> unrefed.add(target);
      case REF -> unrefed.remove(target);
      default -> step.printed().chars().forEach(printed::add);
    }
  }

  private void queue(int callback) {
    waiting.remove(callback);
    if (!cancelled.contains(callback)) {
      waiting.add(callback);
    }
  }

  int waitingCount() {
    return waiting.size();
  }

  Digest digest() {
    Map<Kind, Digest> queues = new EnumMap<>(Kind.class);
    for (int callback : waiting) {
      Kind kind = scenario.kind(callback);
      if (kind != Kind.IO && kind != Kind.SOCKET && kind != Kind.READY) {
        queues
            .computeIfAbsent(kind.isTimer() ? Kind.TIMEOUT : kind, any -> new Digest())
            .add(callback);
      }
    }
    Digest digest =
        new Digest()
            .add(done)
            .add(printed.value())
            .add(errors.value())
            .add(sum(cancelled))
            .add(sum(unrefed));
    queues.values().forEach(queue -> digest.add(queue.value()));
    return digest;
  }

  private static long sum(Set<Integer> callbacks) {
    return callbacks.stream().mapToLong(Digest::mix).sum();
  }
}
