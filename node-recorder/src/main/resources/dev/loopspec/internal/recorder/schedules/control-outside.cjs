// Keeps track of what can wake the event loop from outside, such as a child process or a worker. loopspec normally
// skips waits by advancing a virtual clock, but it has to wait for these events in real time.
'use strict';
const sockets = require('./control-sockets.cjs');
const { stopBefore } = require('./guard.cjs');
const { interceptNew } = require('./intercept.cjs');
const { whenLoaded } = require('./internals.cjs');
const { named, nearestLine } = require('./stacks.cjs');

/** Async resources of these types can call back at any time, for as long as the script runs. */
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
  // guard.cjs backs up each file before it is changed. A worker loads the guard only if it inherits the process's
  // options. So stop the run before the script starts a worker that has its own execArgv.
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
  /** Whether an event may come from another process or thread. We have to wait for such an event in real time. */
  isAwaited: () => hasOpenEnded || sockets.talksToOthers() || running.size > 0,
};
