// What comes from outside the loop. Sockets between the script's own ends behave alike in every run; the rest is named.
'use strict';
const { given, loose } = require('./control-schedule.cjs');
const { intercept, whenLoaded } = require('./intercept.cjs');
const { site } = require('./stacks.cjs');

/** @type {Record<string, string>} */
const FOREIGN = {
  WORKER: 'uses a worker thread',
  PROCESSWRAP: 'starts a child process',
  FSEVENTWRAP: 'watches files',
  STATWATCHER: 'watches files',
  QUERYWRAP: 'asks a name server',
  UDPWRAP: 'uses UDP',
};

/** @type {Set<string>} */
const kinds = new Set();
/** @type {Set<any>} */
const running = new Set();
/** @type {Set<unknown>} */
const addresses = new Set();
let talksToOthers = false;

/** @param {any} handle */
function watchSocket(handle) {
  intercept(handle, 'bind', (call, [path]) => (addresses.add(path), call()));
  intercept(handle, 'listen', (call) => {
    const status = call();
    /** @type {{port?: number}} */
    const own = {};
    handle.getsockname?.(own);
    addresses.add(own.port);
    return status;
  });
  for (const name of ['connect', 'connect6']) {
    intercept(handle, name, (call, [, host, port]) => {
      const isOwn = port === undefined ? addresses.has(host) || !require('fs').existsSync(host) : addresses.has(port) && /^(127\.|::1?$|0\.0\.0\.0)/.test(host);
      if (!isOwn) loose.add('connects to another process');
      talksToOthers ||= !isOwn;
      return call();
    });
  }
}

/** @param {string} type @param {any} resource */
function created(type, resource) {
  kinds.add(type);
  if (/^(TCP|PIPE)(SERVER)?WRAP$/.test(type)) watchSocket(resource);
  if (!FOREIGN[type]) return;
  loose.add(FOREIGN[type]);
  if (type !== 'WORKER' && type !== 'PROCESSWRAP') {
    talksToOthers = true;
    return;
  }
  running.add(resource);
  let onExit = () => {};
  Object.defineProperty(resource, 'onexit', {
    get: () => onExit,
    set(real) {
      onExit = (...values) => (running.delete(resource), real.apply(resource, values));
    },
  });
}

let usedRandom = false;

function watch() {
  let state = (given.get('r') ?? 0) + 1;
  const noteUse = () => {
    if (site().depth > 0) return;
    usedRandom = true;
    loose.add('uses random numbers');
  };
  whenLoaded('internal/crypto/random', (random) => intercept(random, 'randomInt', (call) => (noteUse(), call())));
  intercept(Math, 'random', () => {
    noteUse();
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
  });
}

module.exports = {
  watch,
  created,
  usedRandom: () => usedRandom,
  hasConnections: () => kinds.has('TCPWRAP') || kinds.has('PIPESERVERWRAP') || kinds.has('PROCESSWRAP'),
  hasHandles: () => kinds.has('TCPWRAP') || kinds.has('PIPEWRAP') || kinds.has('MESSAGEPORT') || kinds.has('TCPSERVERWRAP'),
  hasThreads: () => kinds.has('WORKER'),
  /** Whether something may come that takes real time. */
  isAwaited: () => talksToOthers || running.size > 0,
  killChildren: () => running.forEach((one) => one.kill?.(9)),
};
