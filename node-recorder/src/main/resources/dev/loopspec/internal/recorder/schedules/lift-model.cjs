// The record of what a script does: which callbacks it has scheduled, and which of them is running. A `Run` is one
// execution of a callback, and is "open" while it executes. A `Step` is one thing that the callback does, such as
// scheduling or cancelling another callback. lift-report.cjs turns this record into a scenario, which is loopspec's
// description of a program as data.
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
 * @property {string} line the line at which the script scheduled the callback
 * @property {string} [origin] the script's line that led to the callback, for when Node scheduled it
 * @property {import('./story.cjs').Call} [call]
 * @property {boolean} [isOwn] whether the script scheduled it directly, and not through one of Node's functions
 * @property {boolean} [isInner] whether it is a step inside one of Node's functions, and runs none of the script's code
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
  /** The things that the script has done and that a scenario cannot express. @type {Set<string>} */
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

/**
 * The runs for which `close` has queued a marker microtask, in order. `marked[markersRun]` is the first run whose
 * marker has not executed yet.
 * @type {Run[]}
 */
const marked = [];
let markersRun = 0;
let waitsBefore = 0;

/**
 * @param {string} kind
 * @param {string} [line] the line at which the script scheduled the callback
 * @returns {Callback}
 */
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
 * Adds a step to a run that has already ended, because we learn only now that the run scheduled or cancelled something.
 * The step affects a different queue than the run's other steps, so its position among them does not matter.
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
  // Node does not tell us when a promise job is queued. So after each callback we queue a microtask of our own as a
  // marker. The jobs that run between the previous marker and this one were queued by this callback.
  marked.push(run);
  quietly(() => settled.then(() => void markersRun++));
}

/**
 * Opens a run for the promise job or microtask that is beginning.
 * @param {Callback} job
 * @returns {boolean} whether one of the recorded callbacks queued the job
 */
function openMicrotask(job) {
  close();
  const parent = marked[markersRun];
  open(adopt(parent ?? state.runs[state.runs.length - 1], job));
  return Boolean(parent);
}

module.exports = { state, callback, step, adopt, open, close, openMicrotask };
