// Makes thread-pool requests start late or complete late: file operations, name lookups, crypto and zlib. Each start
// and each completion is a "place" with its own id, which a run can choose to delay (see delay-places.cjs).
'use strict';
const { describeStep, originOf, originOfCall } = require('./delay-origins.cjs');
const { hold, noteEvent, placeAt } = require('./delay-places.cjs');
const { files, log } = require('./delay-plan.cjs');
const { intercept, interceptSystemCall, quietly } = require('./intercept.cjs');
const { interceptZlibCallbacks, isCryptoJob, isNameLookup, keepValues } = require('./pool-callbacks.cjs');

/** @typedef {import('./delay-origins.cjs').Origin} Origin */
/** @typedef {import('./delay-places.cjs').Place} Place */

/**
 * The delayed requests that have not started yet. We start them when the process exits, because Node also lets its
 * thread pool finish its work at exit.
 * @type {Set<() => void>}
 */
const notStarted = new Set();

/** @param {string} operation a function of the fs binding, such as openFileHandle */
const stepOf = (operation) =>
  operation.replace(/(FileHandle|Buffers?|String|Job)$/, '').replace(/^./, (first) => first.toLowerCase());

/**
 * Returns a callback to give to Node in place of the real one. It logs the completion, and calls the real callback
 * after the place's delay, if there is one.
 * @param {Place | undefined} place
 * @param {Function} real
 */
function completing(place, real) {
  /** @this {unknown} @param {unknown[]} values */
  return function (...values) {
    noteEvent(place);
    if (!place?.ms) return real.apply(this, values);
    const kept = keepValues(values);
    return hold(place, () => real.apply(this, kept));
  };
}

/**
 * Like `completing`, for a request that returns a promise.
 * @param {Place | undefined} place
 * @param {Promise<unknown>} real
 */
function settling(place, real) {
  const note = () => noteEvent(place);
  real.then(note, note);
  return place?.ms ? real.finally(() => new Promise((resolve) => hold(place, () => resolve(undefined)))) : real;
}

/** @param {Place} place @param {() => void} start */
function startLater(place, start) {
  const once = () => void (notStarted.delete(once) && quietly(start));
  notStarted.add(once);
  hold(place, once);
}

/**
 * Makes a call with no delay. If Node rejects the arguments, the call never reaches the thread pool and cannot be
 * delayed. We then log that its places should be forgotten.
 * @param {() => any} call
 * @param {(Place | undefined)[]} places
 */
function startNow(call, places) {
  try {
    return quietly(call);
  } catch (error) {
    log({ withdrawn: places.map((place) => place?.id) });
    throw error;
  }
}

/**
 * @param {string} operation
 * @param {() => any} call
 * @param {any} [holder] the object that has the request's callback; without one, the call returns a promise
 * @param {string} [key] the name of that callback
 */
function fileRequest(operation, call, holder, key = 'oncomplete') {
  const origin = originOfCall();
  if (!origin) return call();
  const what = describeStep(stepOf(operation), origin);
  const start = placeAt(origin, 'START', what);
  const completion = placeAt(origin, 'COMPLETION', what);
  if (holder) holder[key] = completing(completion, holder[key]);
  if (!start?.ms) {
    const result = startNow(call, [start, completion]);
    return result instanceof Promise ? settling(completion, result) : result;
  }
  if (holder) return startLater(start, call);
  return settling(completion, new Promise((resolve) => startLater(start, () => resolve(call()))));
}

/**
 * Work other than file I/O has no side effect that the program could see early. So only its completion is delayed, and
 * not its start.
 */
const completionOf = (/** @type {Origin | undefined} */ origin, /** @type {string} */ what) =>
  origin && placeAt(origin, 'COMPLETION', what);

/** @param {() => any} call @param {any} job @param {string} what */
function runJob(call, job, what) {
  const origin = originOfCall();
  if (job.ondone) job.ondone = completing(completionOf(origin, origin?.call || what), job.ondone);
  const result = call();
  return result instanceof Promise ? settling(completionOf(origin, origin?.call || what), result) : result;
}

/** @param {any} handle */
function watchZlib(handle) {
  /** @type {Place | undefined} */
  let writing;
  interceptZlibCallbacks(handle, (real) => {
    const place = writing;
    writing = undefined;
    return completing(place, real);
  });
  intercept(handle, 'write', (call) => {
    writing = completionOf(originOf(handle), 'zlib job');
    return call();
  });
}

/** @param {string} type @param {any} resource */
function created(type, resource) {
  if (type === 'ZLIB') watchZlib(resource);
  else if (isCryptoJob(type)) intercept(resource, 'run', (call) => runJob(call, resource, 'crypto job'));
  else if (isNameLookup(type) && resource.oncomplete)
    resource.oncomplete = completing(completionOf(originOf(resource), 'name lookup'), resource.oncomplete);
}

function watch() {
  for (const name of Object.keys(files).filter((key) => /^[a-z]/.test(key))) {
    interceptSystemCall(files, name, (call, args) => {
      const holder = args.find((arg) => arg instanceof files.FSReqCallback);
      return holder || args.includes(files.kUsePromises) ? fileRequest(name, call, holder) : call();
    });
  }
  // Node 26 reads or writes a whole file in one job.
  for (const name of Object.keys(files).filter((key) => key.endsWith('Job'))) {
    intercept(files[name].prototype, 'run', (call, _, job) =>
      job.ondone ? fileRequest(name, call, job, 'ondone') : runJob(call, job, name),
    );
  }
  intercept(files.FileHandle.prototype, 'close', (call, _, handle) => runJob(call, handle, 'close'));
  process.on('exit', () => notStarted.forEach((start) => start()));
  return { created };
}

module.exports = { watch, completing };
