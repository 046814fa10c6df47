// Decides whether the current call comes from the program (the user's tests and the code that they call) or from the
// test runner. For a call of the program, it also finds the call's origin: the line of the user's code that led to it.
'use strict';
const { createHook, executionAsyncResource } = require('async_hooks');
const { findSourceMap } = require('module');
const { basename } = require('path');
const { fromRoot } = require('./delay-plan.cjs');
const tests = require('./delay-tests.cjs');
const { isQuiet } = require('./intercept.cjs');

/**
 * @typedef {object} Origin
 * @property {string} call the name of the Node function that was called, or empty if it is not known
 * @property {NodeJS.CallSite} [user] the nearest stack frame in the user's code
 * @property {NodeJS.CallSite} [library] the stack frame of the package that made the call, if the user's code did not
 *   make it directly
 */
/** @typedef {'ours' | 'node' | 'runner' | 'library' | 'user'} Owner */

const RUNNER_PACKAGES = `
  jest(?!-mock)[^/]* @jest babel-jest ts-jest expect vitest @vitest(?!/spy) vite vite-node tinypool mocha @sinonjs
  ava tape tap @tapjs lab @hapi/lab jasmine jasmine-core uvu @babel tsx ts-node esbuild nyc c8 source-map-support`;
const RUNNER = new RegExp(
  `node_modules/(${RUNNER_PACKAGES.trim().split(/\s+/).join('|')})/|^node:internal/(test_runner|modules|console|http$)`,
);
/** Packages that only wrap a call. The line to report is that of their caller. */
const WRAPPER = /node_modules\/(graceful-fs|jest-mock|tinyspy|@vitest\/spy|universalify)\/|^node:internal\/util$/;
const OWN_FOLDER = basename(__dirname);
const MOST_FRAMES = 40;
/** The origin that is given to every call and async resource of the test runner. @type {Origin} */
const RUNNERS = { call: '' };
const { captureStackTrace } = Error;

/** @type {WeakMap<object, Origin>} */
const origins = new WeakMap();
/** @type {Map<string, Owner>} */
const owners = new Map();

/** @param {string} name @returns {Owner} */
function classify(name) {
  const file = name.startsWith('node:') ? name : fromRoot(name);
  if (!name || file.includes(OWN_FOLDER) || WRAPPER.test(file) || /^node:(internal\/)?async_hooks/.test(file))
    return 'ours';
  if (RUNNER.test(file)) return 'runner';
  if (file.startsWith('node:')) return 'node';
  return file.includes('node_modules/') ? 'library' : 'user';
}

/** @param {string} file @returns {Owner} */
function ownerOf(file) {
  if (!owners.has(file)) owners.set(file, classify(file));
  return /** @type {Owner} */ (owners.get(file));
}

/** @returns {NodeJS.CallSite[]} the callers, the nearest first */
function callers() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = { stack: /** @type {NodeJS.CallSite[]} */ ([]) };
  Reflect.set(Error, 'prepareStackTrace', (/** @type {unknown} */ _, /** @type {unknown} */ frames) => frames);
  Reflect.set(Error, 'stackTraceLimit', MOST_FRAMES);
  captureStackTrace(holder);
  const frames = holder.stack;
  Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
  Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  // If Node is in the middle of formatting another stack, it returns a string here and not the frames.
  return Array.isArray(frames) ? frames : [];
}

/**
 * Finds the origin of the current call. The nearest stack frame that belongs to the user or to the runner decides whose
 * call it is. If there is no such frame, the call inherits the origin of the async resource that is running.
 */
function trace() {
  const running = executionAsyncResource();
  const inherited = origins.get(running);
  /** @type {Origin} */
  const origin = { call: '' };
  for (const frame of callers()) {
    const owner = ownerOf(frame.getFileName() ?? '');
    if (owner === 'runner') return RUNNERS;
    if (owner === 'node' && !origin.library) origin.call = frame.getFunctionName() ?? origin.call;
    if (owner === 'library') origin.library ??= frame;
    if (owner === 'user') {
      origin.user = frame;
      break;
    }
  }
  if (!origin.user) {
    if (!origin.library || inherited === RUNNERS || (!inherited && !tests.current().isProgram)) return inherited;
    origin.user = inherited?.user;
  }
  // Promises that are created from here on inherit this origin. That is how the later steps of a writeFile get the
  // user's line.
  origins.set(running, origin);
  return origin;
}

/** @returns {Origin | undefined} the origin of the present call, if the call is the program's */
function originOfCall() {
  const origin = isQuiet() ? undefined : trace();
  return origin === RUNNERS ? undefined : origin;
}

/** @param {object} resource @returns {Origin | undefined} the origin of a resource, if it is the program's */
const originOf = (resource) => (origins.get(resource) === RUNNERS ? undefined : origins.get(resource));

/**
 * Returns the file and line of a stack frame. With source maps, they refer to the source before it was compiled.
 * @param {NodeJS.CallSite} frame
 * @param {boolean} isMapped whether to use source maps, which can take long enough to disturb a test
 */
function locate(frame, isMapped) {
  const raw = { file: fromRoot(frame.getFileName() ?? ''), line: frame.getLineNumber() ?? 0 };
  if (!isMapped) return raw;
  const entry = findSourceMap(frame.getFileName() ?? '')?.findEntry(raw.line - 1, (frame.getColumnNumber() ?? 1) - 1);
  if (entry && 'originalSource' in entry) return { file: fromRoot(entry.originalSource), line: entry.originalLine + 1 };
  // Runners and compilers that keep their own source maps apply them when a stack is formatted.
  const text = String(Error.prepareStackTrace?.(new Error(), [frame]));
  const [, file, line] = /(?:\(|at (?:async )?)([^(\n]+):(\d+):\d+\)?$/.exec(text) ?? [];
  return file ? { file: fromRoot(file), line: Number(line) } : raw;
}

/** @param {(type: string, resource: any) => void} onCreated called for each new async resource that is not a promise */
function watch(onCreated) {
  createHook({
    init(_id, type, _trigger, resource) {
      const running = executionAsyncResource();
      // There are too many promises to take a stack for each, so they inherit their origin.
      const origin = type === 'PROMISE' || isQuiet() ? originOf(running) : trace();
      if (origin) origins.set(resource, origin);
      tests.continues(running, resource);
      if (type !== 'PROMISE' && !isQuiet()) onCreated(type, resource);
    },
  }).enable();
}

/**
 * Names an operation for the user, such as "stat", or "open inside writeFile" for one step of a longer call.
 * @param {string} step
 * @param {Origin} origin
 */
function describeStep(step, { call }) {
  const saysNothingMore = call.toLowerCase() === step.toLowerCase() || /^(|nextTick|set\w+|emit|.*\..*)$/.test(call);
  return saysNothingMore ? step : `${step} inside ${call}`;
}

module.exports = {
  watch,
  describeStep,
  originOfCall,
  originOf,
  locate,
  /** @param {object} resource */
  isRunners: (resource) => origins.get(resource) === RUNNERS,
  /** The file of the nearest caller that is not Node's. */
  callersFile: () =>
    callers()
      .map((frame) => frame.getFileName() ?? '')
      .find((file) => !/^(ours|node)$/.test(ownerOf(file))) ?? '',
};
