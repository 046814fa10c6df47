// Reads the plan for this run of the test command, which says what to delay and which tests to run. This file also
// writes the log that all the run's processes share. TestRun.java reads the log.
'use strict';
const fs = require('fs');
const { isAbsolute, relative } = require('path');
const { fileURLToPath } = require('url');
const { withoutWarnings } = require('./intercept.cjs');

/**
 * @typedef {object} Plan
 * @property {string} root the folder that all reported paths are relative to
 * @property {string} log
 * @property {Record<string, {ms: number, until?: number}>} delays the delays, keyed by the id of the call to delay (see
 *   delay-places.cjs)
 * @property {Record<string, string[]>} [only] the test files to run, each with the names of the tests to run in it. An
 *   empty list means all the tests of that file.
 * @property {string[]} skippedFiles the other test files, as far as they are known
 */

/** @type {Plan} */
const plan = JSON.parse(fs.readFileSync(/** @type {string} */ (process.env.LOOPSPEC_PLAN), 'utf8'));
/** Node's internal fs binding. @type {any} */
const files = withoutWarnings(() => /** @type {any} */ (process).binding('fs'));
// These are saved now, because a test may replace them with mocks later.
const { writeString } = files;
const { stringify } = JSON;
const descriptor = fs.openSync(plan.log, 'a');

/** @param {Record<string, unknown>} event */
function log(event) {
  try {
    writeString(descriptor, `${stringify(event)}\n`, null, 'utf8', undefined, {});
  } catch {
    // The test has closed our descriptor. Losing a line of the log is better than failing the test.
  }
}

/**
 * Returns the path relative to the root, with forward slashes. The ids of delayed calls are computed from such paths,
 * so that the user can replay the delays in any checkout.
 * @param {string} name a path or a URL
 */
function fromRoot(name) {
  const path = name.startsWith('file://') ? fileURLToPath(name) : name;
  return (isAbsolute(path) ? relative(plan.root, path) : path).replaceAll('\\', '/');
}

log({ pid: process.pid });

module.exports = { plan, files, log, fromRoot };
