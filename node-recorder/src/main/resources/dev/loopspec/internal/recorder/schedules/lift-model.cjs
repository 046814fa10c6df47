// The callbacks that a watched script has scheduled, and which of them is running.
'use strict';
const { takeBlocked, waitsSoFar } = require('./control-clock.cjs');
const { isQuiet, quietly } = require('./intercept.cjs');
const output = require('./output.cjs');
const story = require('./story.cjs');

/** @typedef {{op: string, target?: Callback, blockedBefore: number}} Step */
/** @typedef {{callback: Callback, rank: number, steps: Step[], blockedAtEnd: number, waits: boolean}} Run */
/**
 * @typedef {object} Callback
 * @property {string} kind
 * @property {string} line where the script asked for it
 * @property {string} [origin] the line that led to it, if Node asked for it
 * @property {import('./story.cjs').Call} [call]
 * @property {boolean} [isOwn] the script asked for it directly, and not through one of Node's functions
 * @property {boolean} [isInner] it is a step inside one of Node's functions, and runs none of the script's code
 * @property {number} [delay]
 * @property {Run[]} runs
 */

const settled = Promise.resolve();

const state = {
  /** @type {Callback} */
  main: { kind: 'main', line: '', runs: [] },
  /** @type {Run[]} */
  runs: [],
  /** @type {Run | null} */
  open: null,
  /** What no scenario can express. @type {Set<string>} */
  problems: new Set(),
  /**
   * The close callbacks and messages that are queued and have not run yet. While there are any, the poll phase does not
   * wait.
   * @type {Set<Callback>}
   */
  onTheirWay: new Set(),
  handlesErrors: false,
  handlesRejections: false,
  abrupt: false,
  /** @type {(target: Callback) => void} */
  onOpen: () => {},
  onClose: () => {},
  mostCallbacks: Infinity,
  /** Ends a run that would not end by itself. @type {(ending: 'HANGS' | 'RUNS_ON') => void} */
  giveUp: () => {},
};

/** The runs whose marker is still in the microtask queue. @type {Run[]} */
const marked = [];
let markersRun = 0;
let waitsBefore = 0;

/** @param {string} kind @param {string} [line] where the script has asked for it @returns {Callback} */
const callback = (kind, line = '') => ({
  kind,
  line,
  origin: state.open?.callback.line || state.open?.callback.origin,
  call: story.newCall(kind),
  runs: [],
});

/**
 * Adds a step to the running callback.
 * @param {string} op
 * @param {Callback} [target]
 */
function step(op, target) {
  if (state.open && !isQuiet()) state.open.steps.push({ op, target, blockedBefore: takeBlocked() });
}

/**
 * Adds a step to a callback that has already ended, because we only learn now that it scheduled or cancelled something.
 * The step affects a different queue than the callback's other steps, so its position among them does not matter.
 * @param {Run} run
 * @param {Callback} target
 * @param {string} [op]
 */
function adopt(run, target, op = 'schedule') {
  const last = run.steps.at(-1);
  const ends = last && (last.op === 'exit' || last.target?.kind === 'error');
  run.steps.splice(run.steps.length - (ends ? 1 : 0), 0, { op, target, blockedBefore: 0 });
  return target;
}

/** @param {Callback} target */
function open(target) {
  close();
  if (state.runs.length === state.mostCallbacks) state.giveUp('RUNS_ON');
  state.onTheirWay.delete(target);
  state.onOpen(target);
  story.callbackBegins(target, state.runs.length);
  state.open = { callback: target, rank: state.runs.length, steps: [], blockedAtEnd: 0, waits: false };
  target.runs.push(state.open);
  state.runs.push(state.open);
  output.printer.run = state.open.rank;
  takeBlocked();
  waitsBefore = waitsSoFar();
}

function close() {
  const run = state.open;
  if (!run) return;
  output.switchTo({ run: -1 });
  state.onClose();
  state.open = null;
  run.blockedAtEnd = takeBlocked();
  run.waits = waitsSoFar() > waitsBefore;
  // Node does not tell us when a promise job is queued. So we queue a marker after each callback: the jobs that run
  // before the marker were queued by that callback.
  marked.push(run);
  quietly(() => settled.then(() => void markersRun++));
}

/**
 * Opens a run for the promise job or microtask that is beginning.
 * @param {Callback} job
 * @returns {boolean} whether a callback has queued it
 */
function openMicrotask(job) {
  close();
  const parent = marked[markersRun];
  open(adopt(parent ?? state.runs[state.runs.length - 1], job));
  return Boolean(parent);
}

module.exports = { state, callback, step, adopt, open, close, openMicrotask };
