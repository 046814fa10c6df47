// Blocks ("stalls") the thread where the program under test could notice it: around its timers and immediates, and
// before it reads a clock. Fake timers create no real timer and read no real clock, so they are left alone.
'use strict';
const { performance } = require('perf_hooks');
const { setTimeout } = require('timers');
const { originOf, originOfCall } = require('./delay-origins.cjs');
const { noteEvent, placeAt, stall } = require('./delay-places.cjs');
const tests = require('./delay-tests.cjs');
const timeouts = require('./delay-timeouts.cjs');
const { beforeCall, interceptNew, quietly } = require('./intercept.cjs');

/** Finding the caller is slow, so only this many clock reads per test can be delayed. */
const MOST_READS = 300;
/**
 * A stall begins up to this long before a timer is due, so that it starts before the timer even if the thread wakes up
 * late.
 */
const LONGEST_LEAD_MS = 20;
const { queueMicrotask } = globalThis;

/** @type {WeakMap<object, number>} */
const readsByTest = new WeakMap();

/** @param {string} what */
function readsClock(what) {
  const test = tests.current();
  const reads = (readsByTest.get(test) ?? 0) + 1;
  readsByTest.set(test, reads);
  const origin = reads <= MOST_READS ? originOfCall() : undefined;
  // If one of Node's own functions made the call, the program never sees this reading.
  if (origin && !origin.call) stall(placeAt(origin, 'STALL_BEFORE', what));
}

/** @param {any} scope a global object. Jest makes a new one for each test file. */
function watchClocks(scope) {
  beforeCall(scope.Date, 'now', () => readsClock('Date.now()'));
  interceptNew(scope, 'Date', (create, args) => {
    if (args.length === 0) readsClock('new Date()');
    return create();
  });
}

/** @param {any} timer a timer that Node has created, and is about to start */
function watchTimer(timer) {
  const origin = originOf(timer);
  if (!origin) return timeouts.mayExtend(timer);
  timeouts.notePending(timer);
  const ms = timer._idleTimeout;
  const what = `${timer._repeat ? 'interval' : 'timer'} of ${ms} ms`;
  stall(placeAt(origin, 'STALL_BEFORE', what, ms));
  const after = placeAt(origin, 'STALL_AFTER', what, ms);
  if (after?.ms) quietly(() => queueMicrotask(() => stall(after)));
  const due = placeAt(origin, 'STALL_WHEN_DUE', what, ms);
  if (!due) return;
  // Start the stall from a timer of our own, shortly before the program's timer is due. Other timers and I/O then
  // become overdue during the stall too.
  const leadMs = Math.min(Math.floor(ms / 4), LONGEST_LEAD_MS);
  if (due.ms && leadMs > 0) quietly(() => setTimeout(() => timer._destroyed || stall(due), ms - leadMs).unref());
  let hasFired = false;
  beforeCall(timer, '_onTimeout', () => {
    if (hasFired) return;
    hasFired = true;
    if (leadMs === 0) stall(due);
    noteEvent(due);
  });
}

/** @param {string} type @param {any} resource */
function created(type, resource) {
  if (type === 'Timeout') watchTimer(resource);
  const origin = type === 'Immediate' && originOf(resource);
  if (origin) stall(placeAt(origin, 'STALL_BEFORE', 'setImmediate', 0));
}

function watch() {
  watchClocks(globalThis);
  beforeCall(Object.getPrototypeOf(performance), 'now', () => readsClock('performance.now()'));
  beforeCall(process.hrtime, 'bigint', () => readsClock('hrtime.bigint()'));
  beforeCall(process, 'hrtime', () => readsClock('hrtime()'));
  return { created };
}

module.exports = { watch, watchClocks };
