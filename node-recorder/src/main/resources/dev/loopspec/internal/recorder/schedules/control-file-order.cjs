// Decides when each system call of a request on files executes, by dynamic partial-order reduction.
// A call executes as soon as it is made. If a later call turns out to race with it, the search also tries making it
// wait for that one.
'use strict';
const pool = require('./control-pool.cjs');
const { requestChoice, note, notTried } = require('./control-schedule.cjs');
const { clash } = require('./file-footprints.cjs');

/** @typedef {import('./file-footprints.cjs').Part} Part */
/**
 * Calls that follow each other with none of the script's code between them, such as those of one readFile.
 * `after` is a vector clock: for each task, the number of its latest call that this task has surely come after.
 * @typedef {{after: Map<Task, number>}} Task
 */
/**
 * @typedef {object} Call
 * @property {string} name
 * @property {string} line
 * @property {() => void} tell adds it to the run's story
 * @property {Task} task
 * @property {() => Part[]} footprint
 * @property {() => Call | void} execute returns the next call of the same job, if there is one
 * @property {boolean} [isLong] it stands for several system calls, and nothing can be put between those
 */
/**
 * @typedef {object} Waiting
 * @property {Call} call
 * @property {Part[]} parts
 * @property {number} wokenAt the number of the call that has ended its wait, or Infinity
 */
/**
 * @typedef {{call: Call, number: number, parts: Part[], after: Map<Task, number>, choice: {isFixed: boolean}}} Executed
 */

/** The script's callbacks, with the synchronous calls that they make. @type {Task} */
const script = { after: new Map() };
/** The calls of tasks whose end the script has not seen yet, the oldest first. @type {Executed[]} */
let executed = [];
/** The calls that wait for a rival. Each keeps a thread of the pool. @type {Waiting[]} */
const delayed = [];
/** The calls for which no thread is free. @type {Call[]} */
const queued = [];
let count = 0;

/** @param {Map<Task, number>} clock @param {Map<Task, number>} earlier */
function merge(clock, earlier) {
  earlier.forEach((number, task) => clock.set(task, Math.max(number, clock.get(task) ?? 0)));
}

/** @param {Call} call */
const whenChoice = (call) => requestChoice(`when ${call.name} executes`);

/** @param {Call} call */
const madeNow = (call) => ({ call, wokenAt: Infinity });

/** @param {Call} call */
function noteIfLong(call) {
  if (call.isLong)
    notTried('uses a file in the middle of a copy, a large write or another long operation on it', call.line);
}

/**
 * Opens the choice of each executed call that could also have come after this one.
 * @param {Waiting} later
 */
function findRaces({ call, wokenAt, parts }) {
  for (const earlier of executed.toReversed()) {
    if (earlier.number <= (call.task.after.get(earlier.call.task) ?? 0) || !clash(parts, earlier.parts)) continue;
    // If the earlier call has ended this one's wait, the other order belongs to a schedule with a shorter wait.
    if (earlier.number !== wokenAt) earlier.choice.isFixed = false;
    [call, earlier.call].forEach(noteIfLong);
    merge(call.task.after, earlier.after);
  }
}

/**
 * Lets each delayed call that clashes with this one follow it now, or wait for the next.
 * @param {Part[]} parts
 */
function wakeRivals(parts) {
  const woken = delayed.filter((waiting) => clash(parts, [...waiting.parts, ...waiting.call.footprint()]));
  // All are woken before any executes, because they can follow this call in any order.
  woken.forEach((waiting) => (waiting.wokenAt = Math.min(waiting.wokenAt, count)));
  for (const waiting of woken) {
    if (!delayed.includes(waiting) || waiting.wokenAt === Infinity) continue;
    const choice = whenChoice(waiting.call);
    if (choice.option === 0) release(waiting, choice);
    else Object.assign(waiting, { parts: waiting.call.footprint(), wokenAt: Infinity });
  }
}

/**
 * @param {Omit<Waiting, 'parts'>} ready
 * @param {{isFixed: boolean}} choice
 */
function execute({ call, wokenAt }, choice) {
  pool.finishWork();
  const parts = call.footprint();
  call.tell();
  const next = call.execute();
  pool.finishWork();
  // A file that the call has created has a content only now.
  if (parts.some(({ kind, changes }) => kind === 'entry' && changes))
    parts.push(...call.footprint().filter(({ kind }) => kind === 'content'));
  findRaces({ call, wokenAt, parts });
  call.task.after.set(call.task, ++count);
  if (call.task !== script) executed.push({ call, number: count, parts, after: new Map(call.task.after), choice });
  wakeRivals(parts);
  if (next) submit(next, true);
}

/** @param {Waiting} waiting @param {{isFixed: boolean}} choice */
function release(waiting, choice) {
  delayed.splice(delayed.indexOf(waiting), 1);
  execute(waiting, choice);
  while (queued.length > 0 && delayed.length < pool.size()) submit(/** @type {Call} */ (queued.shift()), true);
}

/** @param {Call} call @param {boolean} [hasThread] */
function submit(call, hasThread = false) {
  if (!hasThread && (delayed.length >= pool.size() || queued.length > 0)) return void queued.push(call);
  const choice = whenChoice(call);
  if (choice.option === 0) execute(madeNow(call), choice);
  else delayed.push({ ...madeNow(call), parts: call.footprint() });
}

/**
 * Executes a call that the script makes on its own thread.
 * @template T
 * @param {Omit<Call, 'task' | 'execute'>} call
 * @param {() => T} action
 * @returns {T}
 */
function executeNow(call, action) {
  /** @type {() => T} */
  let outcome = action;
  execute(
    madeNow({
      ...call,
      task: script,
      execute() {
        try {
          const result = action();
          outcome = () => result;
        } catch (error) {
          outcome = () => {
            throw error;
          };
        }
      },
    }),
    { isFixed: true },
  );
  return outcome();
}

/**
 * Says that the script is about to hear of a task's end, so that all that it does from now on comes after the task.
 * @param {Task} task
 */
function finish(task) {
  executed = executed.filter(({ call }) => call.task !== task);
  merge(script.after, task.after);
  const open = new Set(executed.map(({ call }) => call.task));
  [...script.after.keys()].filter((other) => !open.has(other)).forEach((other) => script.after.delete(other));
}

/** No rival has come for the oldest delayed call. From here on, the run is like one in which that call did not wait. */
function giveUpWaiting() {
  note({ is: 'repetition' });
  release(delayed[0], { isFixed: true });
}

module.exports = {
  submit,
  executeNow,
  finish,
  giveUpWaiting,
  /** @returns {Task} */
  newTask: () => ({ after: new Map(script.after) }),
  hasDelayed: () => delayed.length > 0,
  isIdle: () => executed.length === 0 && delayed.length === 0,
};
