// Plays scenarios in one process, one JSON line each from standard input, and appends their events to the file that its argument names.
// The first is played as the main script and each later one from 'beforeExit', on an idle loop.
// It keeps to the syntax of Node 10, which is one of the runtimes that it has to show at fault.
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
    /** The recorder has listeners of its own for these events. @type {Record<string, number>} */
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
      // A large run must still show how far it got if it hangs.
      holdsBack: (count, time) => !exiting && callbacks.length > LARGE && count < 8000 && time - printedAt < 5e6,
      // Only real Node is given large scenarios here. Any other runtime gets a process for each.
      sources: callbacks.length > LARGE ? require('./light-handles.cjs') : undefined,
      listen: (kind, id) => void (this.hooks[kind] = id),
    });
  }

  /** Leaves nothing behind for the next scenario. */
  end() {
    this.player.stop();
    this.callbacks.forEach(([kind, delay], id) => {
      const handle = this.player.handleOf(id);
      if (!handle) return;
      if (kind === 'immediate' && global.clearImmediate !== undefined) clearImmediate(handle);
      if ((kind === 'timeout' || kind === 'interval') && global.clearTimeout !== undefined) {
        clearTimeout(handle);
        // A cleared unref'd timer leaves its list behind; a ref'd one takes it along.
        clearTimeout(setTimeout(noop, delay));
      }
    });
    ['uncaughtException', 'unhandledRejection', 'rejectionHandled'].forEach((event) => process.removeAllListeners(event));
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
  // With nothing for any phase, the process would end here and have to be started again.
  if (play.callbacks.every(([kind]) => /^(main|tick|microtask|reaction|await)$/.test(kind)) && reused) setImmediate(noop);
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
