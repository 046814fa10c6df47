// Races on buffers. The thread pool may read or fill a buffer at any time between a call and its callback, and the
// script can use that buffer meanwhile.
'use strict';
const clock = require('./control-clock.cjs');
const { requestChoice, notTried } = require('./control-schedule.cjs');

/**
 * For each buffer that the pool is filling, the choice of whether its bytes arrive at once.
 * @type {Set<{isFixed: boolean}>}
 */
const filling = new Set();

/** @param {unknown[]} args */
const viewsIn = (args) =>
  args
    .flat()
    .filter((arg) => ArrayBuffer.isView(arg))
    .map((view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength));

/** @param {unknown[]} args @param {string} line @returns {() => void} to be called just before the callback */
function watchInput(args, line) {
  const bytes = () => clock.unmeasured(() => Buffer.concat(viewsIn(args)));
  const before = bytes();
  return () => void (before.equals(bytes()) || notTried('changes a buffer that the thread pool is using', line));
}

/**
 * Lets the search choose whether a read fills its buffers early or late. For late, the pool gets copies, and the bytes
 * are moved to the script's buffers just before the callback.
 * @param {any[]} args whose second is a buffer or a list of buffers, which may be replaced
 * @param {string} name
 * @returns {() => void} to be called just before the callback
 */
function watchOutput(args, name) {
  const choice = requestChoice(`when ${name} fills its buffer`);
  filling.add(choice);
  if (choice.option === 0) return () => void filling.delete(choice);
  const own = viewsIn([args[1]]);
  const [before, copies] = [0, 1].map(() => own.map((view) => Buffer.from(view)));
  args[1] = Array.isArray(args[1]) ? copies : copies[0];
  return () => {
    filling.delete(choice);
    // Another request may have filled another part of the same buffer meanwhile.
    copies.forEach((copy, index) => copy.forEach((byte, at) => byte === before[index][at] || (own[index][at] = byte)));
  };
}

/**
 * Called when a callback begins. It might look at a buffer that is being filled, so the search must try both timings
 * for each such buffer.
 */
const callbackBegins = () => filling.forEach((choice) => (choice.isFixed = false));

module.exports = { watchInput, watchOutput, callbackBegins };
