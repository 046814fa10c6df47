// The loop's clock. It moves only by waiting, by blocking and as the schedule says, and every comparison of two moments
// is logged.
'use strict';
const { intercept, isQuiet } = require('./intercept.cjs');
const { Builtin, binding, cpuTime, realNow, sleep } = require('./internals.cjs');
const { given, log, note, notControlled } = require('./control-schedule.cjs');
const { nearestLine } = require('./stacks.cjs');

/** A delay after the reading with some number. @typedef {{reading: number, delay: number, name?: string}} Moment */

/**
 * Something that the loop waits for, with how long it has been waited for.
 * @typedef {{name: string, tookMs: number}} Awaited
 */

/** Computing for less than this in one go costs no time. */
const LEAST_WORK_MS = 20;
/** Our hooks cost more than can be measured inside them, through V8's calls to them and the garbage that they leave. */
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
 * The wait that has taken place since the last reading.
 * @type {{until: Moment, blocked: number, awaited: Awaited[]} | null}
 */
let lastWait = null;
/** @type {Awaited} */
let slowest = { name: '', tookMs: 0 };
/** For a scenario's steps. */
let blockedOfStep = 0;
let waits = 0;

let stretches = 0;
let workSince = { wall: 0, cpu: 0 };
let notWork = 0;
/** Until the script has used a clock, no time matters. */
let isUsed = false;

/** @param {Moment} moment */
const valueOf = ({ reading, delay }) => values[reading] + delay;

/** The earliest that it can be now. @returns {Moment} */
const earliest = () => ({ reading: values.length - 1, delay: blocked });

const current = () => Math.max(valueOf(earliest()), wokeAt);

/**
 * Adds the time of the last wait to whatever was awaited in it.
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
 * A script that can see the real clock must not find that time has been skipped.
 * @param {number} ms since the last reading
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

/** @param {Moment} moment @param {Moment} other @param {() => string} race what depends on it, in words */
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
 * @param {Moment} moment
 * @param {boolean} toTheEnd otherwise the wait may end at any time before
 * @param {Awaited[]} awaited
 */
function waitFor(moment, toTheEnd, awaited) {
  lastWait = { until: moment, blocked, awaited };
  note({ is: 'wait', moment: [moment.reading, moment.delay], toTheEnd });
  wokeAt = toTheEnd ? valueOf(moment) : 0;
  hasSlept = toTheEnd;
}

/**
 * What has just happened may have taken up to so long, with no pause.
 * @param {number} ms
 * @param {string} name
 */
function mayHaveTaken(ms, name) {
  if (!hasSlept)
    waitFor({ reading: values.length - 1, delay: Math.min(blocked + ms, FOR_EVER) }, false, [{ name, tookMs: 0 }]);
}

/** @param {number} ms @param {number} [stretch] the measured stretch that it stands for */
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

/**
 * The script waits on purpose.
 * @param {number} ms
 */
function standStill(ms) {
  waits++;
  keepPace(blocked + fraction + ms);
  block(ms);
}

/**
 * Real time counts half, as machines differ. It is measured once, and further runs are given that figure.
 * @param {number} measured @param {number} most how much longer it may take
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
 * Does something whose time is not the script's.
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

/** The whole milliseconds for which the script has kept the thread since the last call. */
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

/** @param {() => boolean} hasThreads whether another thread could end a wait */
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
    if (!isPredictable(options)) notControlled('starts a child process', nearestLine());
    const result = unmeasured(call);
    spend(Math.max(2, realNow() - start), FOR_EVER);
    return result;
  });
  // A busy machine and a cold cache would otherwise decide races.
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
