package dev.loopspec.scenario;

import dev.loopspec.api.PublicApi;

/**
 * One thing that the kit's own callbacks saw.
 *
 * @param type what happened
 * @param callback the callback that it happened to
 * @param from nanoseconds on the loop's clock, no later than it happened
 * @param to nanoseconds on the loop's clock, no earlier than it happened
 */
@PublicApi
public record Event(Type type, int callback, long from, long to) {
  /** The things that a trace records. */
  public enum Type {
    BEGIN,
    /** The callback began on another thread than the main script's. */
    BEGIN_ELSEWHERE,
    END,
    SCHEDULE,
    CANCEL,
    REFRESH,
    REF,
    UNREF,
    /** The callback asked the loop to exit. */
    EXIT,
    /**
     * A handler began, and was given another object than the one that was thrown or rejected with.
     */
    BEGIN_WITH_OTHER_OBJECT
  }

  /** An event that took no time. */
  public static Event at(Type type, int callback, long time) {
    return new Event(type, callback, time, time);
  }

  /** Whether a callback began here. */
  public boolean isBegin() {
    return type == Type.BEGIN
        || type == Type.BEGIN_ELSEWHERE
        || type == Type.BEGIN_WITH_OTHER_OBJECT;
  }
}
