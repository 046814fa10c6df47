// Controls the thread pool. The work really runs, on a single thread, but each callback is held back until the schedule
// picks it in a poll phase.
'use strict';
const { AsyncResource } = require('async_hooks');
const fs = require('fs');
const buffers = require('./control-buffers.cjs');
const clock = require('./control-clock.cjs');
const { notControlled } = require('./control-schedule.cjs');
const { intercept, isQuiet, quietly } = require('./intercept.cjs');
const { realNow, sleep } = require('./internals.cjs');
const { callback, open, step } = require('./lift-model.cjs');
const { interceptZlibCallbacks, isCryptoJob, isNameLookup, keepValues } = require('./pool-callbacks.cjs');
const { named, site } = require('./stacks.cjs');

/**
 * @typedef {object} Request
 * @property {string} name
 * @property {import('./lift-model.cjs').Callback} lifted
 * @property {AsyncResource} scope keeps the script's AsyncLocalStorage
 * @property {(() => void) | null} finish what Node would do in poll, once the work is done
 * @property {boolean} failed
 * @property {boolean} isInner a step of Node's own within one call, such as the open of a readFile
 * @property {boolean} isLaterStep it follows such a step
 * @property {'no' | 'first' | 'behind'} isLookup for a name lookup, whether another was under way when it was made
 * @property {() => void} [beforeCallback]
 * @property {number} tookMs how long the loop has waited for it
 * @property {any} [task] for a request on files, the task of control-file-order.cjs that it belongs to
 */

const LONGEST_WORK_MS = 5000;
const MOST_THREADS = 1024;
const LOCAL_HOST = /^(localhost|127\.0\.0\.1|::1)$/;
/** The requests whose callbacks have not run yet, the oldest first. @type {Request[]} */
const requests = [];
/** @type {Request | null} */
let delivered = null;
let threads = 0;
/** The size that the process was started with. */
const sizeAtLaunch = process.env.UV_THREADPOOL_SIZE;
let hasStarted = false;
let isBusy = false;
let ownFile = -1;
let onChange = () => {};

/** The number of threads that libuv would start now. */
function sizeAskedFor() {
  // On Windows, libuv before 1.52 does not see a variable that is set after the start.
  const seesChanges = process.platform !== 'win32' || Number(process.versions.uv.split('.')[1]) >= 52;
  const asked = seesChanges ? process.env.UV_THREADPOOL_SIZE : sizeAtLaunch;
  const number = asked === undefined ? 4 : parseInt(asked, 10) || 1;
  return number < 0 ? MOST_THREADS : Math.min(number, MOST_THREADS);
}

/**
 * Runs a function that may give the pool its first work. libuv reads the pool's size at that moment, so the size is set
 * to 1 meanwhile.
 * @template T
 * @param {() => T} mayGiveWork
 * @returns {T}
 */
function withOneThread(mayGiveWork) {
  if (hasStarted) return mayGiveWork();
  const asked = process.env.UV_THREADPOOL_SIZE;
  process.env.UV_THREADPOOL_SIZE = '1';
  try {
    return mayGiveWork();
  } finally {
    if (asked === undefined) delete process.env.UV_THREADPOOL_SIZE;
    else process.env.UV_THREADPOOL_SIZE = asked;
  }
}

/** @param {string} noun @param {string} [line] @returns {Request} */
function request(noun, line = site().line) {
  const lifted = callback('io', line);
  step('schedule', lifted);
  const scope = quietly(() => new AsyncResource('held'));
  /** @type {Request} */
  const made = {
    name: line || !delivered ? named(noun, line) : delivered.name,
    lifted,
    scope,
    finish: null,
    failed: false,
    isInner: false,
    isLaterStep: false,
    isLookup: 'no',
    tookMs: 0,
  };
  requests.push(made);
  threads ||= sizeAskedFor();
  if (!hasStarted) withOneThread(() => quietly(() => fs.fstat(ownFile, () => {})));
  hasStarted = true;
  started();
  onChange();
  return made;
}

/** Says that work has gone to the pool. */
function started() {
  isBusy = true;
}

/** Forgets a request that Node rejected at once, for example because of a bad argument. @param {Request} refused */
function withdraw(refused) {
  requests.splice(requests.indexOf(refused), 1);
  onChange();
}

/**
 * Blocks until the pool has finished all its work. Its single thread works in order, so we queue one more read and wait
 * for that.
 */
function finishWork() {
  if (!isBusy) return;
  isBusy = false;
  const flag = new Uint8Array(new SharedArrayBuffer(1));
  clock.unmeasured(() => {
    quietly(() => fs.read(ownFile, flag, 0, 1, 0, () => {}));
    for (const end = realNow() + LONGEST_WORK_MS; !Atomics.load(flag, 0); sleep(0.05)) {
      if (realNow() > end) return void notControlled('has work on the thread pool that waits for something else');
    }
  });
}

/**
 * A callback for Node to call in place of the real one.
 * @param {Request} held
 * @param {Function} real
 */
function holding(held, real) {
  /** @this {unknown} @param {unknown[]} values */
  return function (...values) {
    const kept = keepValues(values);
    held.failed = Boolean(values[0]);
    held.finish = () => real.apply(this, kept);
  };
}

/**
 * Completes a request whose work we did on the main thread. A dummy request goes through the pool first, so that the
 * callback comes no earlier than a real one could.
 * @param {Request} held
 * @param {unknown[]} values
 * @param {() => void} finish
 */
function completeLater(held, values, finish) {
  started();
  quietly(() => fs.fstat(ownFile, () => Object.assign(held, { failed: Boolean(values[0]), finish })));
}

/** @param {Request} held @param {Promise<unknown>} real @param {(failed: boolean, value: unknown) => void} finish */
function follow(held, real, finish) {
  /** @param {boolean} failed */
  const keep = (failed) => (/** @type {unknown} */ value) => {
    held.failed = failed;
    held.finish = () => finish(failed, value);
  };
  quietly(() => real.then(keep(false), keep(true)));
}

/**
 * A promise to hand out in place of the real one.
 * @param {Request} held
 * @param {Promise<unknown>} real
 */
function holdingPromise(held, real) {
  return new Promise((resolve, reject) => follow(held, real, (failed, value) => (failed ? reject : resolve)(value)));
}

/** @param {any} job one of crypto's, which has a callback, returns a promise or runs at once */
function watchJob(job) {
  intercept(job, 'run', (call) => {
    if (job.ondone) job.ondone = holding(request('crypto job'), job.ondone);
    const result = withOneThread(call);
    return result instanceof Promise ? holdingPromise(request('crypto job'), result) : result;
  });
}

/** @param {any} handle */
function watchZlib(handle) {
  const { line } = site();
  /** @type {Request | null} */
  let writing = null;
  interceptZlibCallbacks(handle, (real) => {
    const held = writing;
    writing = null;
    return held ? holding(held, real) : real;
  });
  intercept(handle, 'write', (call, [, input]) => {
    writing = Object.assign(request('zlib job', line), { beforeCallback: buffers.watchInput([input], line) });
    return call();
  });
}

/** @param {any} lookup */
function watchLookup(lookup) {
  const isLookup = requests.some((other) => other.isLookup !== 'no') ? 'behind' : 'first';
  const held = Object.assign(request('lookup'), { isLookup });
  if (!LOCAL_HOST.test(lookup.hostname ?? lookup.host))
    notControlled('looks up a name that is not localhost', held.lifted.line);
  lookup.oncomplete = holding(held, lookup.oncomplete);
}

/**
 * @param {string} type
 * @param {any} resource
 * @returns {boolean} whether Node's own callback for it is none of the script's
 */
function created(type, resource) {
  if (type === 'ZLIB') watchZlib(resource);
  else if (isNameLookup(type)) watchLookup(resource);
  else if (isCryptoJob(type)) watchJob(resource);
  else return /^(FSREQ\w+|FILEHANDLECLOSEREQ)$/.test(type);
  return true;
}

/** @param {() => void} changed */
function watch(changed) {
  onChange = changed;
  ownFile = fs.openSync(__filename, 'r');

  // V8 compiles WebAssembly on its own threads, for example during the first fetch. Compile at once instead, and
  // deliver the result like a request of the pool.
  const wasm = /** @type {any} */ (globalThis).WebAssembly;
  /** @type {Record<string, (source: any, imports: unknown) => unknown>} */
  const atOnce = {
    compile: (bytes) => new wasm.Module(bytes),
    instantiate(source, imports) {
      const module = source instanceof wasm.Module ? source : new wasm.Module(source);
      const instance = new wasm.Instance(module, imports);
      return module === source ? instance : { module, instance };
    },
  };
  for (const [name, work] of Object.entries(atOnce)) {
    intercept(wasm, name, (call, [source, imports]) => {
      if (isQuiet()) return call();
      const done = quietly(() => new Promise((resolve) => resolve(clock.unmeasured(() => work(source, imports)))));
      return holdingPromise(Object.assign(request('compilation'), { isInner: site().depth > 0 }), done);
    });
  }
}

/**
 * The requests that could be the next to complete. A request can start only when a thread is free, and name lookups may
 * use at most half of the threads. There are two exceptions to the order of the queue. A lookup that waits for another
 * lookup goes to the back of libuv's queue, so it blocks nothing. And with several threads, a later step of a task can
 * complete whatever its position, because tasks overtake each other at every step.
 */
function deliverable() {
  const ahead = { blocking: 0, lookups: 0 };
  return requests.filter(({ finish, isLookup, isLaterStep }) => {
    if (isLaterStep && threads > 1) return finish;
    const mayStart = ahead.blocking < threads && (isLookup === 'no' || ahead.lookups++ < Math.floor((threads + 1) / 2));
    if (isLookup !== 'behind') ahead.blocking++;
    return mayStart && finish;
  });
}

/**
 * Runs its callback.
 * @param {Request} chosen
 */
function complete(chosen) {
  requests.splice(requests.indexOf(chosen), 1);
  delivered = chosen;
  chosen.beforeCallback?.();
  open(Object.assign(chosen.lifted, { isInner: chosen.isInner && !chosen.failed }));
  chosen.scope.runInAsyncScope(function deliver() {
    chosen.finish?.();
  });
}

module.exports = {
  watch,
  created,
  request,
  started,
  withdraw,
  holding,
  completeLater,
  follow,
  finishWork,
  deliverable,
  complete,
  count: () => requests.length,
  outstanding: () => [...requests],
  size: () => threads,
  /** The request whose callback, or the drain after it, is running. */
  justDelivered: () => delivered,
  drainIsOver: () => void (delivered = null),
};
