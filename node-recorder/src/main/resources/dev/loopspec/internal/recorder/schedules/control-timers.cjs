// Runs Node's own timer lists on loopspec's virtual clock. Before each timers phase, this file makes the same time
// comparisons that Node is about to make. control-clock.cjs logs them, so that loopspec can rerun the script with
// timings that give other results.
'use strict';
const clock = require('./control-clock.cjs');
const http = require('./control-http.cjs');
const { notTried } = require('./control-schedule.cjs');
const { isQuiet } = require('./intercept.cjs');
const { binding, internal } = require('./internals.cjs');
const { named } = require('./stacks.cjs');

/** @typedef {import('./control-clock.cjs').Moment} Moment */

const MOST_COMPARED = 50;
/**
 * We need to know which clock reading each timer started from. So the time that we give to Node carries a tag in its
 * fraction: the reading's index in `recent`, multiplied by TAG. When Node stores that time in a timer, we read the
 * index back.
 */
const TAG = 2 ** -21;
const { Timeout, timerListMap } = internal('internal/timers');

/** @type {WeakMap<object, Moment | null>} */
const starts = new WeakMap();
/** @type {WeakMap<object, Moment>} */
const expiries = new WeakMap();
/** @type {WeakMap<object, string>} */
const lines = new WeakMap();
/** The recent clock readings, which Node may be about to store in a timer. @type {Moment[]} */
let recent = [];
/** The time at which libuv would next run the timers. @type {Moment | null} */
let wake = null;
/** @type {object} */
let lastArmed = {};

/** @param {any} timer @returns {Moment} */
function deadlineOf(timer, delay = Math.trunc(timer._idleTimeout)) {
  return { reading: starts.get(timer)?.reading ?? 0, delay, name: named(`${delay} ms timer`, lines.get(timer) ?? '') };
}

/** @param {Moment} one @param {Moment} other */
const isSooner = (one, other) =>
  clock.isBefore(one, other, () =>
    one.name && other.name
      ? `whether ${one.name} or ${other.name} is due first`
      : `when ${one.name ?? other.name} is due`,
  );

/** @param {Moment} deadline @param {Moment} now */
const isDue = (deadline, now) =>
  !clock.isBefore(now, deadline, () => `whether ${deadline.name} is due yet when the loop reads the clock`);

/** @template T @param {T[]} all */
function few(all) {
  if (all.length > MOST_COMPARED) notTried('has too many timers to try every order of them');
  return all.slice(0, MOST_COMPARED);
}

/**
 * @returns {{list: any, expiry: Moment}[]} Node's timer lists, in order of delay, which is roughly the order in which
 *   they expire
 */
function lists() {
  const all = Object.values(timerListMap).map((list) => ({ list, expiry: /** @type {Moment} */ (expiries.get(list)) }));
  return few(all.length > MOST_COMPARED ? all.sort((one, other) => one.list.expiry - other.list.expiry) : all);
}

/**
 * Makes the comparisons that Node is about to make: which lists are due, in which order, and which timers in each.
 * @param {Moment} now
 */
function beforePass(now) {
  /** @type {Moment[]} */
  const inOrder = [];
  for (const { list, expiry } of lists()
    .filter((one) => isDue(one.expiry, now))
    .sort((one, other) => one.list.id - other.list.id)) {
    let place = inOrder.length;
    while (place > 0 && isSooner(expiry, inOrder[place - 1])) place--;
    inOrder.splice(place, 0, expiry);
    const timers = [];
    for (let timer = list._idlePrev; timer !== list && timers.length <= MOST_COMPARED; timer = timer._idlePrev)
      timers.push(timer);
    few(timers).forEach((timer) => isDue(deadlineOf(timer, list.msecs), now));
  }
}

function areAllIdle() {
  let found = false;
  for (const delay in timerListMap) {
    for (let timer = timerListMap[delay]._idlePrev; timer !== timerListMap[delay]; timer = timer._idlePrev) {
      if (!http.isIdleCheck(timer)) return false;
      found = true;
    }
  }
  return found;
}

function afterPass() {
  const soonest = lists().reduce(
    (/** @type {Moment | null} */ best, { expiry }) => (best && !isSooner(expiry, best) ? best : expiry),
    null,
  );
  // Node never asks libuv for less than a millisecond.
  const least = { reading: clock.earliest().reading, delay: 1 };
  wake = soonest && isSooner(soonest, least) ? { ...least, name: soonest.name } : soonest;
  recent = [];
}

/**
 * @param {() => void} onChange called when a timer is started, and when the number of ref'd timers changes to or from
 *   zero
 */
function watch(onChange) {
  const timers = binding('timers');
  const probe = /** @type {any} */ (setTimeout(() => {}, 1));
  const List = probe._idleNext.constructor;
  clearTimeout(probe);
  timers.toggleTimerRef(false);

  timers.scheduleTimer = () => {};
  timers.toggleTimerRef = onChange;
  timers.getLibuvNow = () => {
    if (isQuiet()) return clock.current();
    const now = clock.read();
    onChange();
    return clock.valueOf(now) + (recent.push(now) - 1) * TAG;
  };
  Object.defineProperty(Timeout.prototype, '_idleStart', {
    get() {
      const start = starts.get(this);
      return start ? clock.valueOf(start) : null;
    },
    set(value) {
      starts.set(this, value === null ? null : recent[Math.round((value % 1) / TAG)]);
      lastArmed = this;
    },
  });
  Object.defineProperty(List.prototype, 'expiry', {
    get() {
      return clock.valueOf(/** @type {Moment} */ (expiries.get(this)));
    },
    set() {
      const isNew = !expiries.has(this);
      const expiry = isNew ? deadlineOf(lastArmed) : deadlineOf(this._idlePrev, this.msecs);
      expiries.set(this, expiry);
      if (isNew && (!wake || isSooner(expiry, wake))) wake = expiry;
      onChange();
    },
  });
}

module.exports = {
  watch,
  isDue,
  afterPass,
  /** @param {Moment} now */
  startPass(now) {
    beforePass(now);
    wake = null;
  },
  wakeAt: () => wake,
  /** Like `wakeAt`, but returns null if every timer is an HTTP server's timeout check with no request to check. */
  deadline: () => (wake && areAllIdle() ? null : wake),
  /** @param {object} timer @param {string} line */
  created: (timer, line) => void (lines.has(timer) || lines.set(timer, line)),
};
