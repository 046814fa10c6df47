// Node reads or writes a whole file in one C++ function. This file rewrites each such function as a sequence of system
// calls, so that another operation can come between two of the calls. Each rewritten function is a "job": a generator
// that yields a call of the fs binding, and gets back that call's result or error.
'use strict';

/** @typedef {Generator<[operation: string, ...args: any[]], any, any>} Job */

const CHUNK = 512 * 1024;
const { S_IFMT, S_IFREG } = require('fs').constants;
const MODE_IN_STATS = 1;
const SIZE_IN_STATS = 8;

/** @param {number} descriptor @param {number} size 0 to read until the end @returns {Job} */
function* readAll(descriptor, size) {
  const chunks = [];
  for (let total = 0; size === 0 || total < size;) {
    const chunk = Buffer.alloc(size === 0 ? 8192 : size - total);
    const read = yield ['read', descriptor, chunk, 0, chunk.length, -1];
    if (read === 0) break;
    chunks.push(chunk.subarray(0, read));
    total += read;
  }
  return Buffer.concat(chunks);
}

/** @param {unknown} path @param {number} flags @param {number} mode @param {ArrayBufferView} data @returns {Job} */
function* writeFile(path, flags, mode, data) {
  const descriptor = yield ['open', path, flags, mode];
  try {
    for (let done = 0; done < data.byteLength;)
      done += yield ['writeBuffer', descriptor, data, done, data.byteLength - done, null];
  } finally {
    yield ['close', descriptor];
  }
}

/** @param {unknown} path @param {number} flags @returns {Job} */
function* readFileUtf8(path, flags) {
  const descriptor = yield ['open', path, flags, 0o666];
  try {
    return String(yield* readAll(descriptor, 0));
  } finally {
    yield ['close', descriptor];
  }
}

/**
 * Reads a whole file. A large file is left open, and Node's JavaScript code reads the rest.
 * @param {unknown} path
 * @param {number} flags
 * @returns {Job}
 */
function* readFileJob(path, flags) {
  const descriptor = yield ['open', path, flags, 0o666];
  const stats = yield ['fstat', descriptor, false, undefined, false];
  const size = stats[SIZE_IN_STATS];
  if ((stats[MODE_IN_STATS] & S_IFMT) !== S_IFREG) return [undefined, descriptor, 0];
  if (size > CHUNK) return [undefined, descriptor, size];
  try {
    return [yield* readAll(descriptor, size), -1];
  } finally {
    yield ['close', descriptor];
  }
}

/**
 * The jobs, keyed by the name of the function or class in the fs binding.
 * @type {Record<string, (...args: any[]) => Job>}
 */
module.exports = {
  readFileUtf8,
  writeFileUtf8: (path, text, flags, mode) => writeFile(path, flags, mode, Buffer.from(text)),
  ReadFileJob: readFileJob,
  WriteFileJob: writeFile,
};
