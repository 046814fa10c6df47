// Plays one scenario, and prints what happens as "@loopspec" lines.
// It is ECMAScript 5, and touches nothing that the scenario does not need: in some runtimes that changes the order.
'use strict';

/** @typedef {Record<string, any>} Step */
/** @typedef {{kind: string, delay?: number, runs: Step[][]}} Callback */
/** @typedef {{callbacks: Callback[], handlesErrors?: boolean, handlesRejections?: boolean}} Scenario */
/**
 * @typedef {object} Host
 * @property {(line: string) => void} print
 * @property {() => number} now nanoseconds
 * @property {number} grain how far the true time can be ahead of that
 * @property {(ms: number) => void} [sleep]
 * @property {(body: () => void) => unknown} [afterAwait]
 * @property {(kind: string, id: number) => void} [listen] in place of `process.on` for 'exit' and 'beforeExit'
 * @property {(count: number) => boolean} [holdsBack] whether so many events may stay unprinted for now
 */

/** @param {Scenario} scenario @param {number[] | null} bodies for each callback, the first with the same function @param {Host} host */
function player(scenario, bodies, host) {
  /** @type {Record<string, number>} */
  var TYPES = { begin: 0, end: 2, schedule: 3, cancel: 4, refresh: 5, ref: 6, unref: 7, exit: 8 };
  var NO_SOCKET = './loopspec-no-such-socket';
  var callbacks = scenario.callbacks;
  var isLarge = callbacks.length > 3000;
  var measures = callbacks.length <= 5 && typeof process === 'object' && typeof process.cpuUsage === 'function';
  /** @type {string[]} */
  var events = [];
  /** @type {Record<number, number>} */
  var runs = {};
  /** @type {Record<number, any>} */
  var handles = {};
  /** @type {Record<number, {waiting: number[], latest: number, body: () => void, reason?: Error}>} */
  var shared = {};
  /** @type {NodeJS.CpuUsage | null} */
  var cpuAtEnd = null;
  var over = false;

  function noop() {}

  /** @param {string} [word] */
  function flush(word) {
    var line = '@loopspec ' + events.concat(word || []).join();
    events = [];
    host.print(line);
  }

  /** There may be no later chance: the loop may hang, or end. */
  function report() {
    if (!host.holdsBack || !host.holdsBack(events.length)) flush();
  }

  /** @param {any} error one that is not the scenario's own */
  function fail(error) {
    over = true;
    host.print(String(error) + '\n' + (error && error.stack ? error.stack : ''));
    flush('failed');
  }

  /** @param {number} id */
  function run(id) {
    if (over) return;
    // A start is judged by the latest that it can have been, and an end by the earliest.
    events.push('0 ' + id + ' ' + (host.now() + host.grain) + ' 0');
    if (cpuAtEnd) {
      var used = process.cpuUsage(cpuAtEnd);
      events.push('cpu ' + (used.user + used.system) * 1000);
      cpuAtEnd = null;
    }
    if (!isLarge) report();
    var count = runs[id] || 0;
    runs[id] = count + 1;
    var steps = callbacks[id].runs[count] || [];
    var thrown = null;
    try {
      for (var index = 0; index < steps.length && !('exit' in steps[index]); index++) {
        thrown = perform(steps[index]);
        if (index % 1000 === 999) report();
      }
    } catch (error) {
      fail(error);
      return;
    }
    var exits = steps.length > 0 && 'exit' in steps[steps.length - 1];
    if (exits) events.push('8 ' + id + ' ' + host.now() + ' 0');
    events.push('2 ' + id + ' ' + host.now() + ' 0');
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

  /** @param {Step} step @returns {Error | null} what to throw at the end */
  function perform(step) {
    var op = Object.keys(step)[0];
    var id = step[op];
    if (op === 'block') block(id);
    if (!TYPES[op] || (op !== 'schedule' && !(id in handles))) return null;
    var kind = callbacks[id].kind;
    var from = host.now();
    var noted = events;
    // Noted before the call, so that it precedes whatever the call itself runs.
    var index = noted.push(TYPES[op] + ' ' + id + ' ' + from + ' ' + host.grain) - 1;
    if (op === 'schedule') handles[id] = schedule(id);
    else if (op === 'cancel') cancel(id);
    else handles[id][op]();
    noted[index] = TYPES[op] + ' ' + id + ' ' + from + ' ' + (host.now() + host.grain - from);
    return kind === 'error' ? handles[id] : null;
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
    var body = group ? group.body : function () { run(id); };
    switch (callbacks[id].kind) {
      case 'timeout': return setTimeout(body, callbacks[id].delay);
      case 'interval': return setInterval(body, callbacks[id].delay);
      case 'immediate': return setImmediate(body);
      case 'tick': return process.nextTick(body);
      case 'microtask': return queueMicrotask(body);
      case 'reaction': return Promise.resolve().then(body);
      case 'await': return host.afterAwait && host.afterAwait(body);
      case 'ready': return ready(body);
      case 'io':
      case 'socket': return require('fs').stat('.', body);
      case 'pending': return pending(body);
      case 'close': return close(body, throws(id));
      case 'error': return errorFor(body);
      case 'rejection': return Promise.reject(group ? (group.reason = group.reason || errorFor(body)) : errorFor(body));
      case 'before-exit': return host.listen ? host.listen('before-exit', id) : process.on('beforeExit', body);
      default: return host.listen ? host.listen('exit', id) : process.on('exit', body);
    }
  }

  /** @param {number} id */
  function cancel(id) {
    var kind = callbacks[id].kind;
    if (kind === 'rejection') handles[id]['catch'](noop);
    else if (kind === 'immediate') clearImmediate(handles[id]);
    else if (kind === 'interval' && typeof clearInterval === 'function') clearInterval(handles[id]);
    else clearTimeout(handles[id]);
    var group = bodies && shared[bodies[id]];
    if (group && group.waiting.indexOf(id) >= 0) group.latest = group.waiting.splice(group.waiting.indexOf(id), 1)[0];
  }

  /**
   * One function for several callbacks. A run of it counts as the one that Node would run next.
   * @param {number} id @param {number} first the first callback that has this function
   */
  function share(id, first) {
    var group = (shared[first] = shared[first] || {
      waiting: [],
      latest: id,
      body: function () { run((group.latest = group.waiting.shift() || group.latest)); },
    });
    group.waiting[callbacks[id].kind === 'close' ? 'unshift' : 'push'](id);
    return group;
  }

  /** @param {number} id */
  function throws(id) {
    return callbacks[id].runs.some(function (steps) {
      return steps.some(function (step) { return step.schedule && callbacks[step.schedule].kind === 'error'; });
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
    var socket = require('net').connect(NO_SOCKET).on('error', scenario.handlesErrors ? noop : body);
    var destroy = socket.destroy;
    if (!scenario.handlesErrors) return;
    // An 'error' listener is a tick, which shows once a drain is deferred.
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

  /** @param {() => void} body @param {boolean} mayThrow a port would throw the error again from a tick */
  function close(body, mayThrow) {
    if (mayThrow) require('net').connect(NO_SOCKET).on('error', noop).on('close', body).destroy();
    else channel().port1.on('close', body).close();
  }

  /** @param {any} error */
  function handle(error) {
    if (error && error.handler) error.handler();
    else fail(error);
  }

  /** @param {unknown} promise one that was handled after its report */
  function handledLate(promise) {
    callbacks.forEach(function (callback, id) {
      if (handles[id] === promise && callback.runs.length > 1) run(id);
    });
  }

  function begin() {
    /** @type {Record<string, string>} */
    var modules = { ready: 'worker_threads', close: 'worker_threads', io: 'fs', socket: 'fs', pending: 'net' };
    var hearsOfLateHandling = false;
    callbacks.forEach(function (callback, id) {
      // Loading takes milliseconds, which would blur the run, and Deno runs ticks meanwhile.
      if (callback.kind === 'close' && throws(id)) require('net');
      if (modules[callback.kind]) require(modules[callback.kind]);
      modules[callback.kind] = '';
      hearsOfLateHandling = hearsOfLateHandling || (callback.kind === 'rejection' && callback.runs.length > 1);
    });
    if (scenario.handlesErrors) process.on('uncaughtException', handle);
    if (scenario.handlesRejections) process.on('unhandledRejection', handle);
    if (hearsOfLateHandling) process.on('rejectionHandled', handledLate);
    flush();
    run(0);
  }

  return { begin: begin, run: run, flush: flush, handles: handles, stop: function () { over = true; } };
}

if (typeof module === 'object' && module) module.exports = { player: player };
