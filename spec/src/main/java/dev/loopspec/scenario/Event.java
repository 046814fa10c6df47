package dev.loopspec.scenario;

import dev.loopspec.api.PublicApi;

/**
 * One entry of a {@link Trace}: a callback began or ended, or a call was made to the loop. The
 * exact time of the event lies between {@code from} and {@code to}.
 *
 * @param type what happened
 * @param callback the id of the callback that began, ended, or was the target of the call. For
 *     {@link Type#EXIT}, it is the id of the caller.
 * @param from the earliest possible time of the event, in nanoseconds on the loop's clock
 * @param to the latest possible time of the event, in nanoseconds on the loop's clock
 */
@PublicApi
public record Event(Type type, int callback, long from, long to) {
  /** The things that a trace records. */
  public enum Type {
    BEGIN,
    /** The callback began on a different thread from the one that ran the main script. */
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
     * A handler for errors or rejections began, but its argument was not the same object that the
     * program threw or rejected with.
     */
    BEGIN_WITH_OTHER_OBJECT
  }

  /** An event that took no time. */
  public static Event at(Type type, int callback, long time) {
    return new Event(type, callback, time, time);
  }

  /** Whether this event is the start of a callback. */
  public boolean isBegin() {
    return type == Type.BEGIN
        || type == Type.BEGIN_ELSEWHERE
        || type == Type.BEGIN_WITH_OTHER_OBJECT;
  }
}
