// Makes child processes and worker threads slow to start.
'use strict';
const { getEnvironmentData, setEnvironmentData } = require('worker_threads');
const { originOf } = require('./delay-origins.cjs');
const { hold, placeAt, stall } = require('./delay-places.cjs');
const { log } = require('./delay-plan.cjs');
const { intercept } = require('./intercept.cjs');

const WORKERS_PLACE = 'loopspec: the place of this worker';
const kill = process.kill.bind(process);
/** @type {Set<number>} */
const stopped = new Set();

/** @param {number} pid @param {NodeJS.Signals} name */
function signal(pid, name) {
  try {
    kill(pid, name);
  } catch {
    // The process has ended already.
  }
}

/** @param {number} pid */
function resume(pid) {
  if (!stopped.delete(pid)) return;
  signal(pid, 'SIGCONT');
  log({ resumed: pid });
}

/**
 * Delays a child process by stopping it with a signal. That works for any program, not only Node.
 * @param {any} handle
 */
function watchChild(handle) {
  intercept(handle, 'spawn', (call) => {
    const status = call();
    const origin = originOf(handle);
    const place = origin && handle.pid ? placeAt(origin, 'PROCESS', 'child process') : undefined;
    if (place?.ms) {
      const { pid } = handle;
      stopped.add(pid);
      log({ stopped: pid });
      signal(pid, 'SIGSTOP');
      hold(place, () => resume(pid));
    }
    return status;
  });
}

/** @param {string} type @param {any} resource */
function created(type, resource) {
  // Windows has no SIGSTOP, so a child's start is not delayed there. delay-sockets.cjs can still delay its output.
  if (type === 'PROCESSWRAP' && process.platform !== 'win32') watchChild(resource);
  if (type === 'WORKER') {
    const origin = originOf(resource);
    setEnvironmentData(WORKERS_PLACE, (origin && placeAt(origin, 'PROCESS', 'worker')) ?? {});
  }
}

function watch() {
  stall(/** @type {any} */ (getEnvironmentData(WORKERS_PLACE)));
  process.on('exit', () => stopped.forEach(resume));
  return { created };
}

module.exports = { watch };
