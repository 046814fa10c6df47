package dev.loopspec.internal.conformance.report.html;

import dev.loopspec.scenario.Kind;

/**
 * A row of a timeline. The kit never asks a loop which phase it is in, so a callback is drawn in
 * the phase that Node has for its kind.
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
