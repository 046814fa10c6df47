// Gives loopspec control in every iteration ("turn") of Node's real event loop. A message to our own port runs our code
// in the poll phase, where we choose which thread-pool requests complete. A timer with no delay runs our code in the
// timers phase, where we run the script's timers on the virtual clock.
'use strict';
const buffers = require('./control-buffers.cjs');
const clock = require('./control-clock.cjs');
const fileOrder = require('./control-file-order.cjs');
const outside = require('./control-outside.cjs');
const pool = require('./control-pool.cjs');
const reads = require('./control-reads.cjs');
const { choose, notTried } = require('./control-schedule.cjs');
const sockets = require('./control-sockets.cjs');
const timers = require('./control-timers.cjs');
const { quietly } = require('./intercept.cjs');
const { binding, internal, realNow, sleep } = require('./internals.cjs');
const { close, state } = require('./lift-model.cjs');

/** @typedef {import('./control-clock.cjs').Moment} Moment */

/**
 * A turn takes no virtual time. After this many turns without a wait, we assume that the script is spinning until a
 * timer is due, and advance the clock.
 */
const TURNS_OF_A_SPIN = 12000;
/** Once a script is known to spin, each further timer becomes due after this many turns. */
const TURNS_OF_A_KNOWN_SPIN = 100;
/**
 * A file request can be delayed so that a conflicting file operation overtakes it. It waits at most this many turns.
 */
const LONGEST_DELAY_IN_TURNS = 2000;
/**
 * A script counts as hung if nothing is under way and no callback runs during this many checks, which are LOOK_EVERY_MS
 * apart.
 */
const SILENT_LOOKS = 3;
const LOOK_EVERY_MS = 30;
const SOCKET_EVENT_MS = 10;
/** How long we really wait for the kernel to deliver what a socket has sent. */
const SOCKET_GRACE_MS = 2;
const LONGEST_REAL_WAIT_MS = 3000;
const HOLD_UP_MS = 60;

const real = binding('timers');
/**
 * The function is bound because, once V8 has optimised a call of it, the process crashes if `this` is not the binding.
 */
const scheduleTimer = real.scheduleTimer.bind(real);
const { port1, port2 } = quietly(() => new MessageChannel());

let isPosted = false;
/**
 * True from our poll callback until the timers phase. A message that we posted in that time would arrive in the same
 * poll phase, so we post none.
 */
let hasPolled = false;
/** Whether we have just completed a request, so that our next message will arrive in the same poll phase. */
let isDelivering = false;
/**
 * The clock reading of the current timers phase. After a timer throws, Node calls us again to resume the phase with the
 * same reading.
 * @type {Moment | null}
 */
let pass = null;
let passHasJustEnded = false;
/**
 * While the poll phase is waiting, the real time until which an outside event may still end the wait.
 * @type {number | null}
 */
let waitingUntil = null;
let ranSincePoll = true;
let turnsWithNoWait = 0;
let turnsDelayed = 0;
let isTimersPhaseDue = false;
let silentLooks = 0;
/**
 * Node normally runs the queued ticks and microtasks after each callback, which we call the drain. After an
 * 'uncaughtException' handler, Node may postpone the drain until after the next callback. If that next callback is one
 * of ours, the drain runs earlier than it would without loopspec.
 * - `isOwed`: an error handler has run, and the drain may have been postponed.
 * - `isEarly`: one of our callbacks has run since the error, so a drain now would be early.
 * - `wasMoved`: a tick or microtask of the script has run in such an early drain.
 */
const drain = { isOwed: false, isEarly: false, wasMoved: false };

const isNeeded = () => timers.deadline() !== null || pool.count() > 0 || sockets.isHoldingBack();
const isHeld = () => real.timeoutInfo[0] > 0 || pool.count() > 0 || sockets.isHoldingBack();

function enterTimersPhase() {
  isTimersPhaseDue = true;
  scheduleTimer(0);
}

/**
 * Schedules a check for a hang. With no timer and no request, only a handle such as a server keeps the loop alive, and
 * it may never get an event.
 */
function lookForAHangLater() {
  if (!isTimersPhaseDue && outside.hasHandles()) scheduleTimer(LOOK_EVERY_MS);
}

function post() {
  if (isPosted || hasPolled) return;
  port2.postMessage(0);
  isPosted = true;
}

const holdLoop = () => (isHeld() ? port1.ref() : port1.unref());

function update() {
  holdLoop();
  if (!isNeeded() || pass) return;
  enterTimersPhase();
  post();
}

/** Ends the poll phase's wait, because the next timer is due. */
function wakeUp() {
  const wake = timers.wakeAt();
  if (waitingUntil !== null && wake) clock.waitFor(wake, true, [...pool.outstanding(), ...outside.awaited()]);
  turnsWithNoWait = waitingUntil === null ? turnsWithNoWait : 0;
  waitingUntil = null;
}

/** @param {Moment} wake */
function beginToWait(wake) {
  const left = Math.min(clock.valueOf(wake) - clock.current(), LONGEST_REAL_WAIT_MS);
  const isPatient =
    outside.isAwaited() &&
    choose(2, `whether ${wake.name} is due before an event arrives from another process or thread`) === 0;
  // If a socket has sent bytes that have not been read yet, wait for them in real time. Otherwise the virtual clock
  // would jump to the next timer before they arrive.
  waitingUntil = sockets.hasUnread()
    ? realNow() + LONGEST_REAL_WAIT_MS
    : isPatient
      ? realNow() + left
      : outside.hasConnections()
        ? realNow() + SOCKET_GRACE_MS
        : 0;
}

/**
 * Whether no immediate, timer, socket event or message could run between this poll phase and the next. In that case it
 * makes no difference in which of the two phases a request completes, so we need not try both.
 */
function isAlone() {
  const wake = timers.wakeAt();
  return real.immediateInfo[0] === 0 && !outside.hasChannels() && (!wake || !timers.isDue(wake, clock.earliest()));
}

/**
 * Handles a poll phase in which no request completes.
 * @param {boolean} waits whether the real poll phase would block and wait for an event
 * @param {Moment | null} wake
 */
function goOnWithout(waits, wake) {
  const isQuietTurn = waits && !ranSincePoll;
  if (sockets.isHoldingBack() && (isQuietTurn || turnsWithNoWait > TURNS_OF_A_KNOWN_SPIN) && sockets.releaseOne())
    return;
  if (waits && wake && !sockets.isHoldingBack()) beginToWait(wake);
  turnsDelayed = fileOrder.hasDelayed() ? turnsDelayed + 1 : 0;
  if (turnsDelayed > LONGEST_DELAY_IN_TURNS)
    notTried(
      `keeps running callbacks while a file operation is unfinished. loopspec let that operation take at most ${LONGEST_DELAY_IN_TURNS} iterations of the event loop, and a slow disk could take more`,
    );
  const nothingCanCome = waits && !wake && (isQuietTurn || !outside.hasChannels());
  if (turnsDelayed > LONGEST_DELAY_IN_TURNS || (turnsDelayed > 0 && nothingCanCome)) fileOrder.giveUpWaiting();
}

/**
 * @returns {import('./control-pool.cjs').Request | undefined} the next request to complete in this poll phase, if any
 */
function pick() {
  const isFirst = !isDelivering;
  const ready = pool.deliverable();
  const inner = ready.find((one) => one.isInner && !one.failed);
  if (inner) return inner;
  const wake = timers.deadline();
  const isBusy = state.onTheirWay.size > 0;
  state.onTheirWay.clear();
  const waits = isFirst && !isBusy && real.immediateInfo[1] === 0 && (isHeld() || !ranSincePoll);
  if (!isFirst && (ready.length === 0 || isAlone())) return undefined;
  const mayEnd = !waits || wake !== null || (ranSincePoll && outside.hasChannels());
  const names = [...new Set(ready.map(({ name }) => name))];
  const race = names.length > 1 ? `which completes first of ${names.join(' and ')}` : `when ${names[0]} completes`;
  const chosen = ready[choose(ready.length + (mayEnd ? 1 : 0), race)];
  if (waits && wake && chosen) clock.waitFor(wake, false, pool.outstanding());
  if (waits && !wake && chosen) reads.waitedForARequest(pool.outstanding());
  if (!chosen) goOnWithout(waits, wake);
  return chosen;
}

function poll() {
  isPosted = false;
  passHasJustEnded = false;
  drain.isEarly ||= drain.isOwed;
  pool.drainIsOver();
  enterTimersPhase();
  hasPolled = true;
  if (waitingUntil !== null) return sleep(1);
  if (!isDelivering && outside.isAwaited() && choose(2, 'when an event arrives from another process or thread') === 1)
    sleep(HOLD_UP_MS);
  const chosen = pick();
  ranSincePoll = Boolean(chosen) || isDelivering;
  isDelivering = Boolean(chosen);
  if (!chosen) return pool.finishWork();
  hasPolled = false;
  post();
  try {
    pool.complete(chosen);
  } catch (error) {
    // Report the error directly. If it escaped from our port's listener, Node would throw it again from a tick.
    binding('errors').triggerUncaughtException(error, false);
    drain.isEarly = true;
  }
  holdLoop();
}

const { processImmediate, processTimers } = internal('internal/timers').getTimerCallbacks(
  /** @type {any} */ (process)._tickCallback,
);

/** @returns {Moment | null} the clock reading with which to run the timers, or null if no timer is due */
function duePass() {
  drain.isEarly ||= drain.isOwed;
  if (waitingUntil !== null && realNow() < waitingUntil) return null;
  wakeUp();
  const wake = timers.wakeAt();
  // Only Node 20 runs the timers a second time within one phase, and it then uses the previous clock reading.
  if (!wake || (passHasJustEnded && !timers.isDue(wake, { reading: clock.earliest().reading, delay: 0 }))) return null;
  if (++turnsWithNoWait > TURNS_OF_A_SPIN) {
    notTried(
      `keeps running callbacks until ${wake.name} is due. A faster machine runs more of them in that time, and loopspec did not try every speed`,
    );
    clock.waitFor(wake, true, [{ name: `the chain of ${TURNS_OF_A_SPIN} turns`, tookMs: 0 }]);
    turnsWithNoWait -= TURNS_OF_A_KNOWN_SPIN;
  }
  const now = clock.read();
  return timers.isDue(wake, now) ? now : null;
}

function timersPhase() {
  // No hook tells us when the main script ends, so mark it as ended here.
  close();
  const isLook = !isTimersPhaseDue && !pass && !isNeeded();
  isTimersPhaseDue = false;
  if (isLook && !outside.isAwaited() && !sockets.hasUnread() && ++silentLooks === SILENT_LOOKS) state.giveUp('HANGS');
  if (isLook) {
    lookForAHangLater();
    return 0;
  }
  if (!pass) {
    hasPolled = false;
    pass = duePass();
    if (pass) timers.startPass(pass);
  }
  if (pass) {
    processTimers.call(process, clock.valueOf(pass));
    timers.afterPass();
  }
  passHasJustEnded = true;
  pass = null;
  holdLoop();
  if (isNeeded()) post();
  else lookForAHangLater();
  return 0;
}

/**
 * Called when one of the script's callbacks begins.
 * @param {import('./lift-model.cjs').Callback} target
 */
function begins({ kind, isOwn, line }) {
  ranSincePoll = true;
  silentLooks = 0;
  buffers.callbackBegins();
  if (/^(tick|microtask|reaction|await)$/.test(kind)) {
    drain.wasMoved ||= drain.isEarly && Boolean(isOwn);
    if (drain.wasMoved)
      notTried(
        "has a tick or microtask queued when 'uncaughtException' handles an error, and loopspec cannot control when it then runs",
        line,
      );
    drain.isOwed &&= !isOwn;
    return;
  }
  drain.isOwed = kind === 'error';
  drain.isEarly = false;
  if (kind !== 'io') pool.drainIsOver();
  passHasJustEnded &&= kind === 'rejection' || kind === 'error';
  // An immediate that runs while the poll phase is waiting must be unref'd, and Node runs such an immediate only after
  // the wait is over. So advance the clock to the end of the wait. Any other callback means that an event cut the wait
  // short.
  if (kind === 'immediate') wakeUp();
  waitingUntil = null;
  if (kind !== 'socket' || !outside.hasConnections()) return;
  clock.mayHaveTaken(SOCKET_EVENT_MS, 'an event of a socket');
  const request = pool.deliverable().find((one) => !one.isInner);
  if (request)
    notTried(
      'uses sockets and the thread pool at once, and only some orders of their events are tried',
      request.lifted.line,
    );
}

/**
 * Called when one of the script's callbacks has ended. An HTTP server has a timer that checks for timeouts, and we
 * ignore that timer while no HTTP request is being received. One may have begun to arrive in this callback, so check
 * again whether the timer has to run.
 */
function ends() {
  if (!outside.hasHandles() || pass) return;
  if (isNeeded()) update();
  else lookForAHangLater();
}

function watch() {
  sockets.watch({ hasPoolRequests: () => pool.count() > 0, onChange: update });
  timers.watch(update);
  pool.watch(update);
  real.setupTimers(processImmediate, timersPhase);
  port1.on('message', poll).unref();
}

module.exports = { watch, begins, ends, drain };
