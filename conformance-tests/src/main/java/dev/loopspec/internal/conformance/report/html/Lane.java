package dev.loopspec.internal.conformance.report.html;

import dev.loopspec.scenario.Kind;

/**
 * A row of the timeline in an HTML report. Most rows are phases of the event loop. The row {@code
 * DRAIN} is for the ticks, microtasks and unhandled rejections that are processed after each
 * callback.
 *
 * <p>The kit never asks a loop which phase it is in. So a callback is drawn in the phase in which
 * Node runs callbacks of its kind.
 */
public enum Lane {
  MAIN("main script", true),
  TIMERS("timers", true),
  PENDING("pending", true),
  POLL("poll", true),
  CHECK("check", true),
  CLOSE("close", true),
  DRAIN("drain", true),
  ERRORS("errors", false),
  EXIT("exit", false);

  public final String title;
  final boolean shownWhenEmpty;

  Lane(String title, boolean shownWhenEmpty) {
    this.title = title;
    this.shownWhenEmpty = shownWhenEmpty;
  }

  public static Lane of(Kind kind) {
    return switch (kind) {
      case MAIN -> MAIN;
      case TIMEOUT, INTERVAL -> TIMERS;
      case PENDING -> PENDING;
      case READY, IO, SOCKET -> POLL;
      case IMMEDIATE -> CHECK;
      case CLOSE -> CLOSE;
      case TICK, MICROTASK, REACTION, AWAIT, REJECTION -> DRAIN;
      case ERROR -> ERRORS;
      case BEFORE_EXIT, EXIT -> EXIT;
    };
  }
}
