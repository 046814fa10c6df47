// Decides when each system call of an asynchronous file operation executes. This is part of loopspec's search, which
// reruns the script to try every order that matters. The method is dynamic partial-order reduction.
//
// By default, a call executes as soon as it is made. If a later call turns out to race with it, the search adds a run
// in which the earlier call waits for the later one. A call's "footprint" lists the parts of the file system that the
// call uses, and two calls conflict if one changes a part that the other uses.
'use strict';
const pool = require('./control-pool.cjs');
const { requestChoice, note, notTried } = require('./control-schedule.cjs');
const { clash } = require('./file-footprints.cjs');

/** @typedef {import('./file-footprints.cjs').Part} Part */
/**
 * A task is a sequence of system calls with none of the script's code between them, such as the calls of one readFile.
 * Calls are numbered in the order in which they execute. `after` is a vector clock: it maps each task to the number of
 * that task's latest call that is known to have happened before this task's next call.
 * @typedef {{after: Map<Task, number>}} Task
 */
/**
 * @typedef {object} Call
 * @property {string} name
 * @property {string} line
 * @property {() => void} tell adds the call to the list of operations that the user is shown (see story.cjs)
 * @property {Task} task
 * @property {() => Part[]} footprint
 * @property {() => Call | void} execute makes the call. If it is a step of a whole-file read or write, this returns the
 *   next step.
 * @property {boolean} [isLong] whether the call stands for several system calls that we cannot put another call between
 */
/**
 * @typedef {object} Waiting
 * @property {Call} call
 * @property {Part[]} parts
 * @property {number} wokenAt the number of the conflicting call that ended this call's wait, or Infinity if none has
 */
/**
 * @typedef {{call: Call, number: number, parts: Part[], after: Map<Task, number>, choice: {isFixed: boolean}}} Executed
 */

/** The task that stands for the script's own callbacks and its synchronous calls. @type {Task} */
const script = { after: new Map() };
/**
 * The calls that have executed, oldest first. A task's calls are removed when the script gets the task's result.
 * @type {Executed[]}
 */
let executed = [];
/**
 * The calls that are held back until a conflicting call has executed. Each occupies a thread of the pool.
 * @type {Waiting[]}
 */
const delayed = [];
/** The calls that are waiting for a free thread of the pool. @type {Call[]} */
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
    notTried(
      'uses a file while a long operation on that file, such as a copy or a large write, is still running',
      call.line,
    );
}

/**
 * Finds the earlier calls that conflict with the given call and could also have executed after it. The search will try
 * delaying each of those earlier calls.
 * @param {Waiting} later
 */
function findRaces({ call, wokenAt, parts }) {
  for (const earlier of executed.toReversed()) {
    if (earlier.number <= (call.task.after.get(earlier.call.task) ?? 0) || !clash(parts, earlier.parts)) continue;
    // Do not try delaying `earlier` if it is the call that this call was waiting for. That would only put the two calls
    // back in their original order, which the run without the wait has already tried.
    if (earlier.number !== wokenAt) earlier.choice.isFixed = false;
    [call, earlier.call].forEach(noteIfLong);
    merge(call.task.after, earlier.after);
  }
}

/**
 * Finds the delayed calls that conflict with the call that has just executed. For each delayed call, the search chooses
 * whether it executes now or waits for the next conflicting call.
 * @param {Part[]} parts
 */
function wakeRivals(parts) {
  const woken = delayed.filter((waiting) => clash(parts, [...waiting.parts, ...waiting.call.footprint()]));
  // Mark all these calls as woken before executing any of them, because they can execute in any order from here.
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
  // If the call created a file, that file's content only exists now, so add it to the footprint.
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
 * Executes a synchronous call, which the script makes on the main thread.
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
 * Called just before a task's callback. Everything that the script does from now on happens after that task, and so
 * cannot race with it.
 * @param {Task} task
 */
function finish(task) {
  executed = executed.filter(({ call }) => call.task !== task);
  merge(script.after, task.after);
  const open = new Set(executed.map(({ call }) => call.task));
  [...script.after.keys()].filter((other) => !open.has(other)).forEach((other) => script.after.delete(other));
}

/**
 * Executes the oldest delayed call, because no conflicting call has come. The delay has then changed nothing, so the
 * log tells the search that the rest of this run repeats the run without the delay.
 */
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
