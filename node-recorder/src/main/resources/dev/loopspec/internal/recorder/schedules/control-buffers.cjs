// Finds races on buffers. The thread pool may read or fill a buffer at any time between a call and its callback, and
// the script can use that buffer meanwhile. To find such races, loopspec's search reruns the script with different
// timings.
'use strict';
const clock = require('./control-clock.cjs');
const { requestChoice, notTried } = require('./control-schedule.cjs');

/**
 * Holds one choice for each read that is in progress: whether the read fills its buffer early or late. While a choice
 * has `isFixed` set, the search tries only early.
 * @type {Set<{isFixed: boolean}>}
 */
const filling = new Set();

/** @param {unknown[]} args */
const viewsIn = (args) =>
  args
    .flat()
    .filter((arg) => ArrayBuffer.isView(arg))
    .map((view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength));

/**
 * Marks the search as incomplete if the script changes a buffer that the thread pool may still be reading.
 * @param {unknown[]} args
 * @param {string} line
 * @returns {() => void} a function that makes the check, and must be called just before the request's callback
 */
function watchInput(args, line) {
  const bytes = () => clock.unmeasured(() => Buffer.concat(viewsIn(args)));
  const before = bytes();
  return () =>
    void (
      before.equals(bytes()) ||
      notTried('changes a buffer that the thread pool is using, so the pool may see the old or the new bytes', line)
    );
}

/**
 * Lets the search choose whether a read fills its buffers early or late. To fill them late, we give the thread pool
 * copies of the buffers, and move the bytes to the script's buffers just before the callback.
 * @param {any[]} args the read's arguments. `args[1]` is a buffer or a list of buffers, and may be replaced here.
 * @param {string} name
 * @returns {() => void} a function that must be called just before the read's callback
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
    // Copy only the bytes that this read has changed, because another request may have filled another part of the same
    // buffer meanwhile.
    copies.forEach((copy, index) => copy.forEach((byte, at) => byte === before[index][at] || (own[index][at] = byte)));
  };
}

/**
 * Called when one of the script's callbacks begins. The callback might look at a buffer that is still being filled, so
 * the search must try both the early and the late timing for each such buffer.
 */
const callbackBegins = () => filling.forEach((choice) => (choice.isFixed = false));

module.exports = { watchInput, watchOutput, callbackBegins };
