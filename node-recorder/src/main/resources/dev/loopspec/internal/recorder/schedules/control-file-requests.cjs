// Turns an asynchronous call of the fs binding into a request that loopspec controls. We can delay the request's system
// call and, separately, its callback. loopspec's search reruns the script with different delays, to find every output.
'use strict';
const { constants, existsSync } = require('fs');
const { dirname } = require('path');
const buffers = require('./control-buffers.cjs');
const clock = require('./control-clock.cjs');
const order = require('./control-file-order.cjs');
const pool = require('./control-pool.cjs');
const { given, notControlled, notTried } = require('./control-schedule.cjs');
const { watchText } = require('./control-varying.cjs');
const { clash, footprint, noteOpened } = require('./file-footprints.cjs');
const { intercept, interceptGetter, quietly } = require('./intercept.cjs');
const { binding, whenLoaded } = require('./internals.cjs');
const { named, nearestLine, site } = require('./stacks.cjs');
const { systemCallExecutes } = require('./story.cjs');

/** @typedef {import('./control-pool.cjs').Request} Request */

const WHOLE_FILE = /^(Object\.|async )?(readFile|writeFile)$/;
const LONG = /^(copyFile|cpSync[OC]|CpDirJob|rmSync|readdirRecursive|spawn)/;
/**
 * A direct call of fs.read has at most this many of Node's frames on its stack. A read with more frames is a step
 * inside another function, such as readFile, and so its buffer is not the script's.
 */
const FRAMES_OF_A_DIRECT_READ = 3;
const PAGE_SIZE = 4096;
const RANDOM_CHARACTERS = 6;

/**
 * Set when the script passes an abort signal or an iterable to a call such as writeFile. Through either of them, the
 * script can observe the separate steps of that call.
 */
let nextIsWatched = false;

/** @param {string} operation */
const nounOf = (operation) =>
  operation.replace(/Buffers?|String|Utf8|FileHandle|Job/, '').replace(/^./, (first) => first.toLowerCase());

/**
 * Whether an operation takes several system calls, so that other code could see it half done.
 * @param {string} operation
 * @param {any[]} args
 */
function isLong(operation, args) {
  const isLarge = (/** @type {any} */ data) => (data?.byteLength ?? data?.length) > PAGE_SIZE;
  return (
    LONG.test(operation) ||
    (operation === 'mkdir' && args[2] === true && !quietly(() => existsSync(dirname(String(args[0]))))) ||
    (/^write/.test(operation) && [args[1]].flat().some(isLarge))
  );
}

/** @param {string} operation @param {any[]} args @param {Pick<import('./lift-model.cjs').Callback, 'line' | 'call'>} origin */
function describe(operation, args, { line, call }) {
  return {
    name: named(nounOf(operation), line),
    line,
    tell: () => systemCallExecutes(call, nounOf(operation)),
    isLong: isLong(operation, args),
    footprint: () => clock.unmeasured(() => footprint(operation, args)),
  };
}

/** @param {string} operation @param {any[]} args @param {string} line */
function noteStandardStreams(operation, args, line) {
  const prints =
    /^write/i.test(operation) &&
    [1, 2].some((stream) => clash(footprint(operation, args), footprint('fstat', [stream])));
  if (prints) notControlled('prints from the thread pool, so those lines can appear anywhere among the others', line);
  // We supply standard input from a file (schedule key `i`). With a real pipe, the data and the end of the input could
  // both arrive in one poll phase, with no immediates between them. The search cannot try that order.
  if (args[0] === 0 && given.has('i') && binding('timers').immediateInfo[0] > 0)
    notTried('reads standard input while immediates are queued, and only some orders of the two are tried', line);
}

/**
 * Creates the request for an operation. If the operation is the next step of a call such as readFile, the request joins
 * that call's task, which is the sequence of its system calls in control-file-order.cjs.
 * @param {string} operation
 * @param {any[]} args
 */
function request(operation, args) {
  const { line, frames } = clock.unmeasured(site);
  const before = line ? null : pool.justDelivered();
  const continues = Boolean(before?.isInner && !before.failed && before.task);
  const begins =
    /^open/.test(operation) &&
    frames.some((frame) => WHOLE_FILE.test(frame.getFunctionName() ?? '') && frame.getFileName()?.startsWith('node:'));
  const held = pool.request(
    begins ? (args[1] & (constants.O_WRONLY | constants.O_RDWR) ? 'writeFile' : 'readFile') : nounOf(operation),
    line,
  );
  held.lifted.line ||= before?.lifted.line ?? '';
  // An inner step is one that Node follows with another step, such as the open in a readFile. Its callback runs none of
  // the script's code, so the search need not vary when it completes.
  held.isInner = (begins && !nextIsWatched) || (continues && operation !== 'close');
  held.isLaterStep = continues;
  held.task = (continues && before?.task) || order.newTask();
  nextIsWatched = false;
  held.beforeCallback = watchBuffers(operation, args, held);
  noteStandardStreams(operation, args, held.lifted.line || nearestLine());
  return held;
}

/**
 * Called just before a request's callback.
 * @param {Request} held
 */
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
  watchText(
    String([result?.path ?? result].flat()[0]).slice(-RANDOM_CHARACTERS),
    'the name of a temporary file or folder',
    true,
  );
}

/**
 * @param {string} operation
 * @param {any[]} args
 * @param {(held: Request, onDelivery: (value: any) => void) => void} start
 */
function submit(operation, args, start) {
  const held = request(operation, args);
  /** @param {any} value */
  const onDelivery = (value) => {
    delivering(held);
    if (!held.failed) noteResult(operation, value);
  };
  try {
    order.submit({
      ...describe(operation, args, held.lifted),
      task: held.task,
      execute() {
        pool.started();
        start(held, onDelivery);
      },
    });
  } catch (refusal) {
    pool.withdraw(held);
    throw refusal;
  }
}

/**
 * @param {string} operation
 * @param {() => any} call
 * @param {any[]} args
 * @param {any} owner
 * @param {string} key the name of the property of `owner` that holds the callback
 */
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
  submit(operation, args, (held, onDelivery) =>
    pool.follow(held, call(), (failed, value) => {
      onDelivery(value);
      settlers[failed ? 1 : 0](value);
    }),
  );
  return promise;
}

function watch() {
  // Every fs function that is given an abort signal reads `signal.aborted` before its first request. So a read of that
  // property tells us that the next request has a signal.
  whenLoaded('internal/abort_controller', ({ AbortSignal }) =>
    interceptGetter(AbortSignal.prototype, 'aborted', (get) => {
      nextIsWatched = true;
      return get();
    }),
  );
  whenLoaded('internal/fs/promises', ({ exports }) =>
    ['writeFile', 'appendFile'].forEach((name) =>
      intercept(exports, name, (call, [, data]) => {
        nextIsWatched ||= typeof data !== 'string' && !ArrayBuffer.isView(data);
        return call();
      }),
    ),
  );
}

module.exports = { watch, describe, request, delivering, noteResult, submitWithCallback, submitForPromise };
