// Watches sockets and message ports, and works out which callback caused each of their events. That is added to the
// record of which callback scheduled which (see lift-model.cjs).
'use strict';
const { getSystemErrorName } = require('util');
const { STREAM_WRITES, beforeCall, intercept } = require('./intercept.cjs');
const { state, callback, step, adopt } = require('./lift-model.cjs');

/** @typedef {import('./lift-model.cjs').Callback} Callback */
/** @typedef {import('./lift-model.cjs').Run} Run */
/**
 * A function that is called when a resource has an event, and returns the record of the callback that now begins.
 * @typedef {() => Callback} Source
 */

const SOCKET_REQUEST = /^(TCPCONNECTWRAP|PIPECONNECTWRAP|WRITEWRAP|UDPSENDWRAP)$/;
const SOCKET = /^(TCP|TCPSERVER|PIPE|PIPESERVER|UDP)WRAP$/;
const SENDING = [...STREAM_WRITES, 'connect', 'connect6', 'send', 'send6', 'shutdown', 'reset', 'close'];

/** @type {Map<object, Run>} */
const lastSent = new Map();
/** @type {WeakMap<object, Callback>} */
const requests = new WeakMap();
/** @typedef {{inbox: Callback[], peer?: Port, closedBy?: Run | null, closing?: Callback}} Port */
/** @type {Port | null} */
let unpaired = null;
let streams = 0;

/** @param {string} kind */
function scheduled(kind) {
  const created = callback(kind);
  step('schedule', created);
  if (kind === 'close' || kind === 'ready') state.onTheirWay.add(created);
  return created;
}

/** @param {(Run | null | undefined)[]} runs */
function latest(runs) {
  return runs.reduce((/** @type {Run} */ best, run) => (run && run.rank > best.rank ? run : best), state.runs[0]);
}

/** @param {any} handle @returns {Source} */
function watchSocket(handle) {
  let asked = state.open;
  /** @type {Callback | null} */
  let previous = null;
  /** @type {Callback | null} */
  let closing = null;
  for (const name of ['readStart', 'listen', 'recvStart'])
    beforeCall(handle, name, () => (asked = state.open ?? asked));
  for (const name of SENDING) {
    intercept(handle, name, (call, [request]) => {
      if (state.open) lastSent.set(handle, state.open);
      if (name === 'close') closing ??= scheduled('close');
      if (name === 'connect' && handle.constructor.name === 'Pipe') watchFailure(request);
      return call();
    });
  }
  return () => {
    const others = [...lastSent].filter(([other]) => other !== handle || lastSent.size === 1).map(([, run]) => run);
    previous = closing ?? adopt(latest([asked, previous?.runs[0], ...others]), callback('socket'));
    return previous;
  };
}

/**
 * If a connect to a Unix socket fails, records its callback as running in libuv's pending phase. Such a connect can
 * only fail at once, and libuv reports the failure in that phase.
 * @param {any} request
 */
function watchFailure(request) {
  intercept(request, 'oncomplete', (call, [status]) => {
    const connect = requests.get(request);
    if (status < 0 && connect && getSystemErrorName(status) !== 'ECANCELED') connect.kind = 'pending';
    return call();
  });
}

/** @param {any} handle @returns {Source} */
function watchPort(handle) {
  /** @type {Port} */
  const port = { inbox: [] };
  if (unpaired) [port.peer, unpaired.peer] = [unpaired, port];
  unpaired = unpaired ? null : port;
  /** @type {Callback | undefined} */
  let previous;
  intercept(handle, 'postMessage', (call) => {
    // Messages to one port arrive in order. So each further message is recorded as scheduled by the message before it.
    port.peer?.inbox.push(port.peer.inbox.length ? callback('later') : scheduled('ready'));
    return call();
  });
  intercept(handle, 'close', (call) => {
    port.closing ??= scheduled('close');
    port.closedBy = state.open;
    return call();
  });
  return () => {
    const message = port.closing ? undefined : port.inbox.shift();
    if (message?.kind === 'later') adopt(latest([previous?.runs[0]]), Object.assign(message, { kind: 'ready' }));
    if (message) return (previous = message);
    if (port.closing) return port.closing;
    // The other end was closed. This end learns of that in the poll phase, and then closes too.
    const news = adopt(latest([port.peer?.closedBy]), callback('ready'));
    news.runs.push({ callback: news, rank: -1, steps: [], blockedAtEnd: 0, waits: false });
    return adopt(news.runs[0], callback('close'));
  };
}

/** @param {string} type @param {any} resource @returns {Source | null} */
function created(type, resource) {
  if (SOCKET_REQUEST.test(type) || type === 'SHUTDOWNWRAP') {
    const request = scheduled(type === 'SHUTDOWNWRAP' ? 'pending' : 'socket');
    requests.set(resource, request);
    return () => request;
  }
  if (type === 'TCPWRAP' && ++streams === 3)
    state.problems.add(
      'has several connections, and the kernel may deliver their events in an order that was not seen',
    );
  if (SOCKET.test(type)) return watchSocket(resource);
  return type === 'MESSAGEPORT' ? watchPort(resource) : null;
}

module.exports = { created };
