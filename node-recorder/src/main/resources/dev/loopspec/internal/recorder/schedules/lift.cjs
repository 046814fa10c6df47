// Uses async_hooks to record which callbacks a script schedules and runs, without changing its behaviour. The record
// later becomes a scenario, which describes the script as data. Making that record is called "lifting" the run. A `Run`
// in this file is one execution of a callback.
'use strict';
const { AsyncResource, createHook, executionAsyncId } = require('async_hooks');
const { syncBuiltinESMExports } = require('module');
const clock = require('./control-clock.cjs');
const outside = require('./control-outside.cjs');
const pool = require('./control-pool.cjs');
const { notControlled } = require('./control-schedule.cjs');
const controlledTimers = require('./control-timers.cjs');
const unknown = require('./control-unknown.cjs');
const { beforeCall, intercept, isQuiet, quietly } = require('./intercept.cjs');
const { binding } = require('./internals.cjs');
const { RESOURCES } = require('./known.cjs');
const { mistakeIn } = require('./lift-crash.cjs');
const io = require('./lift-io.cjs');
const { state, callback, step, adopt, open, close, openMicrotask } = require('./lift-model.cjs');
const timers = require('./lift-timers.cjs');
const output = require('./output.cjs');
const { site } = require('./stacks.cjs');

/** @typedef {import('./lift-model.cjs').Callback} Callback */
/** @typedef {import('./lift-model.cjs').Run} Run */

const HIDDEN = () => {};
const SCOPE = () => {};

/**
 * For each async id, the function that records the start of that resource's callback.
 * @type {Map<number, () => void>}
 */
const openers = new Map();
/** @type {WeakMap<object, number>} */
const promiseIds = new WeakMap();
/** @type {Map<number, Run>} */
const settledBy = new Map();
/** The run that first attached a handler to each promise. @type {Map<number, Run>} */
const handledBy = new Map();
/** @type {WeakMap<object, Callback>} */
const reported = new WeakMap();
/** @type {Record<string, Callback>} */
const hooks = {};
/** @type {Set<number>} */
const scopes = new Set();
let depth = 0;
let exiting = false;
let crash = '';
/** @type {(facts: object) => void} */
let onEnd = () => {};

/** @param {Callback} job */
const jobOpener = (job) => () => {
  if (!openMicrotask({ ...job, runs: [] }))
    notControlled(
      'has a promise that is resolved from outside the event loop, at a moment that loopspec cannot control',
    );
};

/** @param {string} type @param {any} resource @param {boolean} isChained @returns {() => void} */
function openerFor(type, resource, isChained) {
  if (type !== 'Microtask' && resource instanceof AsyncResource) return SCOPE;
  if (isQuiet()) return HIDDEN;
  unknown.created(type);
  if (pool.created(type, resource)) return HIDDEN;
  // No callback of the script is running, so Node itself has scheduled this. It does that after a handled error, for
  // example.
  if (!state.open && /^(Timeout|Immediate|TickObject)$/.test(type)) return HIDDEN;
  const { line, depth: framesOfNode, frames } = site();
  const own = { line, isOwn: framesOfNode <= 1 };
  if (type === 'Microtask') return jobOpener({ ...callback('microtask'), ...own });
  // A promise that is chained to another, with no Promise method such as `then` at the top of the stack, comes from an
  // await.
  if (type === 'PROMISE')
    return jobOpener({ ...callback(isChained && frames[0]?.getFileName() ? 'await' : 'reaction'), ...own });
  if (type === 'Timeout') controlledTimers.created(resource, line);
  const queued =
    type === 'Timeout'
      ? timers.timerCreated(resource, line)
      : type === 'Immediate'
        ? timers.immediateCreated(resource, line)
        : null;
  if (queued) return () => open(queued);
  if (type === 'TickObject') {
    const tick = { ...callback('tick'), ...own };
    step('schedule', tick);
    return () => open(tick);
  }
  outside.created(type, resource);
  const source = io.created(type, resource);
  if (source) return () => open(source());
  const creator = state.open ?? state.runs[0];
  return () => {
    const problem = `waits for an event that Node calls ${type}`;
    state.problems.add(`${problem}${line ? ` (${line})` : ''}, which loopspec cannot record`);
    if (RESOURCES.controlled.has(type) && !type.startsWith('HTTP'))
      notControlled(`${problem}, whose timing loopspec does not control`, line);
    open(adopt(creator, callback('socket', line)));
  };
}

/**
 * async_hooks stores its ids on each promise. Make them non-enumerable, so that console.log does not show them.
 * @param {object} promise
 */
function hideMarks(promise) {
  for (const mark of Object.getOwnPropertySymbols(promise)) {
    if (mark.description?.endsWith('async_id_symbol')) Object.defineProperty(promise, mark, { enumerable: false });
  }
}

/** @param {number} id @param {string} type @param {number} trigger @param {any} resource */
function created(id, type, trigger, resource) {
  if (type === 'PROMISE' && !isQuiet()) {
    promiseIds.set(resource, id);
    hideMarks(resource);
    if (state.open && !handledBy.has(trigger)) handledBy.set(trigger, state.open);
  }
  openers.set(id, openerFor(type, resource, trigger !== executionAsyncId()));
}

/**
 * Called before a resource's callback. The first such call also marks the end of the main script, which has no hook of
 * its own. An AsyncResource scope that is entered inside a callback counts as part of that callback.
 * @param {number} id
 */
function before(id) {
  const opener = openers.get(id) ?? HIDDEN;
  if (opener === SCOPE && state.open) return void scopes.add(id);
  if (depth++ > 0) return;
  close();
  opener();
}

/** @param {number} id */
function after(id) {
  if (scopes.delete(id) || depth === 0 || --depth > 0) return;
  close();
  if (exiting) save();
}

function save() {
  output.catchUp();
  onEnd({ crash, isModule: !Reflect.get(process, 'mainModule') });
}

/**
 * Emits an event, and records all its listeners together as one callback.
 * @param {Callback} target
 * @param {() => boolean} emit
 */
function asCallback(target, emit) {
  const outer = depth;
  open(target);
  depth = 1;
  try {
    return emit();
  } finally {
    depth = outer;
    close();
  }
}

/** @param {string} kind */
function hook(kind) {
  hooks[kind] ??= adopt(state.runs[0], callback(kind));
  return hooks[kind];
}

/** @type {Callback | null} */
let lastRejection = null;

/** @param {() => boolean} emit @param {boolean} fromPromise */
function errorEvent(emit, fromPromise) {
  const thrower = state.runs[state.runs.length - 1];
  close();
  const handler = (fromPromise && lastRejection) || callback('error');
  if (!fromPromise && /^(error|rejection|ready)$/.test(thrower.callback.kind))
    state.problems.add(
      'throws from an error handler, a rejection handler or a message listener, which loopspec cannot record',
    );
  else if (!fromPromise) thrower.steps.push({ op: 'schedule', target: handler, blockedBefore: 0 });
  const handled = process.listenerCount('uncaughtException') > 0;
  state.handlesErrors ||= handled;
  state.abrupt ||= !handled;
  // A scenario cannot express the removal of an 'uncaughtException' handler. So if the script has removed its handler,
  // record the crash as a handler that calls process.exit.
  if (!handled && state.handlesErrors) return asCallback(handler, () => (step('exit'), emit()));
  return handled ? asCallback(handler, emit) : emit();
}

/** @param {() => boolean} emit @param {object} promise */
function rejectionEvent(emit, promise) {
  close();
  lastRejection = adopt(settledBy.get(promiseIds.get(promise) ?? 0) ?? state.runs[0], callback('rejection'));
  reported.set(promise, lastRejection);
  noteHandling(promise, lastRejection);
  if (process.listenerCount('unhandledRejection') === 0) return emit();
  state.handlesRejections = true;
  return asCallback(lastRejection, emit);
}

/** @param {object} promise @param {Callback} rejection */
function noteHandling(promise, rejection) {
  const run = handledBy.get(promiseIds.get(promise) ?? 0);
  if (run) adopt(run, rejection, 'cancel');
}

/** @param {() => boolean} emit @param {object} promise */
function lateHandlingEvent(emit, promise) {
  const rejection = reported.get(promise);
  if (!rejection?.runs.length || process.listenerCount('rejectionHandled') === 0) return emit();
  noteHandling(promise, rejection);
  return asCallback(rejection, emit);
}

/**
 * Records the 'exit' event. Node adds an 'exit' listener of its own while it loads an ES module, and we do not count
 * that listener as the script's.
 * @param {() => boolean} emit
 */
function exitEvent(emit) {
  exiting = true;
  try {
    return process.listeners('exit').some((listener) => listener.name !== 'handleProcessExit')
      ? asCallback(hook('exit'), emit)
      : emit();
  } finally {
    close();
    save();
  }
}

/** @param {() => boolean} emit */
function asWarning(emit) {
  output.switchTo({ isWarning: true });
  try {
    return emit();
  } finally {
    output.switchTo({ isWarning: false });
  }
}

function watchProcess() {
  intercept(process, 'emit', (emit, [event, first, second]) => {
    try {
      if (event === 'uncaughtException' && process.listenerCount(event) === 0)
        crash ||= quietly(() => mistakeIn(first));
      if (event === 'uncaughtException') return errorEvent(emit, second === 'unhandledRejection');
      if (event === 'unhandledRejection') return rejectionEvent(emit, second);
      if (event === 'rejectionHandled') return lateHandlingEvent(emit, first);
      if (event === 'warning') return asWarning(emit);
      if (event === 'exit') return exitEvent(emit);
      const isHeard = event === 'beforeExit' && (hooks['before-exit'] || process.listenerCount(event) > 0);
      return isHeard ? asCallback(hook('before-exit'), emit) : emit();
    } finally {
      if (exiting && event === 'uncaughtException') save();
    }
  });
  intercept(process, 'exit', (call) => {
    state.abrupt = true;
    step('exit');
    if (exiting) {
      close();
      save();
    }
    return call();
  });
}

/**
 * Starts recording, with the main script as the running callback.
 * @param {typeof onEnd} whenEnding called once or more, as the process ends
 */
function watch(whenEnding) {
  onEnd = whenEnding;
  timers.watch();
  watchProcess();
  beforeCall(binding('spawn_sync'), 'spawn', () => state.problems.add('starts a child process'));
  syncBuiltinESMExports();
  createHook({
    init: (id, type, trigger, resource) => clock.unmeasured(() => created(id, type, trigger, resource)),
    before,
    after,
    promiseResolve: (id) => state.open && settledBy.set(id, state.open),
  }).enable();
  open(state.main);
}

module.exports = { watch };
