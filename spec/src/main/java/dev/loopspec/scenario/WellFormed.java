package dev.loopspec.scenario;

import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Validates the list of callbacks that is given to the constructor of {@link Scenario}. */
final class WellFormed {
  private static final int LONGEST_BLOCK_MS = 60_000;
  private static final double LONGEST_DELAY_MS = Long.MAX_VALUE;

  private WellFormed() {}

  static void check(List<Callback> callbacks) {
    require(
        !callbacks.isEmpty() && callbacks.get(0).kind() == Kind.MAIN, 0, "must be the main script");
    BitSet scheduled = new BitSet();
    Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    for (int id = 0; id < callbacks.size(); id++) {
      Callback callback = callbacks.get(id);
      Kind kind = callback.kind();
      boolean single = kind == Kind.MAIN || kind == Kind.BEFORE_EXIT || kind == Kind.EXIT;
      require(
          kinds.add(kind) || !single,
          id,
          "has the same kind as an earlier callback, but there can be only one callback of that kind");
      require(id == 0 || scheduled.get(id), id, "is never scheduled");
      require(Math.abs(callback.delayMs()) <= LONGEST_DELAY_MS, id, "has a delay beyond 2^63 ms");
      require(kind.isTimer() || callback.delayMs() == 0, id, "has a delay but is not a timer");
      require(
          callback.runs().size() <= (kind == Kind.REJECTION ? 2 : 1)
              || kind.isTimer()
              || kind == Kind.BEFORE_EXIT,
          id,
          "has several runs but can run only once");
      for (List<Step> run : callback.runs()) {
        for (int at = 0; at < run.size(); at++) {
          checkStep(callbacks, id, run.get(at), at == run.size() - 1, scheduled);
        }
      }
    }
  }

  private static void checkStep(
      List<Callback> callbacks, int id, Step step, boolean last, BitSet scheduled) {
    int value = step.value();
    require(
        step.op() != Step.Op.BLOCK || (value >= 0 && value <= LONGEST_BLOCK_MS),
        id,
        "must block for 0 to 60000 ms");
    require(step.op() != Step.Op.EXIT || last, id, "has steps after it exits");
    if (!step.op().hasTarget()) {
      return;
    }
    require(
        value > 0 && value < callbacks.size(),
        id,
        "has a step that refers to a callback which does not exist");
    Kind own = callbacks.get(id).kind();
    Kind target = callbacks.get(value).kind();
    boolean hasHandle = target.isTimer() || target == Kind.IMMEDIATE;
    switch (step.op()) {
      case SCHEDULE -> {
        require(value > id, id, "schedules a callback that is not after it in the list");
        require(!scheduled.get(value), value, "is scheduled twice");
        scheduled.set(value);
        if (target == Kind.ERROR) {
          require(last, id, "has steps after it throws");
          require(own.canThrow(), id, "is of a kind that cannot throw");
        }
      }
      case CANCEL ->
          require(
              hasHandle || target == Kind.REJECTION,
              id,
              "cancels a callback that cannot be cancelled");
      case REFRESH -> require(target.isTimer(), id, "refreshes a callback that is not a timer");
      default ->
          require(
              hasHandle, id, "refs or unrefs a callback that is neither a timer nor an immediate");
    }
  }

  private static void require(boolean condition, int id, String problem) {
    if (!condition) {
      throw new IllegalArgumentException("callback " + id + " " + problem);
    }
  }
}
