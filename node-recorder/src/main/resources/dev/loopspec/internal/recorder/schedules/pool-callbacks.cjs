// Helpers for holding back the callback of a thread-pool request.
'use strict';
const { intercept } = require('./intercept.cjs');

/**
 * Copies a callback's arguments so that they stay valid while it is held back. That is needed because Node reuses one
 * array for the result of every stat.
 * @param {unknown[]} values
 */
const keepValues = (values) =>
  values.map((value) => (value instanceof Float64Array || value instanceof BigInt64Array ? value.slice() : value));

/**
 * Intercepts the callbacks of a zlib handle. They are set once for the handle, and not for each request.
 * @param {any} handle a zlib handle that has just been created
 * @param {(real: Function) => Function} choose called with the real callback each time that a request completes or
 *   fails; returns the function to call instead
 */
function interceptZlibCallbacks(handle, choose) {
  /** @param {Function} real */
  const standIn =
    (real) =>
    (/** @type {unknown[]} */ ...values) =>
      choose(real).apply(handle, values);
  intercept(handle, 'init', (call, args) => {
    args.forEach((arg, index) => (args[index] = typeof arg === 'function' ? standIn(arg) : arg));
    return call();
  });
  let onError = () => {};
  Object.defineProperty(handle, 'onerror', {
    get: () => onError,
    set(real) {
      onError = standIn(real);
    },
  });
}

/** @param {string} type the type of an async resource */
const isCryptoJob = (type) => /^(?!HTTP)\w+REQUEST$/.test(type);
/** @param {string} type the type of an async resource */
const isNameLookup = (type) => /^GET(ADDR|NAME)INFO/.test(type);

module.exports = { isCryptoJob, isNameLookup, keepValues, interceptZlibCallbacks };
