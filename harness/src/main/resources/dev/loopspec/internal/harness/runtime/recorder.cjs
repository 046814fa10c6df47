// Plays many scenarios in one process. It reads each as one line of JSON from standard input, and appends the events to
// the file that its argument names. The first scenario is played as the main script. Each later one is started from
// 'beforeExit', when the loop is idle. The syntax is that of Node 10, because the kit must be able to check Node 10
// too.
'use strict';
const fs = require('fs');
const { player } = require('./player.cjs');

/** @typedef {import('./player.cjs').Job} Job */

const LARGE = 3000;
const noop = () => {};
const asleep = new Int32Array(new SharedArrayBuffer(4));
const origin = process.hrtime()[0];

/** @returns {number} nanoseconds */
function now() {
  const [seconds, nanos] = process.hrtime();
  return (seconds - origin) * 1e9 + nanos;
}

/** @param {number} ms */
const sleep = (ms) => void Atomics.wait(asleep, 0, 0, ms);

const eventFile = fs.openSync(process.argv[2], 'a');
let printedAt = 0;
/** @param {string} line */
function print(line) {
  fs.writeSync(eventFile, `${line}\n`);
  printedAt = now();
}

/** Sends the kit a short message. It starts a new line, since the runtime may have printed half of one. @param {string} message */
function tell(message) {
  fs.writeSync(1, `\n@loopspec ${message}\n`);
}

/** @returns {Job | null} */
function receive() {
  const chunks = [];
  for (;;) {
    const chunk = Buffer.allocUnsafe(chunks.length === 0 ? 4000 : 65536);
    const size = fs.readSync(0, chunk, 0, chunk.length, null);
    if (size === 0) return null;
    chunks.push(chunk.subarray(0, size));
    if (chunk[size - 1] === 10) return JSON.parse(Buffer.concat(chunks).toString());
  }
}

let exiting = false;

class Play {
  /** @param {Job} job */
  constructor(job) {
    const { callbacks } = job;
    this.callbacks = callbacks;
    /**
     * The scenario's handlers for 'exit' and 'beforeExit'. The recorder needs those events itself, so its own listeners
     * call these.
     * @type {Record<string, number>}
     */
    this.hooks = {};
    this.player = player(job, {
      print,
      now,
      grain: 0,
      sleep,
      afterAwait: async (body) => {
        await Promise.resolve();
        body();
      },
      // A large run buffers its events, but only briefly, so that we can still see how far it got if it hangs.
      holdsBack: (count, time) => !exiting && callbacks.length > LARGE && count < 8000 && time - printedAt < 5e6,
      // light-handles.cjs uses Node's internals. That is safe, because only Node runs large scenarios in this script.
      // On any other runtime, the kit starts a separate process for each large scenario.
      sources: callbacks.length > LARGE ? require('./light-handles.cjs') : undefined,
      listen: (kind, id) => void (this.hooks[kind] = id),
    });
  }

  /** Removes the scenario's timers and listeners, so that they cannot affect the next scenario. */
  end() {
    this.player.stop();
    this.callbacks.forEach(([kind, delay], id) => {
      const handle = this.player.handleOf(id);
      if (!handle) return;
      if (kind === 'immediate' && global.clearImmediate !== undefined) clearImmediate(handle);
      if ((kind === 'timeout' || kind === 'interval') && global.clearTimeout !== undefined) {
        clearTimeout(handle);
        // Node keeps one list of timers for each delay. Clearing an unref'd timer leaves its empty list behind, which
        // would affect the next scenario. Setting and clearing a ref'd timer with the same delay removes that list.
        clearTimeout(setTimeout(noop, delay));
      }
    });
    ['uncaughtException', 'unhandledRejection', 'rejectionHandled'].forEach((event) =>
      process.removeAllListeners(event),
    );
    this.player.flush();
    tell('idle');
  }
}

/** @type {Play | null} */
let play = null;
let reused = false;

function playNext() {
  const job = receive();
  play = job && new Play(job);
  if (!play) return;
  // If the scenario schedules only ticks and microtasks, 'beforeExit' would not come again and the process would end.
  // So keep the loop alive for one more turn.
  if (play.callbacks.every(([kind]) => /^(main|tick|microtask|reaction|await)$/.test(kind)) && reused)
    setImmediate(noop);
  reused = true;
  play.player.begin();
}

process.removeAllListeners('warning');
process.on('beforeExit', () => {
  if (!play || play.hooks.exit || play.hooks['before-exit']) {
    if (play && play.hooks['before-exit']) play.player.run(play.hooks['before-exit']);
    return;
  }
  play.end();
  playNext();
});
process.on('exit', () => {
  exiting = true;
  if (!play) return;
  play.player.flush('x');
  if (play.hooks.exit) play.player.run(play.hooks.exit);
});
tell(`hello ${JSON.stringify({ versions: process.versions, system: `${process.platform}-${process.arch}` })}`);
playNext();
