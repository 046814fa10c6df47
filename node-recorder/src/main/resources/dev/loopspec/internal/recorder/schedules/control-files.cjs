// Sends each call of the fs binding through control-file-order.cjs, and holds the callbacks of requests until a poll chooses them.
'use strict';
const fs = require('fs');
const { dirname } = require('path');
const buffers = require('./control-buffers.cjs');
const clock = require('./control-clock.cjs');
const order = require('./control-file-order.cjs');
const pool = require('./control-pool.cjs');
const { given, notControlled, notTried, showsRealTime } = require('./control-schedule.cjs');
const { watchText } = require('./control-varying.cjs');
const { clash, footprint, noteOpened } = require('./file-footprints.cjs');
const JOBS = require('./file-jobs.cjs');
const { intercept, interceptGetter, interceptNew, interceptSystemCall, isQuiet, quietly } = require('./intercept.cjs');
const { binding, internal, whenLoaded } = require('./internals.cjs');
const output = require('./output.cjs');
const { named, nearestLine, site } = require('./stacks.cjs');

/** @typedef {import('./control-pool.cjs').Request} Request */
/** @typedef {import('./control-file-order.cjs').Call} Call */

const WHOLE_FILE = /^(Object\.|async )?(readFile|writeFile)$/;
const LONG = /^(copyFile|cpSync[OC]|CpDirJob|rmSync|readdirRecursive|spawn)/;
const STANDARD_INPUT = /^\/dev\/(stdin|fd\/0)$/;
/** A read that comes through more of Node's frames fills a buffer of Node's own. */
const FRAMES_OF_A_DIRECT_READ = 3;
const PAGE_SIZE = 4096;
const RANDOM_CHARACTERS = 6;
const EVER_CHANGING = /^\/dev\/u?random$|^\/(proc|sys)\/(?!cpuinfo$|version$)/;
const files = binding('fs');
/** The binding's functions with the guard, but without the hooks of this file. @type {Record<string, Function>} */
const guarded = { ...files };
const { existsSync, statSync } = fs;

/** Set when the script has given a call an abort signal or an iterator, through which its code can watch the steps of that call. */
let nextIsWatched = false;
/** The arguments of the job that is about to run. @type {any[]} */
let jobArguments = [];
let readsStandardInput = false;

/** @param {string} operation */
const nounOf = (operation) => operation.replace(/Buffers?|String|Utf8|FileHandle|Job/, '').replace(/^./, (first) => first.toLowerCase());

/** Whether others can see an operation half done. @param {string} operation @param {any[]} args */
function isLong(operation, args) {
  const isLarge = (/** @type {any} */ data) => (data?.byteLength ?? data?.length) > PAGE_SIZE;
  return LONG.test(operation) || (operation === 'mkdir' && args[2] === true && !quietly(() => existsSync(dirname(String(args[0])))))
    || (/^write/.test(operation) && [args[1]].flat().some(isLarge));
}

/** @param {string} operation @param {any[]} args @param {string} line */
function describe(operation, args, line) {
  return { name: named(nounOf(operation), line), line, isLong: isLong(operation, args), footprint: () => clock.unmeasured(() => footprint(operation, args)) };
}

/** @param {string} operation @param {any[]} args @param {string} line */
function noteStandardStreams(operation, args, line) {
  const prints = /^write/i.test(operation) && [1, 2].some((stream) => clash(footprint(operation, args), footprint('fstat', [stream])));
  if (prints) notControlled('prints from the thread pool, at no fixed place among its callbacks', line);
  // From a pipe, unlike from the file that stands in for it, the data and the end can come in one poll.
  if (args[0] === 0 && given.has('i') && binding('timers').immediateInfo[0] > 0) notTried('reads standard input while immediates are queued', line);
}

/** Makes the request for an operation, as the next step of a task if it is one. @param {string} operation @param {any[]} args */
function request(operation, args) {
  const { line, frames } = clock.unmeasured(site);
  const before = line ? null : pool.justDelivered();
  const continues = Boolean(before?.isInner && !before.failed && before.task);
  const begins = /^open/.test(operation) && frames.some((frame) => WHOLE_FILE.test(frame.getFunctionName() ?? '') && frame.getFileName()?.startsWith('node:'));
  const held = pool.request(begins ? (args[1] & 3 ? 'writeFile' : 'readFile') : nounOf(operation), line);
  held.lifted.line ||= before?.lifted.line ?? '';
  held.isInner = (begins && !nextIsWatched) || (continues && operation !== 'close');
  held.isLaterStep = continues;
  held.task = (continues && before?.task) || order.newTask();
  nextIsWatched = false;
  held.beforeCallback = watchBuffers(operation, args, held);
  noteStandardStreams(operation, args, held.lifted.line || nearestLine());
  return held;
}

/** Called just before a request's callback. @param {Request} held */
function delivering(held) {
  if (held.task && (!held.isInner || held.failed)) order.finish(held.task);
}

/** @param {string} operation @param {any[]} args @param {Request} held @returns {() => void} */
function watchBuffers(operation, args, held) {
  if (/^(writeBuffer|WriteFileJob)/.test(operation)) return buffers.watchInput(args, held.lifted.line);
  const isOwnBuffer = /^read(Buffers)?$/.test(operation) && site().depth <= FRAMES_OF_A_DIRECT_READ;
  return isOwnBuffer ? buffers.watchOutput(args, held.name) : () => {};
}

/** @param {string} operation @param {any} result */
function noteResult(operation, result) {
  if (/^open(FileHandle)?$/.test(operation)) noteOpened(result?.fd ?? result);
  if (!/^mk[ds]temp$/.test(operation)) return;
  watchText(String([result?.path ?? result].flat()[0]).slice(-RANDOM_CHARACTERS), 'the name of a temporary file or folder', true);
}

/** @param {string} operation @param {any[]} args @param {(held: Request, onDelivery: (value: any) => void) => void} start */
function submit(operation, args, start) {
  const held = request(operation, args);
  /** @param {any} value */
  const onDelivery = (value) => {
    delivering(held);
    if (!held.failed) noteResult(operation, value);
  };
  try {
    order.submit({ ...describe(operation, args, held.lifted.line), task: held.task, execute: () => (pool.started(), start(held, onDelivery)) });
  } catch (refusal) {
    pool.withdraw(held);
    throw refusal;
  }
}

/** @param {string} operation @param {() => any} call @param {any[]} args @param {any} owner @param {string} key the owner's property that has the callback */
function submitWithCallback(operation, call, args, owner, key) {
  const real = owner[key];
  submit(operation, args, (held, onDelivery) => {
    owner[key] = pool.holding(held, (/** @type {any[]} */ ...values) => {
      owner[key] = real;
      onDelivery(values[1]);
      return real.apply(owner, values);
    });
    call();
  });
}

/** @param {string} operation @param {() => any} call @param {any[]} args */
function submitForPromise(operation, call, args) {
  /** @type {Function[]} */
  let settlers = [];
  const promise = new Promise((...both) => (settlers = both));
  submit(operation, args, (held, onDelivery) => pool.follow(held, call(), (failed, value) => (onDelivery(value), settlers[failed ? 1 : 0](value))));
  return promise;
}

/** Makes one system call of a job. @param {import('./file-jobs.cjs').Job} job @param {[string, ...any[]]} step */
function takeStep(job, [operation, ...args]) {
  /** @type {any} */
  const failure = {};
  let result;
  try {
    // Before Node 22, a write reports its error in an object that it is given.
    result = operation === 'writeBuffer' ? guarded.writeBuffer(...args, undefined, failure) : guarded[operation](...args);
    if (failure.errno) throw new (internal('internal/errors').UVException ?? internal('internal/errors').uvException)(failure);
  } catch (error) {
    return job.throw(error);
  }
  if (operation === 'open') noteOpened(result);
  return job.next(result);
}

/** Whether a job can be run call by call on this thread. Opening anything but an ordinary file may block. @param {unknown} path */
function canTakeSteps(path) {
  try {
    return typeof path !== 'number' && (quietly(() => statSync(/** @type {string} */ (path), { throwIfNoEntry: false }))?.isFile() ?? true);
  } catch {
    return false;
  }
}

/** @param {string} operation @param {any[]} args @param {any} native the job that Node has made */
function submitJob(operation, args, native) {
  const held = request(operation, args);
  const job = JOBS[operation](...args);
  /** @param {any[]} values */
  const end = (...values) => void pool.completeLater(held, values, () => (delivering(held), native.ondone(...values)));
  /** @param {IteratorResult<[string, ...any[]]>} step @returns {Call | void} */
  const callFor = ({ done, value }) => (done ? end(null, ...(value ?? [])) : {
    ...describe(value[0], value.slice(1), held.lifted.line),
    task: held.task,
    execute() {
      try {
        return callFor(clock.unmeasured(() => takeStep(job, value)));
      } catch (/** @type {any} */ error) {
        // An error from the pool has no stack.
        return end(Object.assign(error, { stack: String(error) }));
      }
    },
  });
  order.submit(/** @type {Call} */ (callFor(job.next())));
}

/** @param {string} operation @param {() => any} call @param {any[]} args */
function callSynchronously(operation, call, args) {
  if ((args[0] === 1 || args[0] === 2) && operation.startsWith('write')) return output.catchUp(), call();
  if (order.isIdle()) return call();
  const { line } = clock.unmeasured(site);
  if (!Object.hasOwn(JOBS, operation) || !canTakeSteps(args[0])) return order.executeNow(describe(operation, args, line), call);
  const job = JOBS[operation](...args);
  let step = job.next();
  while (!step.done) {
    const { value } = step;
    step = order.executeNow(describe(value[0], value.slice(1), line), () => takeStep(job, value));
  }
  return step.value;
}

/** @param {string} operation @param {() => any} call @param {any[]} args */
function access(operation, call, args) {
  if (isQuiet()) return call();
  readsStandardInput ||= (args[0] === 0 && /^read/.test(operation)) || (typeof args[0] === 'string' && STANDARD_INPUT.test(args[0]));
  if (typeof args[0] === 'string' && EVER_CHANGING.test(args[0])) showsRealTime(`reads ${args[0]}, which can differ in every run`, nearestLine());
  if (operation === 'statfs') notControlled('asks how full a file system is', nearestLine());
  const callback = args.find((arg) => arg instanceof files.FSReqCallback);
  if (callback) return submitWithCallback(operation, call, args, callback, 'oncomplete');
  if (args.includes(files.kUsePromises)) return submitForPromise(operation, call, args);
  const result = callSynchronously(operation, call, args);
  noteResult(operation, result);
  return result;
}

/** Node 26 reads or writes a whole file in one request. */
function watchJobs() {
  for (const name of Object.keys(files).filter((key) => key.endsWith('Job'))) {
    interceptNew(files, name, (create, args) => ((jobArguments = args), create()));
    intercept(files[name].prototype, 'run', (call, _, job) => {
      readsStandardInput ||= STANDARD_INPUT.test(jobArguments[0]);
      return Object.hasOwn(JOBS, name) && canTakeSteps(jobArguments[0]) ? submitJob(name, jobArguments, job) : submitWithCallback(name, call, jobArguments, job, 'ondone');
    });
  }
  // These two functions have kept the constructors from before any hook was set, so their arguments are worked out here.
  const { getValidatedPath, stringToFlags } = internal('internal/fs/utils');
  for (const name of files.ReadFileJob ? ['readFile', 'writeFile'] : []) {
    intercept(fs, name, (call, args) => {
      const given = args[name === 'readFile' ? 1 : 2];
      const { flag = name === 'readFile' ? 'r' : 'w', mode = 0o666, encoding } = typeof given === 'string' ? { encoding: given } : given ?? {};
      const data = typeof args[1] === 'string' && name === 'writeFile' ? Buffer.from(args[1], encoding ?? 'utf8') : args[1];
      if (typeof args[0] !== 'number') jobArguments = [getValidatedPath(args[0]), stringToFlags(flag), typeof mode === 'string' ? parseInt(mode, 8) : mode, data];
      return call();
    });
  }
}

function watch() {
  const folders = binding('fs_dir');
  for (const owner of [files, folders, folders.DirHandle.prototype]) {
    for (const name of Object.getOwnPropertyNames(owner).filter((key) => /^(?!constructor)[a-z]/.test(key))) {
      interceptSystemCall(owner, name, (call, args) => access(owner === folders.DirHandle.prototype ? `${name}Dir` : name, call, args));
    }
  }
  intercept(files.FileHandle.prototype, 'close', (call, _, handle) => submitForPromise('close', call, [handle.fd]));
  intercept(binding('spawn_sync'), 'spawn', (call) => access('spawn', call, []));
  // The pool resolves a relative path, and applies the umask, only when it executes a request.
  for (const name of ['chdir', 'umask']) intercept(process, name, (call, args) => (args.length > 0 ? callSynchronously(name, call, args) : call()));
  watchJobs();
  // Each function that takes a signal checks it before its first request.
  whenLoaded('internal/abort_controller', ({ AbortSignal }) => interceptGetter(AbortSignal.prototype, 'aborted', (get) => ((nextIsWatched = true), get())));
  whenLoaded('internal/fs/promises', ({ exports }) => ['writeFile', 'appendFile'].forEach((name) => intercept(exports, name, (call, [, data]) => {
    nextIsWatched ||= typeof data !== 'string' && !ArrayBuffer.isView(data);
    return call();
  })));
}

module.exports = { watch, readsStandardInput: () => readsStandardInput };
