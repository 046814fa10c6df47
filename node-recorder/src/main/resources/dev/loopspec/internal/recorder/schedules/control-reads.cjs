// The script's reads of the clock. What it does with a time cannot be seen, so each read is logged for the search to
// try other times. A read costs no time. In a busy wait the clock moves on at half the rate at which the loop really
// uses the CPU.
'use strict';
const clock = require('./control-clock.cjs');
const { choose, given, log, note, notTried } = require('./control-schedule.cjs');
const { isQuiet } = require('./intercept.cjs');
const { cpuTime, realNow } = require('./internals.cjs');
const { site } = require('./stacks.cjs');

/** A callback that reads the clock more often than this is in a loop, and its further reads are not logged. */
const MOST_LOGGED_READS = 20;
/** After so many reads by different callbacks with no time passing, the script is taken to be polling the clock. */
const READS_OF_POLLING = 5000;
const STEP_MS = 0.125;
/** A loop that does nothing but read the clock makes more reads than this for each step. */
const READS_OF_AN_EMPTY_LOOP = 50;
/**
 * An empty loop that goes on for this long in real time is a busy wait, and need not be followed in real time any
 * further.
 */
const SURELY_BUSY_MS = 1000;
const LATE_IN_A_MS = 0.9;
/** About what Node takes to start. */
const START_MS = 30;
/** The modules that read the clock on the script's behalf. */
const ON_BEHALF = /^node:internal\/(perf|process|console|util)\/|^$/;

/**
 * @typedef {object} Loop
 * @property {string} line
 * @property {string[]} places where it reads the clock
 * @property {{wall: number, cpu: number}} since
 * @property {number} passed how far it has moved the clock
 * @property {number} reads since the clock last moved
 * @property {boolean} isEmpty
 */

/** The places of loops that are known to wait for a deadline and do nothing else. @type {Set<string>} */
const busyWaits = new Set();
/**
 * The reads of the running callback, with their entries in the log.
 * @type {{place: string, entries: Record<string, any>[]}[]}
 */
let reads = [];
/** @type {Loop | null} */
let loop = null;
let count = 0;
let hasWaitedUnlogged = false;
let readsAtThisTime = 0;
/** A run that finds out which printed numbers are times shows the script a clock that gains on the loop's. */
let gained = 0;
let whole = 0;
let fraction = 0;
/** A timer never comes on the dot, so each millisecond is entered a little later than the one before. */
let drift = 0;

function catchUp() {
  if (clock.current() <= whole) return;
  whole = clock.current();
  fraction = drift = Math.min(drift + 0.004, 0.4);
  readsAtThisTime = 0;
}

/** No two reads show quite the same time. */
function advance() {
  catchUp();
  fraction = Math.min(fraction + 0.001, 0.999);
}

/** @param {string} line @param {string} place */
function logRead(line, place) {
  if (++readsAtThisTime > READS_OF_POLLING) {
    notTried(
      'polls the clock from one callback after another, and the number of those is not tried in every way',
      line,
    );
    clock.block(1);
  }
  if (reads.at(-1)?.place !== place) gained += given.get('g') ?? 0;
  const race = `what the clock shows at ${line}`;
  const from = log.length;
  const { reading } = clock.read();
  note({ is: 'shown', moment: [reading, 0], value: clock.current(), race });
  catchUp();
  if (fraction < LATE_IN_A_MS && choose(2, race) === 1) fraction = LATE_IN_A_MS;
  advance();
  reads.push({ place, entries: log.slice(from) });
}

/** @param {typeof reads} some */
function leaveUntried(some) {
  some.forEach(({ entries }) => entries.forEach((entry) => (entry.isFixed = true)));
}

/** @param {string} line */
function beginLoop(line) {
  const places = [...new Set(reads.slice(MOST_LOGGED_READS / 2).map(({ place }) => place))];
  // A busy wait takes as long whenever it starts. The read before the loop is the one that sets its deadline.
  const first = reads.findIndex(({ place }) => places.includes(place));
  leaveUntried(reads.slice(Math.max(0, first - 1)));
  loop = { line, places, since: { wall: realNow(), cpu: cpuTime() }, passed: 0, reads: 1, isEmpty: false };
}

/**
 * A loop that ends at the very read at which the clock has moved was waiting for that. Any other was doing a finite
 * amount of work.
 */
function endLoop() {
  if (loop && loop.reads > 0)
    notTried('reads the clock too often in one callback for each time to be tried', loop.line);
  else if (loop?.isEmpty) busyWaits.add(loop.places[0]);
  loop = null;
  reads = [];
}

/**
 * How far the clock is to move at this read.
 * @param {Loop} running
 */
function timeDue({ places, since, passed, reads: unmoved, isEmpty }) {
  const elapsed = realNow() - since.wall;
  if (busyWaits.has(places[0]) || (isEmpty && passed > SURELY_BUSY_MS / 2)) return STEP_MS;
  const owed = (/** @type {number} */ real) => (real - clock.LEAST_WORK_MS) / 2 - passed;
  const due = owed(elapsed) < STEP_MS ? 0 : owed(Math.min(elapsed, cpuTime() - since.cpu));
  return due < STEP_MS ? 0 : unmoved > 1 ? STEP_MS : due;
}

/** @param {Loop} running */
function readInLoop(running) {
  running.reads++;
  const due = timeDue(running);
  if (due === 0) return;
  running.isEmpty ||= running.passed > 0 && running.reads > READS_OF_AN_EMPTY_LOOP;
  running.passed += due;
  running.reads = 0;
  clock.standStill(due);
  clock.startWork();
  advance();
}

function read() {
  // Finding the caller is slow, and a busy wait can end only when the clock has moved.
  if (loop && loop.reads > 0) return readInLoop(loop);
  const { line, place, between } = clock.unmeasured(site);
  if (!line || !between.every((file) => ON_BEHALF.test(file))) return advance();
  if (loop?.places.includes(place)) return readInLoop(loop);
  if (loop) endLoop();
  count++;
  if (reads.length === MOST_LOGGED_READS) return beginLoop(line);
  logRead(line, place);
  // The console only prints what it reads, so no other time can lead to another output.
  if (between.some((file) => file.startsWith('node:internal/console/'))) leaveUntried(reads.slice(-1));
  else if (hasWaitedUnlogged) notTried('reads the clock after a request, which may take any time', line);
}

/**
 * With no timer to end it, a wait can last for any time, which only a clock shows. Most scripts read none, and the wait
 * is left out of their logs so that it cannot stand in for a later pause.
 * @param {import('./control-clock.cjs').Awaited[]} awaited
 */
function waitedForARequest(awaited) {
  if (count === 0) hasWaitedUnlogged = true;
  else clock.waitFor({ reading: clock.earliest().reading, delay: clock.FOR_EVER }, false, awaited);
}

/** The milliseconds since the process began. */
function now() {
  if (isQuiet()) catchUp();
  else read();
  return START_MS + gained + whole + fraction;
}

module.exports = { now, waitedForARequest, callbackEnds: endLoop, busyWaits, countSoFar: () => count };
