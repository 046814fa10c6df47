// Helpers that wrap functions and properties with hooks. `quietly` and `isQuiet` let a hook tell loopspec's own calls
// from the calls of the user's script.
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

/**
 * Runs an action with Node's warnings turned off. Node warns when its internals are used, and that warning would become
 * part of the script's output.
 * @template T
 * @param {() => T} action
 * @returns {T}
 */
function withoutWarnings(action) {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return action();
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** @param {any} owner @param {string | symbol} name @param {ProxyHandler<any>} traps */
function replaceByProxy(owner, name, traps) {
  if (typeof owner?.[name] !== 'function') return;
  const enumerable = Object.prototype.propertyIsEnumerable.call(owner, name);
  const real = owner[name];
  const value = new Proxy(real, traps);
  Object.defineProperty(owner, name, { value, writable: true, configurable: true, enumerable });
  if (real.prototype?.constructor === real) Reflect.defineProperty(real.prototype, 'constructor', { value });
}

/**
 * Sends every call of `owner[name]` through a hook, which may change `args` before it makes the real call. Does nothing
 * if this version of Node has no such function.
 * @param {any} owner
 * @param {string | symbol} name
 * @param {(call: () => any, args: any[], self: any) => any} hook
 */
function intercept(owner, name, hook) {
  replaceByProxy(owner, name, { apply: (real, self, args) => hook(() => Reflect.apply(real, self, args), args, self) });
}

/**
 * Tells a listener of each call of a function, just before the call.
 * @param {any} owner @param {string | symbol} name @param {(args: any[], self: any) => unknown} listener
 */
function beforeCall(owner, name, listener) {
  intercept(owner, name, (call, args, self) => {
    listener(args, self);
    return call();
  });
}

/**
 * Like `intercept`, for a function that makes system calls. If the function throws, the error's stack is captured
 * again, starting at the caller. Otherwise our hooks' frames could use up the stack trace limit, and push out the
 * script's frames.
 * @param {any} owner
 * @param {string} name
 * @param {(call: () => any, args: any[]) => any} hook
 */
function interceptSystemCall(owner, name, hook) {
  /** @param {Function} real @param {unknown} self @param {any[]} args */
  function apply(real, self, args) {
    try {
      return hook(() => Reflect.apply(real, self, args), args);
    } catch (error) {
      if (error instanceof Error) Error.captureStackTrace(error, apply);
      throw error;
    }
  }
  replaceByProxy(owner, name, { apply });
}

/**
 * Like `intercept`, for calls with `new`.
 * @param {any} owner
 * @param {string} name
 * @param {(create: () => any, args: any[]) => any} hook
 */
function interceptNew(owner, name, hook) {
  replaceByProxy(owner, name, {
    construct: (real, args, target) => hook(() => Reflect.construct(real, args, target), args),
  });
}

/**
 * Like `intercept`, for reading a property that has a getter.
 * @param {any} owner
 * @param {string} name
 * @param {(get: () => any, self: any) => any} hook
 */
function interceptGetter(owner, name, hook) {
  const get = Object.getOwnPropertyDescriptor(owner, name)?.get;
  if (!get) return;
  Object.defineProperty(owner, name, {
    get() {
      return hook(() => get.call(this), this);
    },
  });
}

module.exports = {
  /** The methods of a stream's handle that write. */
  STREAM_WRITES: [
    'writev',
    'writeBuffer',
    'writeUtf8String',
    'writeLatin1String',
    'writeAsciiString',
    'writeUcs2String',
  ],
  intercept,
  beforeCall,
  interceptSystemCall,
  interceptNew,
  interceptGetter,
  quietly,
  withoutWarnings,
  isQuiet: () => quiet,
};
