// Records when the script creates, clears, refreshes, refs or unrefs a timer or an immediate.
'use strict';
const timers = require('timers');
const { beforeCall, intercept } = require('./intercept.cjs');
const { internal } = require('./internals.cjs');
const { callback, step } = require('./lift-model.cjs');

/** @typedef {import('./lift-model.cjs').Callback} Callback */

/** @type {WeakMap<object, Callback>} */
const known = new WeakMap();
/** @type {{delay: unknown} | null} */
let given = null;
let isClearing = false;

/**
 * Returns the delay that the script passed, before Node adjusted it. The result is limited to a number that JSON and a
 * Java Duration can hold.
 * @param {number} coerced
 */
function givenDelay(coerced) {
  const delay = given && typeof given.delay === 'number' ? given.delay : coerced;
  return Number.isNaN(delay) ? 0 : Math.max(-(2 ** 31), Math.min(delay, 2 ** 31));
}

/** @param {any} timer @param {string} line @returns {Callback} */
function timerCreated(timer, line) {
  const rearmed = known.get(timer);
  if (rearmed) return rearmed;
  const created = { ...callback(timer._repeat ? 'interval' : 'timeout', line), delay: givenDelay(timer._idleTimeout) };
  known.set(timer, created);
  step('schedule', created);
  if (!timer.hasRef()) step('unref', created);
  // Node's own code clears timers through internal functions that we cannot intercept. All of them assign to this
  // property, so we watch the property.
  let delay = timer._idleTimeout;
  Object.defineProperty(timer, '_idleTimeout', {
    enumerable: true,
    get: () => delay,
    set(value) {
      if (value === -1 && !isClearing) step('cancel', created);
      delay = value;
    },
  });
  return created;
}

/** @param {() => unknown} call @param {object} handle */
function clear(call, handle) {
  if (!known.has(handle)) return call();
  changed('cancel', handle);
  isClearing = true;
  try {
    return call();
  } finally {
    isClearing = false;
  }
}

/** @param {object} immediate @param {string} line @returns {Callback} */
function immediateCreated(immediate, line) {
  const created = callback('immediate', line);
  known.set(immediate, created);
  step('schedule', created);
  return created;
}

/** @param {string} op @param {object} handle */
function changed(op, handle) {
  const target = known.get(handle);
  if (target) step(op, target);
}

function watch() {
  const { Timeout, Immediate } = internal('internal/timers');
  for (const { prototype } of [Timeout, Immediate]) {
    for (const op of ['ref', 'unref', 'refresh']) beforeCall(prototype, op, (_, self) => changed(op, self));
  }
  beforeCall(Immediate.prototype, Symbol.dispose, (_, self) => changed('cancel', self));
  for (const owner of [globalThis, timers]) {
    for (const name of ['clearImmediate', 'clearTimeout', 'clearInterval']) {
      intercept(owner, name, (call, [handle]) =>
        handle instanceof (name === 'clearImmediate' ? Immediate : Timeout) ? clear(call, handle) : call(),
      );
    }
    for (const name of ['setTimeout', 'setInterval']) {
      intercept(owner, name, (call, [, delay]) => {
        given = { delay };
        try {
          return call();
        } finally {
          given = null;
        }
      });
    }
  }
}

module.exports = { watch, timerCreated, immediateCreated };
