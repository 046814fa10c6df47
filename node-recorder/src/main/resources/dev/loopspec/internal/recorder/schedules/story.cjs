// Lists what happens in a run, in terms of the function names and line numbers of the user's script. loopspec compares
// two such lists to show the user where two runs differ. Operation.java describes the fields.
'use strict';
const { isAbsolute, relative } = require('path');
const { fileURLToPath } = require('url');
const { unmeasured } = require('./control-clock.cjs');
const { site } = require('./stacks.cjs');

/** @typedef {{file: string, line: number}} Line */
/** @typedef {{key: number, id: number, name: string, at?: Line, from?: Line}} Call */

/** Only this many calls are recorded. Taking a stack for each is slow, and nobody would read a longer list. */
const MOST_CALLS = 2000;
/** Ticks and microtasks count as part of the callback that they follow. */
const JOB = /^(tick|microtask|reaction|await)$/;
/**
 * Names for the kinds of callback that do not belong to one particular call in the user's code.
 * @type {Record<string, string>}
 */
const EVENTS = {
  socket: 'a socket event',
  ready: 'a message on a port',
  later: 'a message on a port',
  pending: 'a pending callback',
  close: 'a close callback',
  error: "the 'uncaughtException' handler",
  rejection: 'an unhandled rejection',
  'before-exit': "the 'beforeExit' handler",
  exit: "the 'exit' handler",
};
const startFolder = process.cwd();

/** @type {{key: number, call: Call, part: string, run?: number}[]} */
const operations = [];
/** @type {Call} */
const main = { key: 0, id: 0, name: 'the main script' };
let running = main;
let callsOfRunning = 0;
let calls = 0;

/** @param {number} seed @param {string} text */
const hash = (seed, text) => Buffer.from(text).reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), seed + 1);

/** @param {NodeJS.CallSite} frame @returns {Line} */
function lineOf(frame) {
  const name = frame.getFileName() ?? '';
  const path = name.startsWith('file://') ? fileURLToPath(name) : name;
  return { file: isAbsolute(path) ? relative(startFolder, path) : path, line: frame.getLineNumber() ?? 0 };
}

/**
 * Describes the call that the user's code is making now. If none of the user's code is on the stack, Node is taking the
 * next step of an earlier call, such as the read after the open of a readFile. That step counts as part of the earlier
 * call.
 * @param {string} kind
 * @param {boolean} isSynchronous
 * @returns {Call}
 */
function describeCall(kind, isSynchronous) {
  const { frames, depth, place } = site();
  const own = frames.filter((frame) => !/^$|^node:|node_modules/.test(frame.getFileName() ?? ''));
  const key = hash(running.key, `${++callsOfRunning} ${kind} ${place}`);
  if (Object.hasOwn(EVENTS, kind)) return { key, id: key, name: EVENTS[kind], at: own[0] && lineOf(own[0]) };
  if (own.length === 0)
    return kind === 'io' && running !== main ? { ...running, key } : { key, id: key, name: `Node's own ${kind}` };
  const ofNode = frames.filter((frame) => frame.getFileName()).slice(0, depth);
  const [at, outermost] = [own[0], own[own.length - 1]].map(lineOf);
  return {
    key,
    // One synchronous call can make several system calls. They must all get the same id, so it is computed from the
    // position in the source.
    id: isSynchronous ? hash(running.key, `${own.map((frame) => frame.getPosition())}`) : key,
    name: ofNode.findLast((frame) => frame.getFunctionName())?.getFunctionName() ?? kind,
    at,
    from: at.line === outermost.line && at.file === outermost.file ? running.from : outermost,
  };
}

/**
 * @param {string} kind the kind of callback that the call schedules, or the name of a synchronous file operation
 * @returns {Call | undefined}
 */
function newCall(kind, isSynchronous = false) {
  return JOB.test(kind) || ++calls > MOST_CALLS ? undefined : unmeasured(() => describeCall(kind, isSynchronous));
}

/**
 * @param {import('./lift-model.cjs').Callback} callback
 * @param {number} run the callback's index in the order of execution
 */
function callbackBegins({ kind, call = kind === 'main' ? main : undefined, isInner }, run) {
  if (!call) return;
  running = call;
  callsOfRunning = 0;
  const part =
    kind === 'io' ? 'the completion of' : /^(timeout|interval|immediate)$/.test(kind) ? 'the callback of' : '';
  if (!isInner && operations.length < 2 * MOST_CALLS) operations.push({ key: call.key, call, part, run });
}

/** @param {Call | undefined} call @param {string} step such as "open" */
function systemCallExecutes(call, step) {
  const isWhole = call?.name.replace(/Sync$/, '').toLowerCase() === step.toLowerCase();
  if (call?.at && (isWhole || step !== 'close') && operations.length < 2 * MOST_CALLS)
    operations.push({ key: hash(call.key, step), call, part: isWhole ? '' : `the ${step} inside` });
}

/** Describes a call for the user, such as "readFile at line 3, from line 5". @param {Call} call */
const inWords = ({ name, at, from }) => `${name} at line ${at?.line}${from ? `, from line ${from.line}` : ''}`;

module.exports = { newCall, callbackBegins, systemCallExecutes, inWords, operations };
