// Takes part in each turn of the real loop: a message of its own stands in poll, and a timer of no delay in the timers phase.
'use strict';
const clock = require('./control-clock.cjs');
const files = require('./control-files.cjs');
const outside = require('./control-outside.cjs');
const pool = require('./control-pool.cjs');
const { choose, untried } = require('./control-schedule.cjs');
const timers = require('./control-timers.cjs');
const { binding, internal, quietly, realNow, sleep } = require('./intercept.cjs');
const { close, state } = require('./lift-model.cjs');

/** @typedef {import('./control-clock.cjs').Moment} Moment */

/** After so many turns with no wait, each takes a millisecond, so that a chain of immediates reaches its timers. */
const FREE_TURNS = 200;
const SOCKET_EVENT_MS = 10;
/** Real time for the kernel to pass on what a socket has sent. */
const SOCKET_GRACE_MS = 2;
const LONGEST_REAL_WAIT_MS = 3000;
const HOLD_UP_MS = 60;

const real = binding('timers');
/** Once it is compiled, it crashes with any other receiver. */
const enterTimersPhase = real.scheduleTimer.bind(real, 0);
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
/** A handled error can leave the drain for the next callback, which must not be one of ours. */
const drain = { isOwed: false, isEarly: false, wasMoved: false };

const isNeeded = () => timers.wakeAt() !== null || pool.count() > 0;
const isHeld = () => real.timeoutInfo[0] > 0 || pool.count() > 0;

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
  if (waitingUntil !== null && wake) clock.waitFor(wake, true);
  turnsWithNoWait = waitingUntil === null ? turnsWithNoWait : 0;
  waitingUntil = null;
}

/** @param {Moment} wake */
function beginToWait(wake) {
  const left = Math.min(clock.valueOf(wake) - clock.current(), LONGEST_REAL_WAIT_MS);
  const isPatient = outside.isAwaited() && choose(2, `whether ${wake.name} comes before what is awaited from outside`) === 0;
  waitingUntil = isPatient ? realNow() + left : outside.hasConnections() ? realNow() + SOCKET_GRACE_MS : 0;
}

/** Whether ending this poll loses no order, since nothing else can run before the next. */
function isAlone() {
  const wake = timers.wakeAt();
  return real.immediateInfo[0] === 0 && !outside.hasHandles() && (!wake || !timers.isDue(wake, clock.earliest()));
}

/** @returns {import('./control-pool.cjs').Request | undefined} the next to complete in this poll, if any */
function pick() {
  const isFirst = !isDelivering;
  const ready = pool.deliverable();
  const inner = ready.find((one) => one.isInner && !one.failed);
  if (inner) return inner;
  const wake = timers.wakeAt();
  const isBusy = state.onTheirWay.size > 0;
  state.onTheirWay.clear();
  const waits = isFirst && !isBusy && real.immediateInfo[1] === 0 && (isHeld() || !ranSincePoll);
  if (!isFirst && (ready.length === 0 || isAlone())) return undefined;
  const mayEnd = !waits || wake !== null || (ranSincePoll && outside.hasHandles());
  const names = [...new Set(ready.map(({ name }) => name))];
  const race = names.length > 1 ? `which completes first of ${names.join(' and ')}` : `when ${names[0]} completes`;
  const chosen = ready[choose(ready.length + (mayEnd ? 1 : 0), race)];
  if (waits && wake && chosen) clock.waitFor(wake, false);
  if (waits && wake && !chosen) beginToWait(wake);
  if (!chosen && files.hasDelayed() && ((waits && !wake) || turnsWithNoWait > FREE_TURNS)) files.releaseOne();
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

const { processImmediate, processTimers } = internal('internal/timers').getTimerCallbacks(/** @type {any} */ (process)._tickCallback);

/** @returns {Moment | null} the reading for a pass, if one is due */
function duePass() {
  drain.isEarly ||= drain.isOwed;
  if (waitingUntil !== null && realNow() < waitingUntil) return null;
  wakeUp();
  const wake = timers.wakeAt();
  // Only the libuv of Node 20 comes back in the same phase, and goes by the last reading then.
  if (!wake || (passHasJustEnded && !timers.isDue(wake, { reading: clock.earliest().reading, delay: 0 }))) return null;
  if (++turnsWithNoWait > FREE_TURNS) {
    clock.block(1);
    clock.takeBlocked();
  }
  const now = clock.read();
  return timers.isDue(wake, now) ? now : null;
}

function timersPhase() {
  // The main script has no hook that tells of its end.
  close();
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
  return 0;
}

/** Says that one of the script's callbacks begins. @param {import('./lift-model.cjs').Callback} target */
function begins({ kind, isOwn }) {
  ranSincePoll = true;
  if (/^(tick|microtask|reaction|await)$/.test(kind)) {
    drain.wasMoved ||= drain.isEarly && Boolean(isOwn);
    if (drain.wasMoved) untried.add('goes on after a handled error, where the moment of the next drain is not under control');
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
  clock.mayHaveTaken(SOCKET_EVENT_MS);
  if (pool.deliverable().some((one) => !one.isInner)) untried.add('uses sockets and the thread pool at once, and their order within one poll is not under control');
}

function watch() {
  timers.watch(update);
  pool.watch(update);
  real.setupTimers(processImmediate, timersPhase);
  port1.on('message', poll).unref();
}

module.exports = { watch, begins, drain };
