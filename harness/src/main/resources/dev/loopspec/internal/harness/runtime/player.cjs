// Runs one scenario, which is a test program in the form of data, and prints each event in a line that begins with
// "@loopspec". It is written in ECMAScript 5 so that any engine can run it. It loads only the modules that the scenario
// needs, because in some runtimes loading a module changes the order of callbacks.
'use strict';

/**
 * What a callback does in one of its runs, as a flat list of steps. Each step is a letter and a number. W blocks for
 * that many milliseconds, and X exits. For the other letters, the number is the id of a callback: S schedules it,
 * C cancels it, F refreshes it, R refs it and U unrefs it.
 * @typedef {any[]} Run
 */
/** @typedef {[kind: string, delay: number, ...runs: Run[]]} Callback */
/**
 * @typedef {object} Job
 * @property {Callback[]} callbacks
 * @property {boolean} handlesErrors
 * @property {boolean} handlesRejections
 * @property {number[]} [bodies] for each callback, the id of the first callback that shares its function
 */
/**
 * @typedef {object} Host
 * @property {(line: string) => void} print
 * @property {() => number} now returns the time in nanoseconds
 * @property {number} grain the clock's resolution: the true time can be this far ahead of `now`
 * @property {(ms: number) => void} [sleep]
 * @property {(body: () => void) => unknown} [afterAwait]
 * @property {(kind: string, id: number) => void} [listen] if present, is used in place of `process.on` for 'exit' and 'beforeExit'
 * @property {Record<'ready' | 'pending' | 'close', (body: () => void, mayThrow?: boolean) => void>} [sources] cheaper ways to queue these kinds of callback
 * @property {(count: number, time: number) => boolean} [holdsBack] whether this many events may stay buffered at this time
 */

/** @param {Job} scenario @param {Host} host */
function player(scenario, host) {
  var KIND = /** @type {const} */ (0);
  var DELAY = /** @type {const} */ (1);
  var FIRST_RUN = 2;
  var NOT_SCHEDULED = {};
  var NO_SOCKET = './loopspec-no-such-socket';
  var callbacks = scenario.callbacks;
  var bodies = scenario.bodies;
  var sources = host.sources || { ready: ready, pending: pending, close: close };
  var scenarioThrows = callbacks.some(function (callback) {
    return callback[KIND] === 'error';
  });
  var isLarge = callbacks.length > 3000;
  var measures = callbacks.length <= 5 && typeof process === 'object' && typeof process.cpuUsage === 'function';
  /** The events that have not been printed yet, in the form that Transcript.java describes. @type {(string | number)[]} */
  var events = [];
  var lastTime = 0;
  var runs = callbacks.map(function () {
    return 0;
  });
  /** @type {any[]} */
  var handles = callbacks.map(function () {
    return NOT_SCHEDULED;
  });
  /** @type {Record<number, {waiting: number[], latest: number, body: () => void, reason?: Error}>} */
  var shared = {};
  /** @type {NodeJS.CpuUsage | null} */
  var cpuAtEnd = null;
  var over = false;

  function noop() {}

  /** @param {string} [state] a letter for the player's state */
  function flush(state) {
    if (state) events.push(state);
    var line = '@loopspec ' + events.join();
    events = [];
    host.print(line);
  }

  /** Prints the events now, because the loop may hang or end before there is another chance. */
  function report() {
    if (!host.holdsBack || !host.holdsBack(events.length, lastTime)) flush();
  }

  /** @param {string} letter @param {number} id @param {number} time @param {number} took */
  function note(letter, id, time, took) {
    events.push(letter, id, time - lastTime, took);
    lastTime = time;
  }

  /** @param {any} error an unexpected error, which the scenario did not throw on purpose */
  function fail(error) {
    over = true;
    host.print(String(error) + '\n' + (error && error.stack ? error.stack : ''));
    flush('f');
  }

  /** @param {number} id */
  function run(id) {
    if (over) return;
    // A coarse clock gives only a range for the true time. Record the latest possible time for a callback's start, and
    // (below) the earliest possible time for its end.
    note('B', id, host.now() + host.grain, 0);
    if (cpuAtEnd) {
      var used = process.cpuUsage(cpuAtEnd);
      events.push('i', (used.user + used.system) * 1000);
      cpuAtEnd = null;
    }
    if (!isLarge) report();
    var steps = /** @type {Run} */ (callbacks[id][FIRST_RUN + runs[id]++] || []);
    var thrown = null;
    try {
      for (var index = 0; index < steps.length && steps[index] !== 'X'; index += 2) {
        thrown = perform(steps[index], steps[index + 1]);
        if (index % 2000 === 1998) report();
      }
    } catch (error) {
      fail(error);
      return;
    }
    var exits = index < steps.length;
    if (exits) note('X', id, host.now(), 0);
    note('E', id, host.now(), 0);
    report();
    if (exits) process.exit();
    if (measures) cpuAtEnd = process.cpuUsage();
    if (thrown) throw thrown;
  }

  /** @param {number} ms */
  function block(ms) {
    var end = host.now() + ms * 1e6 + host.grain;
    if (host.sleep) host.sleep(ms);
    while (host.now() < end);
  }

  /** @param {string} letter @param {number} id @returns {Error | null} the error that the callback must throw, if any */
  function perform(letter, id) {
    if (letter === 'W') block(id);
    if (letter === 'W' || (letter !== 'S' && handles[id] === NOT_SCHEDULED)) return null;
    var from = host.now();
    // The event is recorded before the call, so that it comes before any callback that the call runs inline.
    note(letter, id, from, host.grain);
    var noted = events;
    var took = noted.length - 1;
    if (letter === 'S') handles[id] = schedule(id);
    else if (letter === 'C') cancel(id);
    else handles[id][letter === 'F' ? 'refresh' : letter === 'R' ? 'ref' : 'unref']();
    noted[took] = host.now() + host.grain - from;
    return callbacks[id][KIND] === 'error' ? handles[id] : null;
  }

  /** @param {() => void} body */
  function errorFor(body) {
    /** @type {Error & {handler?: () => void}} */
    var error = new Error('thrown on purpose by a scenario');
    error.handler = body;
    return error;
  }

  /** @param {number} id @returns {unknown} its handle */
  function schedule(id) {
    var group = bodies ? share(id, bodies[id]) : null;
    var body = group
      ? group.body
      : function () {
          run(id);
        };
    switch (callbacks[id][KIND]) {
      case 'timeout':
        return setTimeout(body, callbacks[id][DELAY]);
      case 'interval':
        return setInterval(body, callbacks[id][DELAY]);
      case 'immediate':
        return setImmediate(body);
      case 'tick':
        return process.nextTick(body);
      case 'microtask':
        return queueMicrotask(body);
      case 'reaction':
        return Promise.resolve().then(body);
      case 'await':
        return host.afterAwait && host.afterAwait(body);
      case 'ready':
        return sources.ready(body);
      case 'io':
      case 'socket':
        return require('fs').stat('.', body);
      case 'pending':
        return sources.pending(body);
      case 'close':
        return sources.close(body, scenarioThrows && throws(id));
      case 'error':
        return errorFor(body);
      case 'rejection':
        return Promise.reject(group ? (group.reason = group.reason || errorFor(body)) : errorFor(body));
      case 'before-exit':
        return host.listen ? host.listen('before-exit', id) : process.on('beforeExit', body);
      default:
        return host.listen ? host.listen('exit', id) : process.on('exit', body);
    }
  }

  /** @param {number} id */
  function cancel(id) {
    var kind = callbacks[id][KIND];
    if (kind === 'rejection') handles[id]['catch'](noop);
    else if (kind === 'immediate') clearImmediate(handles[id]);
    else if (kind === 'interval' && typeof clearInterval === 'function') clearInterval(handles[id]);
    else clearTimeout(handles[id]);
    var group = bodies && shared[bodies[id]];
    if (group && group.waiting.indexOf(id) >= 0) group.latest = group.waiting.splice(group.waiting.indexOf(id), 1)[0];
  }

  /**
   * Schedules one function for several callbacks. Each time that it runs, it counts as the callback that Node would run
   * next.
   * @param {number} id
   * @param {number} first the first callback that has this function
   */
  function share(id, first) {
    var group = (shared[first] = shared[first] || {
      waiting: [],
      latest: id,
      body: function () {
        run((group.latest = group.waiting.shift() || group.latest));
      },
    });
    group.waiting[callbacks[id][KIND] === 'close' ? 'unshift' : 'push'](id);
    return group;
  }

  /** @param {number} id */
  function throws(id) {
    return /** @type {Run[]} */ (callbacks[id].slice(FIRST_RUN)).some(function (steps) {
      return steps[steps.length - 2] === 'S' && callbacks[steps[steps.length - 1]][KIND] === 'error';
    });
  }

  /** Bun gives ports their `on` method only once this module is loaded. */
  function channel() {
    return new (require('worker_threads').MessageChannel)();
  }

  /** @param {() => void} body */
  function ready(body) {
    var ports = channel();
    ports.port1.on('message', function () {
      ports.port1.close();
      body();
    });
    ports.port2.postMessage(0);
  }

  /** @param {() => void} body */
  function pending(body) {
    var socket = require('net')
      .connect(NO_SOCKET)
      .on('error', scenario.handlesErrors ? noop : body);
    var destroy = socket.destroy;
    if (!scenario.handlesErrors) return;
    // The body has to run in the pending phase. The socket's 'error' event comes from a tick, and after an uncaught
    // exception Node may postpone ticks to another phase. So run the body from the socket's destroy() instead, which
    // Node calls in the pending phase itself.
    socket.destroy = function () {
      socket.destroy = destroy;
      try {
        body();
      } finally {
        socket.destroy();
      }
      return socket;
    };
  }

  /** @param {() => void} body @param {boolean} mayThrow whether the body may throw; a MessagePort would rethrow that error from a tick */
  function close(body, mayThrow) {
    if (mayThrow) require('net').connect(NO_SOCKET).on('error', noop).on('close', body).destroy();
    else channel().port1.on('close', body).close();
  }

  /** @param {any} error */
  function handle(error) {
    if (error && error.handler) error.handler();
    else fail(error);
  }

  /** @param {unknown} promise a promise that got a `catch` after it had been reported as unhandled */
  function handledLate(promise) {
    callbacks.forEach(function (callback, id) {
      if (handles[id] === promise && callback.length > FIRST_RUN + 1) run(id);
    });
  }

  /** @param {number} id @returns {any} the callback's handle, or undefined if it was never scheduled */
  function handleOf(id) {
    return handles[id] === NOT_SCHEDULED ? undefined : handles[id];
  }

  function begin() {
    /** @type {Record<string, string>} */
    var modules = { ready: 'worker_threads', close: 'worker_threads', io: 'fs', socket: 'fs', pending: 'net' };
    var hearsOfLateHandling = false;
    callbacks.forEach(function (callback, id) {
      // Load the modules before the run begins. Loading takes milliseconds, which would spoil the timing, and Deno runs
      // ticks while it loads.
      if (scenarioThrows && callback[KIND] === 'close' && throws(id)) require('net');
      if (modules[callback[KIND]]) require(modules[callback[KIND]]);
      modules[callback[KIND]] = '';
      hearsOfLateHandling = hearsOfLateHandling || (callback[KIND] === 'rejection' && callback.length > FIRST_RUN + 1);
    });
    if (scenario.handlesErrors) process.on('uncaughtException', handle);
    if (scenario.handlesRejections) process.on('unhandledRejection', handle);
    if (hearsOfLateHandling) process.on('rejectionHandled', handledLate);
    flush();
    run(0);
  }

  return {
    begin: begin,
    run: run,
    flush: flush,
    handleOf: handleOf,
    stop: function () {
      over = true;
    },
  };
}

if (typeof module === 'object' && module) module.exports = { player: player };
