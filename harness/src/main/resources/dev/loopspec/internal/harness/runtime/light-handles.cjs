// Cheap ways to queue a callback for the poll, pending or close phase of Node's event loop, for test programs with many
// thousands of callbacks. A MessageChannel or a net.Socket for each callback would cost ten times as much as the
// callback itself.
'use strict';
const { MessageChannel } = require('worker_threads');

const { Pipe, PipeConnectWrap, constants } = /** @type {any} */ (process).binding('pipe_wrap');

/** Only a few spare channels are kept, because libuv checks every open port whenever any of them has a message. */
const MOST_SPARE_CHANNELS = 16;

/** @typedef {{channel: MessageChannel, body: () => void}} Slot */
/** Channels that have no message in flight. They are unref'd, so they do not keep the loop alive. @type {Slot[]} */
const spare = [];

/** @returns {Slot} */
function newSlot() {
  const slot = { channel: new MessageChannel(), body: () => {} };
  const port = slot.channel.port1;
  port.on('message', () => {
    slot.body();
    if (spare.length < MOST_SPARE_CHANNELS) {
      port.unref();
      spare.push(slot);
    } else {
      port.close();
    }
  });
  return slot;
}

/** @param {() => void} body */
function ready(body) {
  const slot = spare.pop() ?? newSlot();
  slot.body = body;
  slot.channel.port1.ref();
  slot.channel.port2.postMessage(0);
}

/** @param {() => void} body */
function pending(body) {
  const pipe = new Pipe(constants.SOCKET);
  const request = new PipeConnectWrap();
  request.oncomplete = () => {
    pipe.close();
    body();
  };
  pipe.connect(request, './loopspec-no-such-socket');
}

/** @param {() => void} body */
function close(body) {
  new Pipe(constants.SOCKET).close(body);
}

module.exports = { ready, pending, close };
