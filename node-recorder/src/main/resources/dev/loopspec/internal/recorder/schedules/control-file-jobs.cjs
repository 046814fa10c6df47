// Node reads or writes a whole file in one C++ function, so we cannot put anything between its system calls.
// file-jobs.cjs has a JavaScript version of each such function, called a job. This file runs those jobs in place of the
// C++ code, one system call at a time.
'use strict';
const fs = require('fs');
const clock = require('./control-clock.cjs');
const order = require('./control-file-order.cjs');
const { delivering, describe, request, submitWithCallback } = require('./control-file-requests.cjs');
const pool = require('./control-pool.cjs');
const { noteOpened } = require('./file-footprints.cjs');
const JOBS = require('./file-jobs.cjs');
const { intercept, interceptNew, quietly } = require('./intercept.cjs');
const { binding, internal } = require('./internals.cjs');

/** @typedef {import('./control-file-order.cjs').Call} Call */

const files = binding('fs');
/**
 * A copy of the fs binding's functions, taken before control-files.cjs hooks them. The copy does have the hooks of
 * guard.cjs, which back up each file before it is changed.
 * @type {Record<string, Function>}
 */
const guarded = { ...files };
const { statSync } = fs;

/** The arguments of the job that is about to run. @type {any[]} */
let jobArguments = [];

/**
 * Makes one system call of a job.
 * @param {import('./file-jobs.cjs').Job} job
 * @param {[string, ...any[]]} step
 */
function takeStep(job, [operation, ...args]) {
  /** @type {any} */
  const failure = {};
  let result;
  try {
    // Before Node 22, writeBuffer does not throw. It stores its error in the object that is passed as its last
    // argument.
    result =
      operation === 'writeBuffer' ? guarded.writeBuffer(...args, undefined, failure) : guarded[operation](...args);
    if (failure.errno)
      throw new (internal('internal/errors').UVException ?? internal('internal/errors').uvException)(failure);
  } catch (error) {
    return job.throw(error);
  }
  if (operation === 'open') noteOpened(result);
  return job.next(result);
}

/**
 * Whether a job can be run on the main thread, one system call at a time. That is safe only for an ordinary file or a
 * missing one, because opening anything else may block.
 * @param {string} operation
 * @param {unknown} path
 */
function canTakeSteps(operation, path) {
  try {
    return (
      Object.hasOwn(JOBS, operation) &&
      typeof path !== 'number' &&
      (quietly(() => statSync(/** @type {string} */ (path), { throwIfNoEntry: false }))?.isFile() ?? true)
    );
  } catch {
    return false;
  }
}

/**
 * @param {string} operation
 * @param {any[]} args
 * @param {any} native Node's own job object, whose `ondone` callback gets the result
 */
function submitJob(operation, args, native) {
  const held = request(operation, args);
  const job = JOBS[operation](...args);
  /** @param {any[]} values */
  const end = (...values) =>
    void pool.completeLater(held, values, () => {
      delivering(held);
      native.ondone(...values);
    });
  /** @param {IteratorResult<[string, ...any[]]>} step @returns {Call | void} */
  const callFor = ({ done, value }) =>
    done
      ? end(null, ...(value ?? []))
      : {
          ...describe(value[0], value.slice(1), held.lifted),
          task: held.task,
          execute() {
            try {
              return callFor(clock.unmeasured(() => takeStep(job, value)));
            } catch (/** @type {any} */ error) {
              // An error from the real thread pool has no stack frames, so remove the frames from this error too.
              return end(Object.assign(error, { stack: String(error) }));
            }
          },
        };
  order.submit(/** @type {Call} */ (callFor(job.next())));
}

/**
 * Runs a job to its end at once, for a synchronous call such as readFileSync.
 * @param {string} operation
 * @param {any[]} args
 * @param {Parameters<typeof describe>[2]} origin
 */
function runNow(operation, args, origin) {
  const job = JOBS[operation](...args);
  let step = job.next();
  while (!step.done) {
    const { value } = step;
    step = order.executeNow(describe(value[0], value.slice(1), origin), () => takeStep(job, value));
  }
  return step.value;
}

/**
 * Intercepts the jobs with which Node 26 reads or writes a whole file in one request.
 * @param {(operation: string, file: unknown) => void} onUse
 */
function watch(onUse) {
  for (const name of Object.keys(files).filter((key) => key.endsWith('Job'))) {
    interceptNew(files, name, (create, args) => {
      jobArguments = args;
      return create();
    });
    intercept(files[name].prototype, 'run', (call, _, job) => {
      onUse(name, jobArguments[0]);
      return canTakeSteps(name, jobArguments[0])
        ? submitJob(name, jobArguments, job)
        : submitWithCallback(name, call, jobArguments, job, 'ondone');
    });
  }
  // fs.readFile and fs.writeFile saved their job constructors before our hooks were installed, so we cannot see the
  // arguments that they pass to those constructors. We work the arguments out from the call of readFile or writeFile
  // instead.
  const { getValidatedPath, stringToFlags } = internal('internal/fs/utils');
  for (const name of files.ReadFileJob ? ['readFile', 'writeFile'] : []) {
    intercept(fs, name, (call, args) => {
      const given = args[name === 'readFile' ? 1 : 2];
      const {
        flag = name === 'readFile' ? 'r' : 'w',
        mode = 0o666,
        encoding,
      } = typeof given === 'string' ? { encoding: given } : (given ?? {});
      const data =
        typeof args[1] === 'string' && name === 'writeFile' ? Buffer.from(args[1], encoding ?? 'utf8') : args[1];
      if (typeof args[0] !== 'number')
        jobArguments = [
          getValidatedPath(args[0]),
          stringToFlags(flag),
          typeof mode === 'string' ? parseInt(mode, 8) : mode,
          data,
        ];
      return call();
    });
  }
}

module.exports = { watch, canTakeSteps, runNow };
