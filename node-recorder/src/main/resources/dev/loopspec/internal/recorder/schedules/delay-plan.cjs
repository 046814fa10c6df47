// Reads the plan for this run, and writes the log that all the run's processes share. TestRun.java reads the log.
'use strict';
const fs = require('fs');
const { isAbsolute, relative } = require('path');
const { fileURLToPath } = require('url');
const { withoutWarnings } = require('./intercept.cjs');

/**
 * @typedef {object} Plan
 * @property {string} root the folder from which paths count
 * @property {string} log
 * @property {Record<string, {ms: number, until?: number}>} delays by the ids of their places
 * @property {Record<string, string[]>} [only] the files that need to run, each with its tests; an empty list means all
 * @property {string[]} skippedFiles the other test files, as far as they are known
 */

/** @type {Plan} */
const plan = JSON.parse(fs.readFileSync(/** @type {string} */ (process.env.LOOPSPEC_PLAN), 'utf8'));
/** Node's own functions for files. @type {any} */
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
 * A path from the root with forward slashes, so that a replay text works in any checkout.
 * @param {string} name a path or a URL
 */
function fromRoot(name) {
  const path = name.startsWith('file://') ? fileURLToPath(name) : name;
  return (isAbsolute(path) ? relative(plan.root, path) : path).replaceAll('\\', '/');
}

log({ pid: process.pid });

module.exports = { plan, files, log, fromRoot };
