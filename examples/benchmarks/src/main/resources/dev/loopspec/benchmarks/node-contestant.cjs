'use strict';
// The process that runs the benchmark on Node. It reads lines of the form "workload count", runs each workload, and
// prints the nanoseconds that it took. Workloads.java does the same work on the Java loops.

const net = require('node:net');
const readline = require('node:readline');
const { Worker } = require('node:worker_threads');

const CONNECTIONS = 16;
const MESSAGE = Buffer.alloc(64);
const MINUTE_MS = 60_000;
const LOOPBACK = '127.0.0.1';

/** @typedef {(count: number, done: () => void) => void} Workload */

/** @type {Worker | undefined} */
let producer;

/** @type {(schedule: (callback: () => void) => unknown) => Workload} */
const chain = (schedule) => (count, done) => {
  const link = () => (--count === 0 ? done() : schedule(link));
  schedule(link);
};

/** @type {(schedule: (callback: () => void) => unknown) => Workload} */
const burst = (schedule) => (count, done) => {
  let left = count;
  const callback = () => --left === 0 && done();
  for (let n = 0; n < count; n++) schedule(callback);
};

/** @type {(delayOf: (n: number) => number) => Workload} */
const armAndCancel = (delayOf) => (count, done) => {
  const never = () => process.exit(1);
  const timers = new Array(count);
  for (let n = 0; n < count; n++) timers[n] = setTimeout(never, delayOf(n));
  for (let n = 0; n < count; n++) clearTimeout(timers[n]);
  setImmediate(done);
};

/** @type {(use: (port: number, close: () => void) => void) => void} */
function withEchoServer(use) {
  const server = net.createServer({ noDelay: true }, (socket) => {
    socket.on('data', (data) => socket.write(data));
  });
  server.listen(0, LOOPBACK, () => {
    use(/** @type {net.AddressInfo} */ (server.address()).port, () => server.close());
  });
}

/** @type {Workload} */
function echo(count, done) {
  withEchoServer((port, close) => {
    let busy = CONNECTIONS;
    for (let n = 0; n < CONNECTIONS; n++) {
      const socket = net.connect({ port, host: LOOPBACK, noDelay: true });
      let bytesLeft = Math.ceil(count / CONNECTIONS) * MESSAGE.length;
      socket.write(MESSAGE);
      socket.on('data', (data) => {
        bytesLeft -= data.length;
        if (bytesLeft > 0) {
          if (bytesLeft % MESSAGE.length === 0) socket.write(MESSAGE);
          return;
        }
        socket.end();
        if (--busy === 0) {
          done();
          close();
        }
      });
    }
  });
}

/** @type {Workload} */
function completions(count, done) {
  const worker = (producer ??= new Worker(
    `const { parentPort } = require('node:worker_threads');
     parentPort.on('message', (count) => { while (count-- > 0) parentPort.postMessage(0); });`,
    { eval: true },
  ));
  worker.postMessage(count);
  worker.on('message', () => {
    if (--count === 0) {
      worker.removeAllListeners('message');
      done();
    }
  });
}

/** @type {Record<string, Workload>} */
const WORKLOADS = {
  'immediate-chain': chain(setImmediate),
  'immediate-chain-listening': (count, done) =>
    withEchoServer((_port, close) =>
      chain(setImmediate)(count, () => {
        done();
        close();
      }),
    ),
  'immediate-burst': burst(setImmediate),
  'tick-chain': chain(process.nextTick),
  'microtask-chain': chain(queueMicrotask),
  'timers-fired': burst((callback) => setTimeout(callback, 1)),
  'timers-cancelled': armAndCancel((n) => MINUTE_MS + (n % 1000)),
  'timers-scattered': armAndCancel((n) => MINUTE_MS + ((n * 7919) % 1_000_003)),
  completions,
  'tcp-echo': echo,
};

readline
  .createInterface({ input: process.stdin })
  .on('line', (line) => {
    const [name, count] = line.split(' ');
    const start = process.hrtime.bigint();
    WORKLOADS[name](Number(count), () => console.log(String(process.hrtime.bigint() - start)));
  })
  .on('close', () => process.exit());
