// Makes sockets and pipes slow. The receiver stops reading for a while, so the data waits in the kernel, and is merged
// there just as it would be on a slow network.
'use strict';
const { describeStep, originOfCall } = require('./delay-origins.cjs');
const { hold, placeAt } = require('./delay-places.cjs');
const { completing } = require('./delay-requests.cjs');
const { STREAM_WRITES, beforeCall, intercept } = require('./intercept.cjs');

/** @typedef {{handle: any, isReading: boolean, hasRead: boolean, holds: number, start: Function, stop: Function}} End */

/** The sockets and pipe ends that are open in this process. @type {Set<End>} */
const ends = new Set();

/**
 * @param {End} end
 * @returns {number[]} the local port and the remote port
 */
function portsOf({ handle }) {
  return ['getsockname', 'getpeername'].map((name) => {
    const address = { port: 0 };
    handle[name]?.(address);
    return address.port;
  });
}

/** @param {End} end @returns {End | undefined} the other end, if it is in this process */
function peerOf(end) {
  const [own, remote] = portsOf(end);
  return remote ? [...ends].findLast((other) => portsOf(other).join() === `${remote},${own}`) : undefined;
}

/** @param {string} what @param {() => End} receiver */
function mayHoldReading(what, receiver) {
  const origin = originOfCall();
  const place = origin && placeAt(origin, 'SOCKET', describeStep(what, origin));
  if (!place?.ms) return;
  const end = receiver();
  if (end.holds++ === 0 && end.isReading) end.stop();
  hold(place, () => {
    if (--end.holds === 0 && end.isReading && ends.has(end)) end.start();
  });
}

/** @param {any} handle */
function watchStream(handle) {
  /** @type {End} */
  const end = {
    handle,
    isReading: false,
    hasRead: false,
    holds: 0,
    start: handle.readStart.bind(handle),
    stop: handle.readStop.bind(handle),
  };
  ends.add(end);
  intercept(handle, 'readStart', (call) => {
    if (!end.hasRead) mayHoldReading('first read', () => end);
    end.hasRead = end.isReading = true;
    return end.holds > 0 ? 0 : call();
  });
  beforeCall(handle, 'readStop', () => (end.isReading = false));
  // To make sent data arrive late, stop the peer from reading. If the peer is in another process, we cannot reach it,
  // so we stop our own end from reading the reply instead.
  const sends = (/** @type {string} */ what) => end.hasRead && mayHoldReading(what, () => peerOf(end) ?? end);
  for (const name of STREAM_WRITES) beforeCall(handle, name, () => sends('write'));
  beforeCall(handle, 'shutdown', () => sends('end'));
  beforeCall(handle, 'close', () => {
    if (handle.getpeername && ends.has(end)) sends('close');
    ends.delete(end);
  });
  for (const name of ['connect', 'connect6']) {
    beforeCall(handle, name, ([request]) => {
      const origin = originOfCall();
      if (origin) request.oncomplete = completing(placeAt(origin, 'COMPLETION', 'connect'), request.oncomplete);
    });
  }
}

/** @param {string} type @param {any} resource */
function created(type, resource) {
  // When an HTTP agent reuses a socket, it reports a placeholder resource that is not a real handle.
  if (/^(TCP|PIPE|TLS)WRAP$/.test(type) && resource.readStart) watchStream(resource);
}

module.exports = { created };
