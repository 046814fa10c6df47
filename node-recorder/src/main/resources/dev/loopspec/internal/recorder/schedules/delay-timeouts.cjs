// Keeps a test from timing out merely because our delays made it slow. The test runner's timeout is first extended by
// the sum of the delays. It is then extended again for as long as the test is waiting for a timer or a delayed event.
'use strict';
const { setInterval } = require('timers');
const { callersFile, isRunners } = require('./delay-origins.cjs');
const { isHolding } = require('./delay-places.cjs');
const { log, plan } = require('./delay-plan.cjs');
const tests = require('./delay-tests.cjs');
const { intercept, quietly } = require('./intercept.cjs');

const SETS_TEST_TIMEOUTS =
  /[\\/](mocha[\\/]lib[\\/]runnable|jest-circus[\\/]|@vitest[\\/]runner|vitest[\\/]dist[\\/]chunks[\\/]run\.|lab[\\/]lib|tape[\\/]lib|jasmine-core)|^node:internal\/test_runner\/test$/;
/**
 * A timeout is not extended again once it has run this long. Otherwise a test that keeps setting timers would never
 * end.
 */
const LONGEST_EXTENSION_MS = 20_000;
const HEARTBEAT_MS = 1000;
const PRUNE_AT = 1000;
const delayMs = Object.values(plan.delays).reduce((sum, { ms }) => sum + ms, 0);

/** The program's timers. Some of them may already have fired or been cleared. @type {Set<any>} */
const timers = new Set();
const dropEndedTimers = () => timers.forEach((timer) => timer._destroyed && timers.delete(timer));

/** @param {any} timer */
function notePending(timer) {
  if (timers.add(timer).size % PRUNE_AT === 0) dropEndedTimers();
}

/**
 * Whether the program is waiting for something that will surely come: the end of a delay, or a ref'd one-shot timer.
 */
function canStillEnd() {
  dropEndedTimers();
  return (
    isHolding() ||
    [...timers].some((timer) => timer.hasRef() && !timer._repeat && timer._idleTimeout < LONGEST_EXTENSION_MS)
  );
}

/**
 * Extends a timer, if it is the test runner's timeout for a test.
 * @param {any} timer a timer that the program under test did not create, and that has not been started yet
 */
function mayExtend(timer) {
  if (!tests.hasDelays || !isRunners(timer) || !SETS_TEST_TIMEOUTS.test(callersFile())) return;
  timer._idleTimeout = Math.min(timer._idleTimeout + delayMs, 2 ** 31 - 1);
  let extendedMs = 0;
  intercept(timer, '_onTimeout', (call) => {
    extendedMs += timer._idleTimeout;
    if (canStillEnd() && extendedMs < LONGEST_EXTENSION_MS) return void timer.refresh();
    tests.current().hasTimedOut = true;
    return call();
  });
}

// `loopspec flaky` treats a command that logs nothing as hung. So while the test is waiting for a timer or a delayed
// event, write to the log now and then.
if (tests.hasDelays) {
  quietly(() => setInterval(() => canStillEnd() && log({ isWaiting: true }), HEARTBEAT_MS).unref());
}

module.exports = { mayExtend, notePending };
