// Keeps track of what can wake the loop from outside, for which a run has to wait in real time.
'use strict';
const sockets = require('./control-sockets.cjs');
const { stopBefore } = require('./guard.cjs');
const { interceptNew } = require('./intercept.cjs');
const { whenLoaded } = require('./internals.cjs');
const { named, nearestLine } = require('./stacks.cjs');

/** These can call back at any time, for as long as the script runs. */
const OPEN_ENDED = /^(FSEVENTWRAP|STATWATCHER|QUERYWRAP|UDPWRAP|SIGNALWRAP)$/;

/** The types of resource that the script has created. @type {Set<string>} */
const kinds = new Set();
/** The child processes and workers that have not ended. @type {Map<any, import('./control-clock.cjs').Awaited>} */
const running = new Map();
let hasOpenEnded = false;

/** @param {string} type @param {any} resource */
function created(type, resource) {
  kinds.add(type);
  sockets.created(type, resource);
  hasOpenEnded ||= OPEN_ENDED.test(type);
  if (type !== 'WORKER' && type !== 'PROCESSWRAP') return;
  running.set(resource, { name: named(type === 'WORKER' ? 'worker' : 'child process', nearestLine()), tookMs: 0 });
  let onExit = () => {};
  Object.defineProperty(resource, 'onexit', {
    get: () => onExit,
    set(real) {
      onExit = (...values) => {
        running.delete(resource);
        return real.apply(resource, values);
      };
    },
  });
}

/** Whether the poll phase can have events from sockets or message ports, besides those from the thread pool. */
const hasChannels = () => kinds.has('TCPWRAP') || kinds.has('PIPEWRAP') || kinds.has('MESSAGEPORT');

function watch() {
  // A worker gets the preloaded guard only if it inherits the process's options, so add the guard if it has options of
  // its own.
  whenLoaded('internal/worker', (workers) =>
    interceptNew(workers, 'Worker', (create, [, options]) => {
      if (options?.execArgv) stopBefore('starts a worker with options of its own, which may change any file');
      return create();
    }),
  );
}

module.exports = {
  watch,
  created,
  hasConnections: () => kinds.has('TCPWRAP') || kinds.has('PIPESERVERWRAP') || kinds.has('PROCESSWRAP'),
  hasChannels,
  /** Whether something other than a timer or a request may keep the loop alive. */
  hasHandles: () => hasChannels() || kinds.has('TCPSERVERWRAP') || kinds.has('PIPESERVERWRAP'),
  awaited: () => [...running.values()],
  hasThreads: () => kinds.has('WORKER'),
  /** Whether the script is waiting for something from outside, which has to be waited for in real time. */
  isAwaited: () => hasOpenEnded || sockets.talksToOthers() || running.size > 0,
};
