// Controls connections that have both their ends in the script. The kernel delivers the events of a single connection
// in the same order in every run. This file keeps track of the data that has been sent and not yet read. It can also
// stop the reading on one connection for a while, so that other I/O overtakes that connection.
'use strict';
const { existsSync } = require('fs');
const { choose, notControlled, notTried } = require('./control-schedule.cjs');
const { STREAM_WRITES, beforeCall, intercept, quietly } = require('./intercept.cjs');
const { named, nearestLine } = require('./stacks.cjs');

/** @typedef {{line: string, ends: End[], isHeldBack: boolean}} Connection */
/**
 * One end of a connection.
 * @typedef {object} End
 * @property {any} handle
 * @property {Connection} [connection]
 * @property {number} sent how many bytes this end has written
 * @property {boolean} isReading whether the script wants this end to read, even if we have stopped the reading
 * @property {boolean} hasEnded whether this end has been shut down or closed, and so will send nothing more
 * @property {boolean} isClosed
 * @property {boolean} usesNagle
 * @property {boolean} awaitsReply
 * @property {() => void} startReading
 * @property {() => void} stopReading
 */
/**
 * @typedef {{address: string | number, line: string, isPublic: boolean, isOpen: boolean, backlog: Connection[]}} Server
 */

/** Node reads 64 KB at a time, and a segment on loopback is a little smaller. */
const ONE_READ = 60000;
const LOOPBACK = /^(127\.|::1?$|0\.0\.0\.0|::ffff:127\.)/;

/** @type {WeakMap<object, End>} */
const ends = new WeakMap();
/** @type {Set<Connection>} */
const connections = new Set();
/** @type {Server[]} */
const servers = [];
let talksToOthers = false;
let hooks = { hasPoolRequests: () => false, onChange: () => {} };

/** @param {End} end */
const peerOf = (end) => end.connection?.ends.find((other) => other !== end);

/** @param {End} end */
const hasUnread = (end) => end.isReading && !end.isClosed && (peerOf(end)?.sent ?? 0) > end.handle.bytesRead;

/** @param {Connection} connection */
const isBusy = ({ ends: both }) => both.length < 2 || both.some(hasUnread) || both[0].hasEnded !== both[1].hasEnded;

/**
 * Called before an end connects, sends or closes.
 * @param {Connection} own
 * @param {boolean} isData
 */
function beforeSending(own, isData) {
  const rivals = [...connections].filter((other) => other !== own && isBusy(other));
  if (rivals.length > 0)
    notTried('has several connections at once, and only some orders of their events are tried', own.line);
  if (!isData || (rivals.length === 0 && !hooks.hasPoolRequests())) return;
  const candidates = [own, ...rivals].filter(({ isHeldBack }) => !isHeldBack);
  const slow =
    candidates[choose(candidates.length + 1, `whether ${named('connection', own.line)} delivers before other I/O`) - 1];
  if (!slow) return;
  slow.isHeldBack = true;
  slow.ends.filter((end) => end.isReading && !end.isClosed).forEach((end) => end.stopReading());
  hooks.onChange();
}

/** @returns {boolean} whether there was a connection whose reading we had stopped, and have now resumed */
function releaseOne() {
  const slow = [...connections].find(({ isHeldBack }) => isHeldBack);
  if (!slow) return false;
  slow.isHeldBack = false;
  slow.ends.filter((end) => end.isReading && !end.isClosed).forEach((end) => end.startReading());
  return true;
}

/** @param {End} end @param {string} host @param {number | undefined} port missing for a Unix socket or a named pipe */
function connects(end, host, port) {
  const line = nearestLine();
  const isLocal = port === undefined || LOOPBACK.test(host);
  const server = servers.findLast(({ address }) => isLocal && address === (port ?? host));
  if (!server && (port !== undefined || quietly(() => existsSync(host)))) {
    notControlled('connects to another process, whose timing loopspec does not control', line);
    talksToOthers = true;
  }
  if (!server?.isOpen) return;
  server.isPublic = false;
  end.connection = { line, ends: [end], isHeldBack: false };
  beforeSending(end.connection, false);
  connections.add(end.connection);
  server.backlog.push(end.connection);
}

/** @param {End} end @param {() => number} write */
function writes(end, write) {
  const peer = peerOf(end);
  // Nagle's algorithm holds back a second write until the first is acknowledged, and the peer may delay that
  // acknowledgement. So the kernel's timers decide when this write arrives, and we cannot control them.
  if (end.usesNagle && end.awaitsReply && peer?.sent)
    notControlled(
      "writes twice to a socket without setNoDelay, so the kernel's timers decide when the data arrives",
      nearestLine(),
    );
  if (end.connection) beforeSending(end.connection, true);
  const status = write();
  end.sent = end.handle.bytesWritten;
  if (end.sent - (peer?.handle.bytesRead ?? 0) > ONE_READ)
    notControlled('writes so much to a socket at once that the kernel decides how the data is split', nearestLine());
  end.awaitsReply = true;
  if (peer) peer.awaitsReply = false;
  return status;
}

/** @param {any} handle */
function watchStream(handle) {
  /** @type {End} */
  const end = {
    handle,
    sent: 0,
    isReading: false,
    hasEnded: false,
    isClosed: false,
    usesNagle: 'setNoDelay' in handle,
    awaitsReply: false,
    startReading: handle.readStart.bind(handle),
    stopReading: handle.readStop.bind(handle),
  };
  ends.set(handle, end);
  intercept(handle, 'readStart', (call) => {
    end.isReading = true;
    return end.connection?.isHeldBack ? 0 : call();
  });
  beforeCall(handle, 'readStop', () => (end.isReading = false));
  beforeCall(handle, 'setNoDelay', ([isOn]) => (end.usesNagle = !isOn));
  for (const name of STREAM_WRITES) intercept(handle, name, (call) => writes(end, call));
  for (const name of ['connect', 'connect6']) beforeCall(handle, name, ([, host, port]) => connects(end, host, port));
  for (const name of ['shutdown', 'close', 'reset']) {
    intercept(handle, name, (call) => {
      if (end.connection && !end.hasEnded) beforeSending(end.connection, false);
      end.hasEnded = true;
      end.isClosed ||= name !== 'shutdown';
      if (end.connection?.ends.every(({ isClosed }) => isClosed)) connections.delete(end.connection);
      return call();
    });
  }
}

/** @param {Server} server @param {any} handle */
function accepts(server, handle) {
  const connection = server.backlog.shift();
  const end = ends.get(handle);
  if (connection && end) {
    end.connection = connection;
    connection.ends.push(end);
  } else {
    notControlled('accepts a connection from another process, whose timing loopspec does not control', server.line);
    talksToOthers = true;
  }
}

/** @param {any} handle */
function watchServer(handle) {
  /** @type {Server} */
  const server = { address: 0, line: '', isPublic: false, isOpen: false, backlog: [] };
  for (const name of ['bind', 'bind6']) {
    // Another process could connect to a path or to a fixed port, so such a server counts as public. With port 0 the
    // system picks the port, and no other process knows it.
    beforeCall(handle, name, ([path, port]) => Object.assign(server, { address: path, isPublic: port !== 0 }));
  }
  intercept(handle, 'listen', (call) => {
    const status = call();
    const own = { port: server.address };
    handle.getsockname?.(own);
    if (status === 0) servers.push(Object.assign(server, { address: own.port, line: nearestLine(), isOpen: true }));
    beforeCall(handle, 'onconnection', ([error, client]) => error || accepts(server, client));
    return status;
  });
  beforeCall(handle, 'close', () => (server.isOpen = false));
}

/** @param {string} type @param {any} resource */
function created(type, resource) {
  // When an HTTP agent reuses a socket, it reports a placeholder resource that is not a real handle.
  if (/^(TCP|PIPE)WRAP$/.test(type) && resource.readStart) watchStream(resource);
  if (/^(TCP|PIPE)SERVERWRAP$/.test(type)) watchServer(resource);
}

/** Called as the run ends. */
function noteServersForOthers() {
  servers
    .filter(({ isPublic }) => isPublic)
    .forEach(({ line }) =>
      notControlled('listens for clients from other processes, which could connect at any time', line),
    );
}

module.exports = {
  /** @param {typeof hooks} given */
  watch: (given) => void (hooks = given),
  created,
  releaseOne,
  noteServersForOthers,
  isHoldingBack: () => [...connections].some(({ isHeldBack }) => isHeldBack),
  /** Whether some bytes have been sent that their receiver is waiting to read. */
  hasUnread: () => [...connections].some((connection) => !connection.isHeldBack && connection.ends.some(hasUnread)),
  talksToOthers: () => talksToOthers,
};
