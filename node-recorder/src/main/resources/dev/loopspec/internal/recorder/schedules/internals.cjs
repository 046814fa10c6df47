// Node's internal modules and bindings, which --expose-internals makes available, and the real clock.
'use strict';
const { quietly, withoutWarnings } = require('./intercept.cjs');

/** @type {(name: string) => any} */
const internal = (name) => quietly(() => require(name));
/** @type {(name: string) => any} */
const binding = withoutWarnings(() => internal('internal/test/binding').internalBinding);
for (const leaked of ['internalBinding', 'primordials']) Reflect.deleteProperty(globalThis, leaked);

const { constructor: Builtin } = internal('internal/modules/helpers').loadBuiltinModule('path', 'path');

/** @param {string} id @param {(load: () => any) => void} hook */
function aroundLoading(id, hook) {
  const builtin = Builtin.map.get(id);
  const earlier = Object.getOwnPropertyDescriptor(builtin, 'compileForInternalLoader');
  builtin.compileForInternalLoader = () => {
    delete builtin.compileForInternalLoader;
    hook(() => (earlier?.value ?? builtin.compileForInternalLoader).call(builtin));
    return builtin.exports;
  };
}

/**
 * Calls `change` with the exports of one of Node's internal modules as soon as that module has loaded, before any other
 * module can copy the exports.
 * @param {string} id
 * @param {(exports: any) => void} change
 */
function whenLoaded(id, change) {
  const builtin = Builtin.map.get(id);
  if (builtin.loaded) change(builtin.exports);
  else aroundLoading(id, (load) => change(load()));
}

/**
 * Calls `change` just before one of Node's internal modules is loaded. That is the last chance to patch a binding whose
 * functions the module copies.
 * @param {string} id
 * @param {() => void} change
 */
function beforeLoading(id, change) {
  aroundLoading(id, (load) => {
    change();
    load();
  });
}

const { wait } = Atomics;
const asleep = new Int32Array(new SharedArrayBuffer(4));
const { cpuUsage } = process;

module.exports = {
  internal,
  binding,
  Builtin,
  whenLoaded,
  beforeLoading,
  /** Returns the time on the real monotonic clock, in milliseconds. @type {() => number} */
  realNow: internal('internal/perf/utils').now,
  /** The CPU time of this process, in milliseconds. */
  cpuTime() {
    const { user, system } = cpuUsage();
    return (user + system) / 1000;
  },
  /** @param {number} ms */
  sleep: (ms) => void wait(asleep, 0, 0, ms),
};
