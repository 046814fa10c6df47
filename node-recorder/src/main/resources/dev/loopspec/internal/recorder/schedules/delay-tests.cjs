// Keeps track of which test is running. delay-runners.cjs hooks into each test runner, and calls this file when a test
// begins or ends.
'use strict';
const { executionAsyncResource } = require('async_hooks');
const { realpathSync } = require('fs');
const { fromRoot, log, plan } = require('./delay-plan.cjs');

/**
 * @typedef {object} Test
 * @property {string} file empty if it is not known
 * @property {string} name empty for the pseudo-test that stands for everything outside the tests
 * @property {boolean} isProgram applies to a call that a package makes, and that we can trace neither to the user's
 *   code nor to the runner. If true, such a call counts as part of the program under test, and may be delayed.
 * @property {number} beganAt
 * @property {boolean} [hasEnded]
 * @property {boolean} [hasTimedOut] whether the runner's timeout timer has fired for this test
 */

/** Some runners fail a test after it has finished, if it took too long. This matches their messages. */
const TOOK_TOO_LONG = /^(Timeout of \d+ms exceeded|(Test|Hook) timed out in \d+ms)/;
const LONGEST_MESSAGE = 2000;
const { uptime } = process;
const hasDelays = Object.keys(plan.delays).length > 0;

function isUsersScript() {
  try {
    return !fromRoot(realpathSync(process.argv[1])).includes('node_modules/');
  } catch {
    return false;
  }
}

/**
 * The file and name of the test that started this process or worker, if a test did. Everything that this process or
 * worker does then belongs to that test.
 * @type {[string, string] | null}
 */
const parent = JSON.parse(process.env.LOOPSPEC_TEST ?? 'null');
/** @type {Test} */
let outside = {
  file: parent?.[0] ?? '',
  name: parent?.[1] ?? '',
  isProgram: Boolean(parent) || isUsersScript(),
  beganAt: 0,
};
/** The tests that have begun and not ended, the latest last. @type {Test[]} */
const running = [];
/**
 * The test that each async resource belongs to. It is needed when several tests run concurrently.
 * @type {WeakMap<object, Test>}
 */
const owners = new WeakMap();
/** @type {((test: Test) => void)[]} */
const endListeners = [];

function current() {
  const owner = running.length > 1 ? owners.get(executionAsyncResource()) : undefined;
  return owner && !owner.hasEnded ? owner : (running.at(-1) ?? outside);
}

function tellChildren() {
  const { file, name } = running.at(-1) ?? outside;
  process.env.LOOPSPEC_TEST = JSON.stringify([file, name]);
}

/** Called when a test file is about to be loaded or run. @param {string} file */
function enterFile(file) {
  if (fromRoot(file) === outside.file) return;
  finish(outside);
  outside = { file: fromRoot(file), name: '', isProgram: false, beganAt: 0 };
  tellChildren();
}

/** @param {string} file @param {string} name @param {object} [resource] the async resource in which the test runs */
function begin(file, name, resource) {
  /** @type {Test} */
  const test = { file: fromRoot(file), name, isProgram: true, beganAt: uptime() };
  running.push(test);
  if (resource) owners.set(resource, test);
  tellChildren();
  log({ begin: [test.file, name] });
  return test;
}

/** @param {Test} test */
const finish = (test) => endListeners.forEach((listener) => listener(test));

/**
 * @param {Test} test
 * @param {any} [error] the error with which the test failed, if it failed
 */
function end(test, error) {
  const message = error === undefined ? undefined : String(error?.message || error).slice(0, LONGEST_MESSAGE);
  const isExcused = hasDelays && !test.hasTimedOut && TOOK_TOO_LONG.test(message ?? '');
  const ms = Math.round(1000 * (uptime() - test.beganAt));
  log({ end: [test.file, test.name], ms, failure: isExcused ? undefined : message, isExcused });
  if (test.hasEnded) return;
  test.hasEnded = true;
  running.splice(running.indexOf(test), 1);
  tellChildren();
  finish(test);
  finish(outside);
}

/** @param {string} file */
const wantsFile = (file) => !plan.only || Object.hasOwn(plan.only, fromRoot(file));

/**
 * Whether a test has to run. Besides the tests that the plan lists, their parents and their subtests have to run.
 * @param {string} file
 * @param {string} name
 */
function wantsTest(file, name) {
  const wanted = plan.only?.[fromRoot(file)] ?? [];
  const isRelated = (/** @type {string} */ other) =>
    `${other} > `.startsWith(`${name} > `) || name.startsWith(`${other} > `);
  return wantsFile(file) && (wanted.length === 0 || wanted.some(isRelated));
}

process.on('exit', () => [...running, outside].forEach(finish));

module.exports = {
  current,
  enterFile,
  begin,
  end,
  hasDelays,
  isInsideATest: Boolean(parent),
  /** @param {(test: Test) => void} listener */
  onEnd: (listener) => void endListeners.push(listener),
  /**
   * Makes a new async resource belong to the same test as the resource that created it.
   * @param {object} creator
   * @param {object} resource
   */
  continues(creator, resource) {
    const owner = owners.get(creator);
    if (owner) owners.set(resource, owner);
  },
  wantsFile,
  wantsTest,
};
