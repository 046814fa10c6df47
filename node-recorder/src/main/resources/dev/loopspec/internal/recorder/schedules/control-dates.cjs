// The clocks that a script reads. What it does with a time cannot be seen, so each is logged, for the search to try others.
'use strict';
const clock = require('./control-clock.cjs');
const { choose, given, log, note } = require('./control-schedule.cjs');
const { binding, intercept, isQuiet, whenLoaded } = require('./intercept.cjs');
const { site } = require('./stacks.cjs');

const READS_OF_A_BUSY_WAIT = 20;
const STEP_OF_A_BUSY_WAIT_MS = 0.125;
const LATE_IN_A_MS = 0.9;
/** About what Node takes to start. */
const START_MS = 30;

const seen = { clock: false, date: false };
/** What the present callback has logged for its reads. @type {Record<string, any>[]} */
let entries = [];
let reads = 0;
let whole = 0;
let fraction = 0;
/** A timer never comes on the dot, so each millisecond is entered a little later than the one before. */
let drift = 0;

function catchUp() {
  if (clock.current() <= whole) return;
  whole = clock.current();
  fraction = drift = Math.min(drift + 0.004, 0.4);
}

/** @param {number} depth how many of Node's frames may stand between the script and its clock */
function now(depth) {
  if (reads > READS_OF_A_BUSY_WAIT) {
    clock.standStill(STEP_OF_A_BUSY_WAIT_MS);
  } else if (!isQuiet()) {
    const call = site();
    if (call.depth <= depth) readByTheScript(call.line);
  }
  catchUp();
  fraction = Math.min(fraction + 0.001, 0.999);
  return START_MS + whole + fraction;
}

/** @param {string} line */
function readByTheScript(line) {
  if (++reads > READS_OF_A_BUSY_WAIT) {
    // A busy wait takes as long whenever it starts.
    entries.forEach((entry) => (entry.isFixed = true));
    return;
  }
  const race = `what the clock shows at ${line}`;
  const from = log.length;
  const { reading } = clock.read();
  note({ is: 'shown', moment: [reading, 0], value: clock.current(), race });
  catchUp();
  if (fraction < LATE_IN_A_MS && choose(2, race) === 1) fraction = LATE_IN_A_MS;
  entries.push(...log.slice(from));
}

function callbackEnds() {
  seen.clock ||= reads > 0;
  entries = [];
  reads = 0;
}

function watch() {
  const epoch = (given.get('d') ?? Math.floor(Date.now() / 1000)) * 1000;
  // The wall clock's milliseconds do not begin where the loop's do.
  const date = () => {
    const before = reads;
    const time = Math.floor(epoch + now(0) + 0.5);
    seen.date ||= reads > before;
    return time;
  };
  intercept(Date, 'now', date);
  const RealDate = Date;
  globalThis.Date = new Proxy(RealDate, {
    apply: () => String(new RealDate(date())),
    construct: (real, args, target) => Reflect.construct(real, args.length > 0 ? args : [date()], target),
  });
  RealDate.prototype.constructor = Date;
  // Node's cache of the Date header reads the real clock, and sets a timer for the rest of that second.
  const header = () => new RealDate(date()).toUTCString();
  whenLoaded('internal/http', (http) => {
    intercept(http, 'utcDate', header);
    intercept(http, 'utcDateHeader', () => `Date: ${header()}\r\n`);
  });
  intercept(Object.getPrototypeOf(performance), 'now', () => now(0));
  intercept(process, 'uptime', () => now(0) / 1000);
  const methods = binding('process_methods');
  intercept(methods, 'hrtime', () => {
    const nanos = Math.round(now(3) * 1e6);
    methods.hrtimeBuffer.set([0, Math.floor(nanos / 1e9), nanos % 1e9]);
  });
  intercept(methods, 'hrtimeBigInt', () => {
    new BigUint64Array(methods.hrtimeBuffer.buffer, 0, 1)[0] = BigInt(Math.round(now(3) * 1e6));
  });
}

module.exports = { watch, callbackEnds, seen };
