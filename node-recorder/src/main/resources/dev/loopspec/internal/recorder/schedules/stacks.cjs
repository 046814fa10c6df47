// Keeps our own frames out of the script's stack traces, and finds the line of the script that made a call.
'use strict';
const { basename, dirname } = require('path');
const { binding, internal } = require('./internals.cjs');

const errors = internal('internal/errors');
/** Our frames are recognised by the folder's name alone, because a frame may give its file as a path or as a URL. */
const OWN_FOLDER = basename(dirname(__filename));
const { captureStackTrace } = Error;

/** @param {NodeJS.CallSite} frame */
const fileOf = (frame) => frame.getFileName() ?? '';

/** @param {NodeJS.CallSite[]} frames */
function withoutOwn(frames) {
  const turn = frames.findIndex(
    (frame) => fileOf(frame).includes(OWN_FOLDER) && /^(deliver|timersPhase)$/.test(frame.getFunctionName() ?? ''),
  );
  return frames
    .slice(0, turn < 0 ? undefined : turn)
    .filter((frame) => !fileOf(frame).includes(OWN_FOLDER) && !fileOf(frame).endsWith(':internal/async_hooks'));
}

/** The callers, the nearest first. */
function callers() {
  const holder = { stack: /** @type {NodeJS.CallSite[]} */ ([]) };
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 36;
  errors.overrideStackTrace.set(holder, (/** @type {unknown} */ _, /** @type {unknown} */ frames) => frames);
  captureStackTrace(holder);
  Error.stackTraceLimit = limit;
  return holder.stack.filter(
    (frame) => !frame.isAsync() && !/^node:(internal\/promise_hooks|async_hooks)/.test(fileOf(frame)),
  );
}

/** @param {NodeJS.CallSite} frame */
const isTheScripts = (frame) => fileOf(frame) !== '' && !fileOf(frame).startsWith('node:');

/**
 * Finds where the script made the current call. `line` is the line in words, such as "line 3 of util.js". `place` is
 * the exact file, line and column, for use as a key. `between` lists the files of Node's frames between the script and
 * this call, and `depth` is their number.
 * @returns {{line: string, place: string, depth: number, between: string[], frames: NodeJS.CallSite[]}}
 */
function site() {
  const frames = callers();
  const first = frames.findIndex(isTheScripts);
  if (first < 0) return { line: '', place: '', depth: Infinity, between: [], frames };
  const frame = frames.find((one) => isTheScripts(one) && !fileOf(one).includes('node_modules')) ?? frames[first];
  const name = basename(fileOf(frame));
  const isMain = name === basename(process.argv[1]) || name === encodeURIComponent(basename(process.argv[1]));
  const between = frames.slice(0, first).map(fileOf).filter(Boolean);
  return {
    line: `line ${frame.getLineNumber()}${isMain ? '' : ` of ${name}`}`,
    place: `${fileOf(frames[first])}:${frames[first].getLineNumber()}:${frames[first].getColumnNumber()}`,
    depth: between.length,
    between,
    frames,
  };
}

/**
 * Returns the script's line for the current call, or an empty string if the call came through one of Node's functions.
 */
function directLine() {
  const { depth, line } = site();
  return depth === 0 ? line : '';
}

/** The line of the script that has led to the running callback. */
let origin = '';

/**
 * Returns the script's line for the current call. If Node makes the call from one of its own callbacks, returns the
 * script's line that led to that callback.
 */
const nearestLine = () => site().line || origin;

/**
 * Names an operation by its line in the script, such as "the stat at line 3".
 * @param {string} noun
 * @param {string} line
 */
const named = (noun, line) => (line ? `the ${noun} at ${line}` : `Node's own ${noun}`);

function hideOwnFrames() {
  binding('errors').setPrepareStackTraceCallback(
    (/** @type {unknown} */ scope, /** @type {unknown} */ error, /** @type {NodeJS.CallSite[]} */ frames) =>
      errors.prepareStackTraceCallback(scope, error, withoutOwn(frames)),
  );
}

module.exports = {
  site,
  directLine,
  nearestLine,
  setOrigin: (/** @type {string} */ line) => void (origin = line),
  named,
  hideOwnFrames,
};
