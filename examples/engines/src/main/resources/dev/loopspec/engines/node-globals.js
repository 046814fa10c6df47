// Node's globals for GraalJS. This file only passes calls on to the Java event loop, which decides the order of all
// callbacks.

/** @typedef {(...values: any[]) => unknown} Callback */

(/** @param {Record<string, Callback>} host GraalOnTheLoop's exported methods */ (host) => {
  'use strict';

  class Handle {
    #handle;
    #isRef = true;
    /** @param {unknown} handle */
    constructor(handle) { this.#handle = handle; }
    ref() { host.change(this.#handle, 'ref'); this.#isRef = true; return this; }
    unref() { host.change(this.#handle, 'unref'); this.#isRef = false; return this; }
    hasRef() { return this.#isRef; }
    refresh() { host.change(this.#handle, 'refresh'); return this; }
    close() { host.change(this.#handle, 'cancel'); return this; }
  }

  /**
   * The active timers that the script has converted to numbers, so that it can clear them by number.
   * @type {Map<string, Timer>}
   */
  const timersById = new Map();
  let lastId = 0;

  class Timer extends Handle {
    #id = ++lastId;
    #isLive = true;
    /** @param {Callback} callback @param {number} delay @param {boolean} repeats @param {unknown[]} values */
    constructor(callback, delay, repeats, values) {
      super(host.timer(() => {
        this.#setLive(repeats);
        callback.apply(this, values);
      }, delay, repeats));
    }
    refresh() { this.#isLive = true; return super.refresh(); }
    close() { this.#setLive(false); return super.close(); }
    [Symbol.toPrimitive]() {
      if (this.#isLive) timersById.set(String(this.#id), this);
      return this.#id;
    }
    /** @param {boolean} isLive */
    #setLive(isLive) {
      this.#isLive = isLive;
      if (!isLive) timersById.delete(String(this.#id));
    }
  }

  /**
   * Throws if the callback is not a function. As in Node, this happens when the callback is scheduled, not when it
   * runs.
   * @param {unknown} callback
   * @returns {Callback}
   */
  function checked(callback) {
    if (typeof callback !== 'function') throw new TypeError('The "callback" argument must be of type function');
    return /** @type {Callback} */ (callback);
  }

  /** @param {unknown} callback @param {unknown[]} values */
  function bound(callback, values) {
    const run = checked(callback);
    return () => run(...values);
  }

  /** @param {boolean} repeats */
  const timer = (repeats) => (/** @type {unknown} */ callback, delay = 1, /** @type {unknown[]} */ ...values) =>
    new Timer(checked(callback), delay * 1, repeats, values);
  /** @param {unknown} handle */
  const clear = (handle) => void (handle instanceof Handle ? handle : timersById.get(String(handle)))?.close();

  /** @type {Record<string, {listener: Callback, once: boolean}[]>} */
  const listeners = {};
  /** @param {string} event @param {unknown[]} values @returns {boolean} whether anything listened */
  function emit(event, ...values) {
    const now = listeners[event] ?? [];
    listeners[event] = now.filter(({ once }) => !once);
    now.forEach(({ listener }) => listener(...values));
    return now.length > 0;
  }
  /** @param {boolean} once */
  const listen = (once) => (/** @type {string} */ event, /** @type {Callback} */ listener) => {
    listeners[event] = [...(listeners[event] ?? []), { listener, once }];
    if (event === 'unhandledRejection') {
      host.onUnhandledRejection((/** @type {unknown} */ reason, /** @type {unknown} */ promise) => emit(event, reason, promise) || error(reason, true));
    }
    return process;
  };

  let exiting = false;
  /** @param {number} status */
  function exit(status) {
    if (exiting) return;
    exiting = true;
    emit('exit', status);
  }
  /** @param {any} thrown @param {boolean} isRejection */
  function error(thrown, isRejection) {
    if (emit('uncaughtException', thrown, isRejection ? 'unhandledRejection' : 'uncaughtException')) return;
    exit(1);
    host.halt(`Uncaught ${thrown?.stack ?? thrown}`);
  }

  const process = {
    nextTick: (/** @type {Callback} */ callback, /** @type {unknown[]} */ ...values) => void host.tick(bound(callback, values)),
    on: listen(false),
    once: listen(true),
    off(/** @type {string} */ event, /** @type {Callback} */ listener) {
      listeners[event] = (listeners[event] ?? []).filter((one) => one.listener !== listener);
      return process;
    },
    exit(status = 0) {
      exit(status);
      host.halt(status ? `exit status ${status}` : '');
    },
  };

  const start = Number(host.now());
  Object.assign(globalThis, {
    setTimeout: timer(false),
    setInterval: timer(true),
    setImmediate: (/** @type {Callback} */ callback, /** @type {unknown[]} */ ...values) => new Handle(host.immediate(bound(callback, values))),
    clearTimeout: clear,
    clearInterval: clear,
    clearImmediate: clear,
    queueMicrotask: (/** @type {Callback} */ callback) => void host.microtask(checked(callback)),
    performance: { now: () => Number(host.now()) - start },
    process,
  });
  console.log = (...values) => void host.print(values.map(String).join(' '));

  return {
    error,
    handled: (/** @type {unknown} */ promise) => emit('rejectionHandled', promise),
    beforeExit: () => emit('beforeExit', 0),
    exit: () => exit(0),
  };
});
