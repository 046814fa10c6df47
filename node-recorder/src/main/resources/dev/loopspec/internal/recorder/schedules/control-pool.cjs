// Controls libuv's thread pool. The work really runs, but on a single thread. Each request's callback is held back
// until control-turn.cjs picks the request in a poll phase. That lets loopspec try each order of completion.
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
 * @property {import('./lift-model.cjs').Callback} lifted the entry for the request's callback in the record of this run
 * @property {AsyncResource} scope the callback runs in this scope, so that it sees the script's AsyncLocalStorage
 * @property {(() => void) | null} finish runs the real callback; null until the work is done
 * @property {boolean} failed
 * @property {boolean} isInner whether Node follows this request with another step of the same call, without running the
 *   script's code. An example is the open in a readFile.
 * @property {boolean} isLaterStep whether this request follows an inner step of the same call
 * @property {'no' | 'first' | 'behind'} isLookup 'no' unless this is a name lookup; 'behind' if another lookup was
 *   under way when this lookup was made, and otherwise 'first'
 * @property {() => void} [beforeCallback]
 * @property {number} tookMs how long the loop has waited for this request
 * @property {any} [task] for a file request, the task of control-file-order.cjs that it belongs to
 */

const LONGEST_WORK_MS = 5000;
const MOST_THREADS = 1024;
const LOCAL_HOST = /^(localhost|127\.0\.0\.1|::1)$/;
/** The requests whose callbacks have not run yet, the oldest first. @type {Request[]} */
const requests = [];
/** @type {Request | null} */
let delivered = null;
let threads = 0;
/** The pool size that was set in the environment when the process started. */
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

/** Records that the pool has been given work, so that `finishWork` waits for it. */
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
      if (realNow() > end)
        return void notControlled(
          'has a thread-pool request that does not finish by itself, such as a read from a pipe',
        );
    }
  });
}

/**
 * Returns a callback to give to Node in place of the real one. When Node calls it, it only saves its arguments, so that
 * `held.finish` can make the real call later.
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
 * Returns a promise to give to the script in place of the real one. It settles when `held.finish` is called.
 * @param {Request} held
 * @param {Promise<unknown>} real
 */
function holdingPromise(held, real) {
  return new Promise((resolve, reject) => follow(held, real, (failed, value) => (failed ? reject : resolve)(value)));
}

/** @param {any} job a crypto job, which may have a callback, return a promise or run synchronously */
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
    notControlled('looks up a host name other than localhost, so the result depends on the network', held.lifted.line);
  lookup.oncomplete = holding(held, lookup.oncomplete);
}

/**
 * Takes control of a new async resource, if it is work for the thread pool.
 * @param {string} type
 * @param {any} resource
 * @returns {boolean} true if it is such work. Node's callback for the resource then runs none of the script's code,
 *   because we hold the real callback back.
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
 * Returns the requests that could be the next to complete on a real pool. Requests start in the order of the queue,
 * each when a thread is free, and name lookups may use at most half of the threads. There are two exceptions:
 * - A lookup that waits for another lookup goes to the back of libuv's queue, so it holds up no other request.
 * - With several threads, a later step of a call such as readFile can complete wherever it is in the queue. That is
 *   because such calls can overtake each other at every step.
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
 * Runs the callback of the chosen request.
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
  /**
   * Returns the request whose callback is running, or has just run and is being followed by its ticks and microtasks.
   */
  justDelivered: () => delivered,
  drainIsOver: () => void (delivered = null),
};
