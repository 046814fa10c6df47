// Takes part in each turn of the real loop: a message of its own stands in poll, and a timer of no delay in the timers
// phase.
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

/** Turns cost no time. After so many in a row with no wait, the script is taken to be spinning until a timer is due. */
const TURNS_OF_A_SPIN = 12000;
/** Once it is known to spin, it gets this many turns before each further timer. */
const TURNS_OF_A_KNOWN_SPIN = 100;
/** A delayed request waits for a rival for this many turns at most. */
const LONGEST_DELAY_IN_TURNS = 2000;
/**
 * A script hangs if nothing is under way and it is silent in this many looks, which are this far apart in real time.
 */
const SILENT_LOOKS = 3;
const LOOK_EVERY_MS = 30;
const SOCKET_EVENT_MS = 10;
/** Real time for the kernel to pass on what a socket has sent. */
const SOCKET_GRACE_MS = 2;
const LONGEST_REAL_WAIT_MS = 3000;
const HOLD_UP_MS = 60;

const real = binding('timers');
/** Once it is compiled, it crashes with any other receiver. */
const scheduleTimer = real.scheduleTimer.bind(real);
const { port1, port2 } = quietly(() => new MessageChannel());

let isPosted = false;
/** From the end of a poll until the timers phase, a message would come in that same poll. */
let hasPolled = false;
/** Whether the next message goes on with the same poll. */
let isDelivering = false;
/** The reading of the pass under way; after an error Node calls again for the same. @type {Moment | null} */
let pass = null;
let passHasJustEnded = false;
/** While poll waits, the real time until which something else may end that. @type {number | null} */
let waitingUntil = null;
let ranSincePoll = true;
let turnsWithNoWait = 0;
let turnsDelayed = 0;
let isTimersPhaseDue = false;
let silentLooks = 0;
/** A handled error can leave the drain for the next callback, which must not be one of ours. */
const drain = { isOwed: false, isEarly: false, wasMoved: false };

const isNeeded = () => timers.deadline() !== null || pool.count() > 0 || sockets.isHoldingBack();
const isHeld = () => real.timeoutInfo[0] > 0 || pool.count() > 0 || sockets.isHoldingBack();

function enterTimersPhase() {
  isTimersPhaseDue = true;
  scheduleTimer(0);
}

/** With no timer and no request, only a handle keeps the loop alive, and nothing may ever come of it. */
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

/** The wait has come to its end. */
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
    outside.isAwaited() && choose(2, `whether ${wake.name} comes before what is awaited from outside`) === 0;
  // The clock must not jump while bytes are on their way.
  waitingUntil = sockets.hasUnread()
    ? realNow() + LONGEST_REAL_WAIT_MS
    : isPatient
      ? realNow() + left
      : outside.hasConnections()
        ? realNow() + SOCKET_GRACE_MS
        : 0;
}

/** Whether ending this poll loses no order, since nothing else can run before the next. */
function isAlone() {
  const wake = timers.wakeAt();
  return real.immediateInfo[0] === 0 && !outside.hasChannels() && (!wake || !timers.isDue(wake, clock.earliest()));
}

/**
 * No request completes in this poll.
 * @param {boolean} waits whether poll would sleep
 * @param {Moment | null} wake
 */
function goOnWithout(waits, wake) {
  const isQuietTurn = waits && !ranSincePoll;
  if (sockets.isHoldingBack() && (isQuietTurn || turnsWithNoWait > TURNS_OF_A_KNOWN_SPIN) && sockets.releaseOne())
    return;
  if (waits && wake && !sockets.isHoldingBack()) beginToWait(wake);
  turnsDelayed = fileOrder.hasDelayed() ? turnsDelayed + 1 : 0;
  if (turnsDelayed > LONGEST_DELAY_IN_TURNS)
    notTried(`has a request that could wait for more than ${LONGEST_DELAY_IN_TURNS} turns`);
  const nothingCanCome = waits && !wake && (isQuietTurn || !outside.hasChannels());
  if (turnsDelayed > LONGEST_DELAY_IN_TURNS || (turnsDelayed > 0 && nothingCanCome)) fileOrder.giveUpWaiting();
}

/** @returns {import('./control-pool.cjs').Request | undefined} the next to complete in this poll, if any */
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
  if (!isDelivering && outside.isAwaited() && choose(2, 'when something comes from outside') === 1) sleep(HOLD_UP_MS);
  const chosen = pick();
  ranSincePoll = Boolean(chosen) || isDelivering;
  isDelivering = Boolean(chosen);
  if (!chosen) return pool.finishWork();
  hasPolled = false;
  post();
  try {
    pool.complete(chosen);
  } catch (error) {
    // A port would throw it again from a tick.
    binding('errors').triggerUncaughtException(error, false);
    drain.isEarly = true;
  }
  holdLoop();
}

const { processImmediate, processTimers } = internal('internal/timers').getTimerCallbacks(
  /** @type {any} */ (process)._tickCallback,
);

/** @returns {Moment | null} the reading for a pass, if one is due */
function duePass() {
  drain.isEarly ||= drain.isOwed;
  if (waitingUntil !== null && realNow() < waitingUntil) return null;
  wakeUp();
  const wake = timers.wakeAt();
  // Only the libuv of Node 20 comes back in the same phase, and goes by the last reading then.
  if (!wake || (passHasJustEnded && !timers.isDue(wake, { reading: clock.earliest().reading, delay: 0 }))) return null;
  if (++turnsWithNoWait > TURNS_OF_A_SPIN) {
    notTried(
      `keeps the loop turning until ${wake.name} is due, and the number of those turns is not tried in every way`,
    );
    clock.waitFor(wake, true, [{ name: `the chain of ${TURNS_OF_A_SPIN} turns`, tookMs: 0 }]);
    turnsWithNoWait -= TURNS_OF_A_KNOWN_SPIN;
  }
  const now = clock.read();
  return timers.isDue(wake, now) ? now : null;
}

function timersPhase() {
  // The main script has no hook that tells of its end.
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
 * Says that one of the script's callbacks begins.
 * @param {import('./lift-model.cjs').Callback} target
 */
function begins({ kind, isOwn }) {
  ranSincePoll = true;
  silentLooks = 0;
  buffers.callbackBegins();
  if (/^(tick|microtask|reaction|await)$/.test(kind)) {
    drain.wasMoved ||= drain.isEarly && Boolean(isOwn);
    if (drain.wasMoved)
      notTried('goes on after a handled error, where the moment of the next drain is not under control');
    drain.isOwed &&= !isOwn;
    return;
  }
  drain.isOwed = kind === 'error';
  drain.isEarly = false;
  if (kind !== 'io') pool.drainIsOver();
  passHasJustEnded &&= kind === 'rejection' || kind === 'error';
  // An unref'd immediate runs after the wait; anything else shows that there was none.
  if (kind === 'immediate') wakeUp();
  waitingUntil = null;
  if (kind !== 'socket' || !outside.hasConnections()) return;
  clock.mayHaveTaken(SOCKET_EVENT_MS, 'an event of a socket');
  if (pool.deliverable().some((one) => !one.isInner))
    notTried('uses sockets and the thread pool at once, and only some orders of their events are tried');
}

/**
 * Says that one of the script's callbacks has ended. An HTTP server's idle timer may have been given something to do.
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
