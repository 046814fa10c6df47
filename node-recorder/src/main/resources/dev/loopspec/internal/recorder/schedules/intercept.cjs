// Wraps functions and properties, and tells our own calls from the script's.
'use strict';

/** While this is set, whatever is called or created belongs to loopspec and not to the script. */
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

/** @param {any} owner @param {string | symbol} name @param {ProxyHandler<any>} traps */
function replaceByProxy(owner, name, traps) {
  if (typeof owner?.[name] !== 'function') return;
  const enumerable = Object.prototype.propertyIsEnumerable.call(owner, name);
  Object.defineProperty(owner, name, { value: new Proxy(owner[name], traps), writable: true, configurable: true, enumerable });
}

/**
 * Sends the calls of a function through a hook, which may change `args` before it makes the real call.
 * It does nothing if this version of Node has no such function.
 * @param {any} owner @param {string | symbol} name
 * @param {(call: () => any, args: any[], self: any) => any} hook
 */
function intercept(owner, name, hook) {
  replaceByProxy(owner, name, { apply: (real, self, args) => hook(() => Reflect.apply(real, self, args), args, self) });
}

/** The same for `new`. @param {any} owner @param {string} name @param {(create: () => any, args: any[]) => any} hook */
function interceptNew(owner, name, hook) {
  replaceByProxy(owner, name, { construct: (real, args, target) => hook(() => Reflect.construct(real, args, target), args) });
}

/** The same for reading a property that has a getter. @param {any} owner @param {string} name @param {(get: () => any, self: any) => any} hook */
function interceptGetter(owner, name, hook) {
  const get = Object.getOwnPropertyDescriptor(owner, name)?.get;
  if (!get) return;
  Object.defineProperty(owner, name, {
    get() {
      return hook(() => get.call(this), this);
    },
  });
}

module.exports = { intercept, interceptNew, interceptGetter, quietly, isQuiet: () => quiet };
