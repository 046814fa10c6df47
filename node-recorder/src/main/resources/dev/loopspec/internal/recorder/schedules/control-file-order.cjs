// Decides when each system call of a request on files executes, by dynamic partial-order reduction.
// A call executes as soon as it is made. If a later call turns out to race with it, the search also tries making it
// wait for that one.
'use strict';
const pool = require('./control-pool.cjs');
const { requestChoice, note, notTried } = require('./control-schedule.cjs');
const { clash } = require('./file-footprints.cjs');

/** @typedef {import('./file-footprints.cjs').Part} Part */
/**
 * A sequence of system calls with none of the script's code between them, such as those of one readFile. `after` is a
 * vector clock. For each other task, it has the number of the latest call that surely happened before this task's.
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

/** The task that stands for the script's own callbacks and its synchronous calls. @type {Task} */
const script = { after: new Map() };
/**
 * The executed calls of those tasks whose completion the script has not yet seen, the oldest first.
 * @type {Executed[]}
 */
let executed = [];
/**
 * The calls that are held back until a conflicting call has executed. Each occupies a thread of the pool.
 * @type {Waiting[]}
 */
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
 * Finds the earlier calls that conflict with this one and could also have come after it. The search will try delaying
 * each of them.
 * @param {Waiting} later
 */
function findRaces({ call, wokenAt, parts }) {
  for (const earlier of executed.toReversed()) {
    if (earlier.number <= (call.task.after.get(earlier.call.task) ?? 0) || !clash(parts, earlier.parts)) continue;
    // Skip the earlier call that this one was waiting for. The opposite order is already covered by the schedule in
    // which this call waits less.
    if (earlier.number !== wokenAt) earlier.choice.isFixed = false;
    [call, earlier.call].forEach(noteIfLong);
    merge(call.task.after, earlier.after);
  }
}

/**
 * For each delayed call that conflicts with the call that has just executed, lets the search choose whether it executes
 * now or waits for the next conflict.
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
 * Executes the oldest delayed call, because no conflicting call has come. The rest of the run repeats the run in which
 * that call was not delayed.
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
