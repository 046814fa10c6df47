// Handles the script's reads of the clock, such as Date.now(). The script sees a virtual clock. We cannot see what the
// script does with a time. So each read is logged, and loopspec's search reruns the script with other times for that
// read.
//
// A read itself takes no virtual time. During a busy wait, the clock advances by half of the CPU time that the wait
// really uses. In this file, a `Loop` is a loop in the script that keeps reading the clock, and a "place" is the file,
// line and column of a read.
'use strict';
const clock = require('./control-clock.cjs');
const { choose, given, log, note, notTried } = require('./control-schedule.cjs');
const { isQuiet } = require('./intercept.cjs');
const { cpuTime, realNow } = require('./internals.cjs');
const { site } = require('./stacks.cjs');

/** A callback that reads the clock more often than this is in a loop, and its further reads are not logged. */
const MOST_LOGGED_READS = 20;
/**
 * After this many reads by different callbacks with no time passing, we assume that the script is polling the clock.
 */
const READS_OF_POLLING = 5000;
const STEP_MS = 0.125;
/**
 * A loop counts as empty if it reads the clock more often than this while the clock advances by one step. We assume
 * that such a loop does nothing but read the clock.
 */
const READS_OF_AN_EMPTY_LOOP = 50;
/**
 * An empty loop that has lasted this long is surely a busy wait. From then on the clock advances at each read, without
 * waiting for real time.
 */
const SURELY_BUSY_MS = 1000;
const LATE_IN_A_MS = 0.9;
/** Roughly how long Node takes to start. The script's clock begins at this value. */
const START_MS = 30;
/** The modules that read the clock on the script's behalf. */
const ON_BEHALF = /^node:internal\/(perf|process|console|util)\/|^$/;

/**
 * @typedef {object} Loop
 * @property {string} line
 * @property {string[]} places where the loop reads the clock
 * @property {{wall: number, cpu: number}} since
 * @property {number} passed how many milliseconds the clock has advanced during the loop
 * @property {number} reads how often the loop has read the clock since the clock last advanced
 * @property {boolean} isQuick whether the loop has ever read the clock many times while the clock stood still
 * @property {boolean} isEmpty
 */

/** The places of loops that are known to wait for a deadline and do nothing else. @type {Set<string>} */
const busyWaits = new Set();
/**
 * The clock reads that the running callback has made, each with the entries that it added to the log.
 * @type {{place: string, entries: Record<string, any>[]}[]}
 */
let reads = [];
/** @type {Loop | null} */
let loop = null;
let count = 0;
let hasWaitedUnlogged = false;
let readsAtThisTime = 0;
/**
 * How many milliseconds the script's clock has jumped ahead of the event loop's clock. It jumps only in the runs that
 * loopspec makes to find out which printed numbers are times.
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
      'polls the clock from repeated callbacks. A faster machine runs more of them in the same time, and loopspec did not try every speed',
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
  // A busy wait has the same length no matter when it starts, so the search need not try other times for its reads.
  // That includes the read just before the loop, which sets its deadline.
  const first = reads.findIndex(({ place }) => places.includes(place));
  leaveUntried(reads.slice(Math.max(0, first - 1)));
  loop = {
    line,
    places,
    since: { wall: realNow(), cpu: cpuTime() },
    passed: 0,
    reads: 1,
    isQuick: false,
    isEmpty: false,
  };
}

/**
 * Called when a loop of clock reads has ended, to decide what kind of loop it was. A busy wait ends as soon as the
 * clock reaches its deadline. So if the clock advanced at the loop's last read, we take the loop for a busy wait.
 * Otherwise the loop was doing a fixed amount of work.
 */
function endLoop() {
  if (loop && loop.reads > 0)
    notTried(
      'reads the clock so often in one callback that the search cannot try every value that each read could return',
      loop.line,
    );
  else if (loop?.isEmpty) busyWaits.add(loop.places[0]);
  loop = null;
  reads = [];
}

/**
 * Returns how many milliseconds the clock should advance at this read.
 * @param {Loop} running
 */
function timeDue({ places, since, passed, reads: unmoved, isQuick, isEmpty }) {
  const elapsed = realNow() - since.wall;
  if (busyWaits.has(places[0]) || (isEmpty && passed > SURELY_BUSY_MS / 2)) return STEP_MS;
  const owed = (/** @type {number} */ real) => (real - clock.LEAST_WORK_MS) / 2 - passed;
  const due = owed(elapsed) < STEP_MS ? 0 : owed(Math.min(elapsed, cpuTime() - since.cpu));
  // A stall of the machine makes much time due at once. A quick loop catches up in single steps, because one jump could
  // pass its deadline by a different amount in each run.
  return due < STEP_MS ? 0 : isQuick || unmoved > 1 ? STEP_MS : due;
}

/** @param {Loop} running */
function readInLoop(running) {
  running.reads++;
  running.isQuick ||= running.reads > READS_OF_AN_EMPTY_LOOP;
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
  // Finding the caller's line is slow, so skip it here. The clock has not advanced since the loop's last read, and a
  // busy wait cannot end until it does. So we take this read to be part of the same loop.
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
  else if (hasWaitedUnlogged)
    notTried('reads the clock after asynchronous I/O, so the time depends on how long that I/O took', line);
}

/**
 * Called when the event loop has waited for a thread-pool request while no timer was set. Logging the wait lets the
 * search make it as long as it likes. We log it only if the script has read a clock, because no other script can notice
 * its length. If the script reads no clock, logging the wait would even do harm: the search could lengthen the wait in
 * place of pausing the thread later, and so hide that an output needs a pause.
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
