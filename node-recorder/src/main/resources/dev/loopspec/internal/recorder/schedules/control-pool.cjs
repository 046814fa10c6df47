// Work of the thread pool. It runs for real, on one thread, and its callback is held until a poll chooses it.
'use strict';
const { AsyncResource } = require('async_hooks');
const fs = require('fs');
const clock = require('./control-clock.cjs');
const { loose } = require('./control-schedule.cjs');
const { intercept, isQuiet, quietly, realNow, sleep } = require('./intercept.cjs');
const { callback, open, step } = require('./lift-model.cjs');
const { named, site } = require('./stacks.cjs');

/**
 * @typedef {object} Request
 * @property {string} name
 * @property {import('./lift-model.cjs').Callback} lifted
 * @property {AsyncResource} scope keeps the script's AsyncLocalStorage
 * @property {(() => void) | null} finish what Node would do in poll, once the work is done
 * @property {boolean} failed
 * @property {boolean} isInner a step of Node's own within one call, such as the open of a readFile
 * @property {any} [chain]
 */

const LONGEST_WORK_MS = 5000;
/** Those that have not been delivered, the oldest first. @type {Request[]} */
const requests = [];
/** @type {Request | null} */
let delivered = null;
let threads = 4;
let hasStarted = false;
let isBusy = false;
let ownFile = -1;
let onChange = () => {};

/** The pool reads its size once, when it gets its first work. @template T @param {() => T} mayGiveWork @returns {T} */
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
  const made = { name: line || !delivered ? named(noun, line) : delivered.name, lifted, scope, finish: null, failed: false, isInner: false };
  requests.push(made);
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

/** One that Node refused at once. @param {Request} refused */
function withdraw(refused) {
  requests.splice(requests.indexOf(refused), 1);
  onChange();
}

/** The pool's one thread takes work in order, so all is done once a read behind it is. */
function finishWork() {
  if (!isBusy) return;
  isBusy = false;
  const flag = new Uint8Array(new SharedArrayBuffer(1));
  clock.unmeasured(() => {
    quietly(() => fs.read(ownFile, flag, 0, 1, 0, () => {}));
    for (const end = realNow() + LONGEST_WORK_MS; !Atomics.load(flag, 0); sleep(0.05)) {
      if (realNow() > end) return void loose.add('has work on the thread pool that waits for something else');
    }
  });
}

/** A callback for Node to call in place of the real one. @param {Request} held @param {Function} real */
function holding(held, real) {
  /** @this {unknown} @param {unknown[]} values */
  return function (...values) {
    // Node fills one array for every stat.
    const kept = values.map((value) => (value instanceof Float64Array || value instanceof BigInt64Array ? value.slice() : value));
    held.failed = Boolean(values[0]);
    held.finish = () => real.apply(this, kept);
  };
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

/** A promise to hand out in place of the real one. @param {Request} held @param {Promise<unknown>} real */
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
  /** @param {Function} real */
  const heldIfWriting = (real) => (/** @type {unknown[]} */ ...values) => {
    const held = writing;
    writing = null;
    return (held ? holding(held, real) : real).apply(handle, values);
  };
  intercept(handle, 'init', (call, args) => {
    args.forEach((arg, index) => (args[index] = typeof arg === 'function' ? heldIfWriting(arg) : arg));
    return call();
  });
  let onError = () => {};
  Object.defineProperty(handle, 'onerror', {
    get: () => onError,
    set(real) {
      onError = heldIfWriting(real);
    },
  });
  intercept(handle, 'write', (call) => {
    writing = request('zlib job', line);
    return call();
  });
}

/** @param {string} type @param {any} resource @returns {boolean} whether Node's own callback for it is none of the script's */
function created(type, resource) {
  if (type === 'ZLIB') watchZlib(resource);
  else if (/^GET(ADDR|NAME)INFO/.test(type)) resource.oncomplete = holding(request('lookup'), resource.oncomplete);
  else if (/^(?!HTTP)\w+REQUEST$/.test(type)) watchJob(resource);
  else return /^(FSREQ\w+|FILEHANDLECLOSEREQ)$/.test(type);
  return true;
}

/** @param {() => void} changed */
function watch(changed) {
  onChange = changed;
  ownFile = fs.openSync(__filename, 'r');
  threads = Number(process.env.UV_THREADPOOL_SIZE) || threads;

  // V8 compiles on threads of its own, as it does for the first fetch.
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

/** Those that could be the next to complete. A request starts only when one of the pool's threads is free. */
const deliverable = () => requests.slice(0, threads).filter((one) => one.finish);

/** Runs its callback. @param {Request} chosen */
function complete(chosen) {
  requests.splice(requests.indexOf(chosen), 1);
  delivered = chosen;
  open(chosen.lifted);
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
  follow,
  finishWork,
  deliverable,
  complete,
  count: () => requests.length,
  /** The request whose callback, or the drain after it, is running. */
  justDelivered: () => delivered,
  drainIsOver: () => void (delivered = null),
};
