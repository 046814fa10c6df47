// Hooks into jest, vitest, mocha and node:test, to learn when each test begins and ends, and to skip the tests that
// this run does not need. Under any other runner, the whole command counts as one test.
'use strict';
const EventEmitter = require('events');
const Module = require('module');
const { isMainThread } = require('worker_threads');
const { plan } = require('./delay-plan.cjs');
const { watchClocks } = require('./delay-stalls.cjs');
const tests = require('./delay-tests.cjs');
const { beforeCall, intercept } = require('./intercept.cjs');

/** @typedef {import('./delay-tests.cjs').Test} Test */

/** The tests that have begun, keyed by the runner's own object for each. @type {WeakMap<object, Test>} */
const begun = new WeakMap();

/** The mocha runners and vitest workers on which our hooks are already installed. @type {WeakSet<object>} */
const watched = new WeakSet();

/** @param {object} key @param {unknown} [error] */
function end(key, error) {
  const test = begun.get(key);
  if (test) tests.end(test, error);
}

/**
 * Returns the name of a test with the names of the suites around it, such as "outer > inner > test".
 * @param {any} node
 * @param {(node: any) => any} outer gives the suite around a node, or nothing at the top
 * @returns {string}
 */
const fullName = (node, outer) => (outer(node) ? `${fullName(outer(node), outer)} > ${node.name}` : node.name);

/**
 * Returns the suite around a test or suite, unless that is the root suite, which the runner creates and names itself.
 * @param {any} node a test or suite of jest or node:test
 */
const parentBelowRoot = (node) => node.parent?.parent && node.parent;

/** @param {any} environment @param {string} file */
function watchJestFile(environment, file) {
  tests.enterFile(file);
  watchClocks(environment.global);
  const own = environment.handleTestEvent?.bind(environment);
  environment.handleTestEvent = (/** @type {any} */ event, /** @type {unknown} */ state) => {
    const { name, test } = event;
    if (name === 'test_start' && !tests.wantsTest(file, fullName(test, parentBelowRoot))) test.mode = 'skip';
    else if (name === 'test_start') begun.set(test, tests.begin(file, fullName(test, parentBelowRoot)));
    // Each entry of `test.errors` is an error, or a pair of what was thrown and where the test was defined.
    else if (/^test_(done|skip|todo)$/.test(name))
      end(test, test.errors.length > 0 ? ([test.errors[0]].flat()[0] ?? 'failed') : undefined);
    return own?.(event, state);
  };
}

/** Installs our hooks in jest and in older versions of mocha, at the moment when their modules are loaded. */
function watchLoading() {
  intercept(Module.prototype, 'load', (call, [path], loaded) => {
    call();
    if (/jest-circus[\\/](build[\\/])?runner\.js$/.test(path)) {
      const run = loaded.exports.default ?? loaded.exports;
      loaded.exports = (/** @type {any[]} */ ...args) => {
        watchJestFile(args[2], args[4]);
        return run(...args);
      };
    } else if (/@jest[\\/]test-sequencer[\\/]build[\\/]index\.js$/.test(path)) {
      beforeCall(loaded.exports.default.prototype, 'sort', (args) => {
        args[0] = args[0].filter((/** @type {any} */ file) => tests.wantsFile(file.path));
      });
    } else if (/mocha[\\/]lib[\\/]runner\.js$/.test(path)) {
      beforeCall(loaded.exports.prototype, 'run', (_, runner) => watchMochaRunner(runner));
    }
  });
}

/** @param {any} runner */
function watchMochaRunner(runner) {
  if (watched.has(runner)) return;
  watched.add(runner);
  /** @param {any} runnable */
  const nameOf = (runnable) => runnable.titlePath?.().join(' > ') ?? runnable.fullTitle();
  /** @param {any} suite */
  const prune = (suite) => {
    suite.tests = suite.tests.filter((/** @type {any} */ test) => tests.wantsTest(test.file ?? '', nameOf(test)));
    suite.suites.forEach(prune);
  };
  /** @type {any} */
  let latest;
  runner.on('start', () => prune(runner.suite));
  runner.on('suite', (/** @type {any} */ suite) => tests.enterFile(suite.file ?? ''));
  runner.on('test', (/** @type {any} */ test) => {
    if (latest && !begun.get(latest)?.hasEnded) end(latest);
    begun.set((latest = test), tests.begin(test.file ?? '', nameOf(test)));
  });
  runner.on('test end', (/** @type {any} */ test) => begun.get(test)?.hasEnded || end(test));
  runner.on('fail', (/** @type {any} */ failed, /** @type {unknown} */ error) => {
    // Mocha also reports a failed hook here, and a test that fails after it had seemed to pass. The failure of a
    // beforeEach or afterEach hook is charged to the latest test.
    const key = failed.title.includes(' each" hook') && latest ? latest : failed;
    if (!begun.has(key))
      begun.set(key, tests.begin(key.file ?? '', key.parent ? nameOf(key).replace(/ (for|in) ".*/, '') : key.title));
    end(key, error);
  });
}

/**
 * Recognises mocha's runner among all new EventEmitters, by the methods that it has. This is needed because newer
 * versions of mocha are ES modules, whose loading we cannot intercept. In parallel mode, only the runners in the
 * workers matter.
 */
function watchMocha() {
  intercept(EventEmitter, 'init', (call, _, emitter) => {
    call();
    if (emitter.runSuite && emitter.runTests && emitter.grepTotal && !emitter.isParallelMode?.())
      watchMochaRunner(emitter);
  });
}

/**
 * A vitest worker stores the running test or suite in `__vitest_worker__.current`. We watch that property to learn when
 * each test begins and ends.
 */
function watchVitestWorker() {
  const state = /** @type {any} */ (globalThis).__vitest_worker__;
  if (!state || watched.has(state)) return;
  watched.add(state);
  let { current } = state;
  /** @type {Set<any>} */
  const open = new Set();
  /** @param {any} task */
  const set = (task) => {
    current = task;
    for (const test of [...open].filter(({ result }) => /^(pass|fail|skip)$/.test(result?.state))) {
      open.delete(test);
      end(test, test.result.state === 'fail' ? (test.result.errors?.[0] ?? 'failed') : undefined);
    }
    if (task?.file) tests.enterFile(task.file.filepath);
    if (task?.type !== 'test' || open.has(task)) return;
    const name = fullName(task, ({ suite }) => suite && !suite.filepath && suite);
    if (!tests.wantsTest(task.file.filepath, name)) return void (task.mode = 'skip');
    open.add(task);
    begun.set(task, tests.begin(task.file.filepath, name));
  };
  Object.defineProperty(state, 'current', { get: () => current, set, configurable: true, enumerable: true });
}

let isWatchingNodeTests = false;

/** @param {any} prototype the prototype of node:test's class Test. Suites and hooks are subclasses of Test. */
function watchNodeTests(prototype) {
  isWatchingNodeTests = true;
  beforeCall(prototype, 'run', (_, test) => {
    if (Object.getPrototypeOf(test) !== prototype || !test.parent) return;
    const name = fullName(test, parentBelowRoot);
    if (tests.wantsTest(process.argv[1] ?? '', name))
      return void begun.set(test, tests.begin(process.argv[1] ?? '', name, test));
    test.fn = () => {};
    test.skip();
  });
  intercept(prototype, 'postRun', (call, _, test) => {
    const result = call();
    const hasFailed = test.error && !test.isTodo && test.error.failureType !== 'subtestsFailed';
    end(test, hasFailed ? (test.error.cause ?? test.error) : undefined);
    begun.delete(test);
    return result;
  });
}

/** @param {string} type @param {any} resource an async resource that has just been created */
function created(type, resource) {
  if (tests.isInsideATest) return;
  watchVitestWorker();
  if (type === 'Test' && !isWatchingNodeTests && resource.constructor.name === 'Test')
    watchNodeTests(Object.getPrototypeOf(resource));
}

/** @returns {boolean} false for vitest's main process, which runs no tests itself; otherwise true */
function watch() {
  // A test may itself start a test runner. That runner's tests count as part of the outer test.
  if (tests.isInsideATest) return true;
  if (isMainThread && /(^|[\\/])vitest(\.mjs)?$/.test(process.argv[1] ?? '')) {
    // Add the wanted files as filters. Vitest runs every file that matches any filter, and the user's own filters may
    // match other files too. So the unwanted files also have to be excluded by name.
    process.argv.push(...Object.keys(plan.only ?? {}));
    process.argv.push(...plan.skippedFiles.map((file) => `--exclude=**/${file.replace(/[*?()[\]{}!]/g, '\\$&')}`));
    return false;
  }
  if (isMainThread && process.env.NODE_TEST_CONTEXT) {
    if (!tests.wantsFile(process.argv[1])) process.exit();
    tests.enterFile(process.argv[1]);
  }
  watchLoading();
  watchMocha();
  return true;
}

module.exports = { watch, created };
