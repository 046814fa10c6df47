// Handles the script's reads of the clock. We cannot see what the script does with a time, so each read is logged, and
// the search tries other times for it. A read itself takes no time. During a busy wait, the clock advances by half of
// the CPU time that the wait really uses.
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
/** If a loop reads the clock more often than this during one step of the clock, we assume that it does nothing else. */
const READS_OF_AN_EMPTY_LOOP = 50;
/**
 * An empty loop that has lasted this long is surely a busy wait. From then on the clock advances at each read, without
 * waiting for real time.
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
/**
 * How far the script's clock has jumped ahead of the loop's. That happens only in the runs that test which printed
 * numbers are times.
 */
let gained = 0;
let whole = 0;
let fraction = 0;
/**
 * A real timer never fires exactly on the millisecond. So each time that the clock advances, it starts a little further
 * into the new millisecond.
 */
let drift = 0;

function catchUp() {
  if (clock.current() <= whole) return;
  whole = clock.current();
  fraction = drift = Math.min(drift + 0.004, 0.4);
  readsAtThisTime = 0;
}

/** Moves the clock by a tiny amount, so that no two reads return the same time. */
function advance() {
  catchUp();
  fraction = Math.min(fraction + 0.001, 0.999);
}

/** @param {string} line @param {string} place */
function logRead(line, place) {
  if (++readsAtThisTime > READS_OF_POLLING) {
    notTried(
      'polls the clock from one callback after another, and the search does not try every number of such callbacks',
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
  // A busy wait lasts equally long whenever it starts, so the search need not try other times for its reads. That
  // includes the read just before the loop, which sets its deadline.
  const first = reads.findIndex(({ place }) => places.includes(place));
  leaveUntried(reads.slice(Math.max(0, first - 1)));
  loop = { line, places, since: { wall: realNow(), cpu: cpuTime() }, passed: 0, reads: 1, isEmpty: false };
}

/**
 * Decides what a loop of clock reads was. If it ended at the very read at which the clock advanced, it was a busy wait.
 * Otherwise it was doing a fixed amount of work.
 */
function endLoop() {
  if (loop && loop.reads > 0)
    notTried('reads the clock so often in one callback that the search cannot try every time for each read', loop.line);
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
  // Skip the slow search for the caller. A busy wait cannot end until the clock has advanced, so this read is still
  // part of the loop.
  if (loop && loop.reads > 0) return readInLoop(loop);
  const { line, place, between } = clock.unmeasured(site);
  if (!line || !between.every((file) => ON_BEHALF.test(file))) return advance();
  if (loop?.places.includes(place)) return readInLoop(loop);
  if (loop) endLoop();
  count++;
  if (reads.length === MOST_LOGGED_READS) return beginLoop(line);
  logRead(line, place);
  // console.time only prints the time that it reads, and never branches on it. So the search need not try other times.
  if (between.some((file) => file.startsWith('node:internal/console/'))) leaveUntried(reads.slice(-1));
  else if (hasWaitedUnlogged) notTried('reads the clock after a request, which may take any time', line);
}

/**
 * Called when the loop has waited for a request while no timer was set. Such a wait can last for any time, but only a
 * script that reads a clock can tell. For other scripts the wait is not logged, because the search could otherwise use
 * it in place of a pause that is needed later.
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
