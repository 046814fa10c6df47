// Lists what happens in a run by the names and lines that the user wrote, so that two runs can be compared.
// Operation.java describes the fields.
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
/** The callbacks that no single call of the user's asks for. @type {Record<string, string>} */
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
 * The user's call that is being made now. With no code of the user's on the stack, Node is taking the next step of
 * the call whose callback is running.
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
    // One synchronous call can make several system calls.
    id: isSynchronous ? hash(running.key, `${own.map((frame) => frame.getPosition())}`) : key,
    name: ofNode.findLast((frame) => frame.getFunctionName())?.getFunctionName() ?? kind,
    at,
    from: at.line === outermost.line && at.file === outermost.file ? running.from : outermost,
  };
}

/** @param {string} kind the kind of callback that it asks for @returns {Call | undefined} */
function newCall(kind, isSynchronous = false) {
  return JOB.test(kind) || ++calls > MOST_CALLS ? undefined : unmeasured(() => describeCall(kind, isSynchronous));
}

/** @param {import('./lift-model.cjs').Callback} callback @param {number} run its rank among the callbacks */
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

/** Such as "readFile at line 3, from line 5". @param {Call} call */
const inWords = ({ name, at, from }) => `${name} at line ${at?.line}${from ? `, from line ${from.line}` : ''}`;

module.exports = { newCall, callbackBegins, systemCallExecutes, inWords, operations };
