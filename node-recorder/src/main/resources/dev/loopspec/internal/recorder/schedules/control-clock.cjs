// The virtual clock of the event loop. loopspec's search reruns a script many times, each time under a different
// "schedule", which is a list of choices and timings.
//
// The clock advances only when the loop waits, when the script blocks, or when the schedule adds a pause. A pause is
// time in which the thread does not run, as during garbage collection. Every comparison of two times is logged, so that
// the search can try a schedule that gives the comparison the opposite result.
'use strict';
const { intercept, isQuiet } = require('./intercept.cjs');
const { Builtin, binding, cpuTime, realNow, sleep } = require('./internals.cjs');
const { given, log, note } = require('./control-schedule.cjs');
const unknown = require('./control-unknown.cjs');

/**
 * A point in time. Every reading of the clock gets a number, and a Moment lies `delay` ms after the reading with the
 * number `reading`.
 * @typedef {{reading: number, delay: number, name?: string}} Moment
 */

/**
 * A request or other work that the loop waits for. `tookMs` is the total time that the loop has waited for it.
 * @typedef {{name: string, tookMs: number}} Awaited
 */

/** Synchronous work that takes less than this is treated as taking no time. */
const LEAST_WORK_MS = 20;
/**
 * The time spent in our hooks is multiplied by this factor before it is subtracted from the script's work. The hooks
 * cost more than we can measure inside them, because V8 also has to call them and collect their garbage.
 */
const HOOK_FACTOR = 2;
const FOR_EVER = 2 ** 31 - 1;

const values = [0];
let blocked = 0;
let fraction = 0;
let wokeAt = 0;
let hasSlept = false;
/** The real time of the last reading. */
let lastReadAt = 0;
/**
 * The wait that the loop has made since the last clock reading, if any.
 * @type {{until: Moment, blocked: number, awaited: Awaited[]} | null}
 */
let lastWait = null;
/** @type {Awaited} */
let slowest = { name: '', tookMs: 0 };
/** The milliseconds for which the script has blocked the thread since the last call of `takeBlocked`. */
let blockedOfStep = 0;
let waits = 0;

let stretches = 0;
let workSince = { wall: 0, cpu: 0 };
let notWork = 0;
/**
 * Whether the script has used a clock or a timer yet. Synchronous work is not timed before then, because the script
 * could not notice how long the work took.
 */
let isUsed = false;

/** @param {Moment} moment */
const valueOf = ({ reading, delay }) => values[reading] + delay;

/**
 * Returns the earliest that the current time can be: the last reading, plus the time that the script has blocked since.
 * @returns {Moment}
 */
const earliest = () => ({ reading: values.length - 1, delay: blocked });

const current = () => Math.max(valueOf(earliest()), wokeAt);

/**
 * Adds the length of the last wait to the `tookMs` of everything that the loop was waiting for.
 * @param {number} now
 */
function chargeWait(now) {
  const waited = lastWait
    ? Math.min(now, valueOf(lastWait.until) + blocked - lastWait.blocked) - valueOf(earliest())
    : 0;
  for (const one of lastWait?.awaited ?? []) {
    one.tookMs += Math.max(0, waited);
    if (one.tookMs > slowest.tookMs) slowest = one;
  }
  lastWait = null;
}

/**
 * Sleeps in real time, if the schedule says that the script can see the real clock. Without the sleep, the script would
 * notice that the virtual clock had skipped ahead.
 * @param {number} ms how much real time must have passed since the last reading
 */
function keepPace(ms) {
  if (given.has('l')) unmeasured(() => sleep(Math.max(0, lastReadAt + ms - realNow())));
}

/** @returns {Moment} */
function read() {
  countWork();
  isUsed = true;
  const value = current() + (given.get(`t${values.length}`) ?? 0);
  chargeWait(value);
  keepPace(value - values[values.length - 1]);
  lastReadAt = realNow();
  values.push(value);
  blocked = 0;
  hasSlept = false;
  note({ is: 'reading' });
  return earliest();
}

/**
 * Returns whether `moment` is before `other`. The comparison is logged if the moments come from different readings.
 * @param {Moment} moment
 * @param {Moment} other
 * @param {() => string} race returns a description, for the user, of the race that this comparison decides
 */
function isBefore(moment, other, race) {
  const before = valueOf(moment) < valueOf(other);
  if (moment.reading !== other.reading) {
    note({
      is: 'comparison',
      moment: [moment.reading, moment.delay],
      other: [other.reading, other.delay],
      before,
      race: race(),
    });
  }
  return before;
}

/**
 * Records that the loop waits until the given moment.
 * @param {Moment} moment
 * @param {boolean} toTheEnd true if the wait lasts until that moment, and false if it may end at any earlier time
 * @param {Awaited[]} awaited
 */
function waitFor(moment, toTheEnd, awaited) {
  lastWait = { until: moment, blocked, awaited };
  note({ is: 'wait', moment: [moment.reading, moment.delay], toTheEnd });
  wokeAt = toTheEnd ? valueOf(moment) : 0;
  hasSlept = toTheEnd;
}

/**
 * Tells the search that what has just happened may have taken any time up to `ms`. The search can then try those
 * durations without counting them as a pause.
 * @param {number} ms
 * @param {string} name
 */
function mayHaveTaken(ms, name) {
  if (!hasSlept)
    waitFor({ reading: values.length - 1, delay: Math.min(blocked + ms, FOR_EVER) }, false, [{ name, tookMs: 0 }]);
}

/**
 * Advances the clock by time in which the script keeps the thread busy.
 * @param {number} ms
 * @param {number} [stretch] if the time was measured, which stretch of synchronous work it belongs to, counted from 1
 */
function block(ms, stretch) {
  fraction += ms;
  const whole = Math.floor(fraction);
  fraction -= whole;
  if (whole === 0) return;
  blocked += whole;
  wokeAt += whole;
  blockedOfStep += whole;
  const last = log.at(-1);
  if (last?.is === 'block' && !last.stretch && !stretch) last.ms += whole;
  else note({ is: 'block', ms: whole, stretch });
}

/** Advances the clock because the script blocks on purpose, as in Atomics.wait or a busy wait. @param {number} ms */
function standStill(ms) {
  waits++;
  keepPace(blocked + fraction + ms);
  block(ms);
}

/**
 * Advances the clock for synchronous work. The clock advances by only half of the measured time, because another
 * machine may be faster. The work is measured in one run, and later runs get that figure from their schedule.
 * @param {number} measured
 * @param {number} most how much longer the work may take, as a multiple of the time by which the clock advances
 */
function spend(measured, most) {
  const isNew = log.length > (given.get('n') ?? Infinity) || given.get('n') === 0;
  const ms = given.get(`w${++stretches}`) ?? (isNew && isUsed ? Math.floor(measured / 2) : 0);
  if (ms === 0) return;
  block(ms, stretches);
  mayHaveTaken(most * ms, 'the synchronous work');
}

function startWork() {
  workSince = { wall: realNow(), cpu: cpuTime() };
  notWork = 0;
}

function countWork() {
  const [since, other] = [workSince, notWork];
  startWork();
  const worked = Math.min(workSince.wall - since.wall, workSince.cpu - since.cpu) - HOOK_FACTOR * other;
  spend(worked >= LEAST_WORK_MS ? worked : 0, 3);
}

let nested = 0;

/**
 * Runs some of our own code, and keeps its time from being counted as the script's work.
 * @template T
 * @param {() => T} action
 * @returns {T}
 */
function unmeasured(action) {
  const start = realNow();
  nested++;
  try {
    return action();
  } finally {
    if (--nested === 0) notWork += realNow() - start;
  }
}

/** Returns the whole milliseconds for which the script has blocked the thread since the last call. */
function takeBlocked() {
  const ms = blockedOfStep;
  blockedOfStep = 0;
  return ms;
}

/**
 * Whether a synchronous child process does the same in every run.
 * @param {{args: string[], timeout?: number}} options
 */
function isPredictable({ args, timeout }) {
  return !timeout && /^(\S*sh -c )?(sleep [\d.]+|true|false|echo [\w .,:'"-]*)$/.test(args.join(' '));
}

/** @param {() => boolean} hasThreads returns whether there is a worker thread, which could end an Atomics.wait */
function watchBlocking(hasThreads) {
  lastReadAt = realNow();
  const { wait } = Atomics;
  intercept(Atomics, 'wait', (call, [array, index, value, ms]) => {
    if (isQuiet() || !Number.isFinite(ms)) return call();
    const result = hasThreads() ? unmeasured(call) : wait(array, index, value, 0);
    if (result === 'timed-out') standStill(Math.max(0, ms));
    return result;
  });
  intercept(binding('spawn_sync'), 'spawn', (call, [options]) => {
    const start = realNow();
    // A synchronous child process has no async resource. Report it as the resource of an asynchronous one.
    if (!isPredictable(options)) unknown.created('PROCESSWRAP');
    const result = unmeasured(call);
    spend(Math.max(2, realNow() - start), FOR_EVER);
    return result;
  });
  // Do not count the time that Node takes to compile its own modules. Otherwise the machine's load and its disk cache
  // would decide races.
  intercept(Builtin.prototype, 'compileForInternalLoader', (call, _, self) =>
    self.loaded ? call() : unmeasured(call),
  );
}

module.exports = {
  FOR_EVER,
  LEAST_WORK_MS,
  slowest: () => ({ name: slowest.name, tookMs: slowest.tookMs }),
  read,
  valueOf,
  earliest,
  current,
  isBefore,
  waitFor,
  mayHaveTaken,
  block,
  standStill,
  startWork,
  countWork,
  unmeasured,
  takeBlocked,
  watchBlocking,
  waitsSoFar: () => waits,
};
