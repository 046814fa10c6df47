// Generates the script's random numbers, bytes and ids from a seed that loopspec gives to each run, so that the run can
// be repeated.
'use strict';
const { given, notControlled } = require('./control-schedule.cjs');
const { beforeCall, intercept, interceptNew } = require('./intercept.cjs');
const { beforeLoading, binding, whenLoaded } = require('./internals.cjs');
const { directLine, nearestLine } = require('./stacks.cjs');

const REPEATABLE_ALGORITHM = /^(AES-|HMAC|RSASSA|Ed\d|ChaCha)/i;

let state = 0;
let isUsed = false;

/** Returns the next 32 random bits. It steps a counter, and scrambles the counter's bits. */
function next() {
  state = (state + 0x9e3779b9) >>> 0;
  const once = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}

/** @param {string} line */
function noteUse(line) {
  isUsed = true;
  notControlled('uses random numbers, of which only a few are tried', line);
}

/** @param {ArrayBuffer | ArrayBufferView} target @param {number} offset @param {number} size */
function fill(target, offset, size) {
  const bytes = ArrayBuffer.isView(target)
    ? new Uint8Array(target.buffer, target.byteOffset + offset, size)
    : new Uint8Array(target, offset, size);
  for (let at = 0; at < size; at++) bytes[at] = next();
}

/** @param {Math} math */
function watchMath(math) {
  intercept(math, 'random', () => {
    const line = !isUsed && directLine();
    if (line) noteUse(line);
    return next() / 2 ** 32;
  });
}

function watchCrypto() {
  const crypto = binding('crypto');
  intercept(crypto, 'randomFillSync', (call, [target, offset, size]) => {
    const result = call();
    if (!isUsed) noteUse(nearestLine());
    fill(target, offset, size);
    return result;
  });
  interceptNew(crypto, 'RandomBytesJob', (create, [, target, offset, size]) => {
    const job = create();
    if (!isUsed) noteUse(nearestLine());
    intercept(job, 'run', (run) => {
      beforeCall(job, 'ondone', () => fill(target, offset, size));
      const result = run();
      if (!job.ondone) fill(target, offset, size);
      return result;
    });
    return job;
  });
}

function watch() {
  state = Math.imul(given.get('r') ?? 0, 0x632be5ab);
  watchMath(Math);
  beforeLoading('internal/crypto/random', watchCrypto);
  whenLoaded('internal/crypto/webcrypto', ({ SubtleCrypto }) =>
    Object.getOwnPropertyNames(SubtleCrypto.prototype).forEach((name) => {
      if (!/^(sign|encrypt|wrapKey|encapsulate)/.test(name)) return;
      intercept(SubtleCrypto.prototype, name, (call, args) => {
        const isRepeatable = args.some((arg) => REPEATABLE_ALGORITHM.test(typeof arg === 'string' ? arg : arg?.name));
        if (!isRepeatable)
          notControlled(
            'uses an algorithm that draws its own random numbers, which loopspec cannot control',
            nearestLine(),
          );
        return call();
      });
    }),
  );
}

module.exports = { watch, watchMath, isUsed: () => isUsed };
