// The means to change Node from within, and to do so unseen.
'use strict';

const { emitWarning } = process;
process.emitWarning = () => {};
/** @type {(name: string) => any} */
const internal = require;
/** @type {(name: string) => any} */
const binding = internal('internal/test/binding').internalBinding;
process.emitWarning = emitWarning;
for (const leaked of ['internalBinding', 'primordials']) Reflect.deleteProperty(globalThis, leaked);

/** While set, what is created belongs to the watcher and not to the script. */
let quiet = false;

/** @template T @param {() => T} action @returns {T} */
function quietly(action) {
  const was = quiet;
  quiet = true;
  try {
    return action();
  } finally {
    quiet = was;
  }
}

/**
 * Replaces a function by one that goes through a hook, and keeps its properties.
 * @param {any} owner @param {string | symbol} name
 * @param {(call: () => any, args: any[], self: any) => any} hook
 */
function intercept(owner, name, hook) {
  if (typeof owner?.[name] !== 'function') return;
  const value = new Proxy(owner[name], { apply: (real, self, args) => hook(() => Reflect.apply(real, self, args), args, self) });
  Object.defineProperty(owner, name, { value, writable: true, configurable: true, enumerable: Object.hasOwn(owner, name) && Object.prototype.propertyIsEnumerable.call(owner, name) });
}

const { constructor: Builtin } = internal('internal/modules/helpers').loadBuiltinModule('path', 'path');

/** Changes one of Node's own modules before another takes its exports. @param {string} id @param {(exports: any) => void} change */
function whenLoaded(id, change) {
  const builtin = Builtin.map.get(id);
  if (builtin.loaded) return change(builtin.exports);
  builtin.compileForInternalLoader = () => {
    delete builtin.compileForInternalLoader;
    change(builtin.compileForInternalLoader());
    return builtin.exports;
  };
}

const { wait } = Atomics;
const asleep = new Int32Array(new SharedArrayBuffer(4));

module.exports = {
  internal,
  binding,
  Builtin,
  intercept,
  whenLoaded,
  quietly,
  isQuiet: () => quiet,
  realNow: performance.now.bind(performance),
  /** @param {number} ms */
  sleep: (ms) => void wait(asleep, 0, 0, ms),
};
