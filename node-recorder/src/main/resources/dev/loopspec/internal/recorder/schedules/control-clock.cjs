// The virtual clock of the loop. It advances only when the loop waits, when the script blocks, or when the schedule
// adds a pause. Every comparison of two times is logged, so that the search can try the other result.
'use strict';
const { intercept, isQuiet } = require('./intercept.cjs');
const { Builtin, binding, cpuTime, realNow, sleep } = require('./internals.cjs');
const { given, log, note, notControlled } = require('./control-schedule.cjs');
const { nearestLine } = require('./stacks.cjs');

/**
 * A point in time, given as a delay after one of the numbered clock readings.
 * @typedef {{reading: number, delay: number, name?: string}} Moment
 */

/**
 * Something that the loop waits for, with how long it has been waited for.
 * @typedef {{name: string, tookMs: number}} Awaited
 */

/** Synchronous work that takes less than this is treated as taking no time. */
const LEAST_WORK_MS = 20;
/**
 * The time measured inside our hooks is multiplied by this. Their true cost is higher, because V8 has to call them and
 * collect their garbage.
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
 * The wait that has taken place since the last reading.
 * @type {{until: Moment, blocked: number, awaited: Awaited[]} | null}
 */
let lastWait = null;
/** @type {Awaited} */
let slowest = { name: '', tookMs: 0 };
/** The milliseconds of blocking that have not yet been added to the scenario as a step. */
let blockedOfStep = 0;
let waits = 0;

let stretches = 0;
let workSince = { wall: 0, cpu: 0 };
let notWork = 0;
/**
 * Synchronous work is not timed until the script has used a clock or a timer, because nothing could notice it before
 * then.
 */
let isUsed = false;

/** @param {Moment} moment */
const valueOf = ({ reading, delay }) => values[reading] + delay;

/** The earliest time that it can be now, which is the time if there has been no pause. @returns {Moment} */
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
 * Really waits, if the script can see the real clock. Otherwise the script would notice that time had been skipped.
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
 * Lets the search try any duration up to the given one for what has just happened. That time does not count as a pause.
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

/** Advances the clock because the script blocks on purpose, as in Atomics.wait or a busy wait. @param {number} ms */
function standStill(ms) {
  waits++;
  keepPace(blocked + fraction + ms);
  block(ms);
}

/**
 * Advances the clock for synchronous work. Only half of the measured time is certain, because another machine may be
 * faster. The work is measured in one run, and later runs reuse that figure.
 * @param {number} measured
 * @param {number} most how much longer it may take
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
