// The keeper starts each run of a script. After the run, it kills the run's processes and restores the files that the
// run changed. It reads one request per line from the JVM, and answers each request with one line. The keeper is a
// separate process so that it can still clean up if the JVM is killed.
'use strict';
const { spawn } = require('child_process');
const fs = require('fs');
const { constants } = require('os');
const { join } = require('path');
const journal = require('./journal.cjs');

/** @typedef {'controlled' | 'plain' | 'unguarded'} Mode */
/** @typedef {{mode: Mode, orders: string, limitMs: number, mostBytes: number}} Request */
/** @typedef {{child: import('child_process').ChildProcess, files: string, exit: Promise<number>}} Run */

const HAS_GROUPS = process.platform !== 'win32';
const STARTED_AHEAD = 2;
const LOOK_EVERY_MS = 50;
const [, , role, ...scriptAndArguments] = process.argv;

/**
 * Node processes that were started in advance to save time. Each has loaded control.cjs, and is waiting for the
 * instructions for its run.
 * @type {Run[]}
 */
const waiting = [];
let started = 0;
let stopRun = () => {};

/** @param {Mode} mode @returns {Run} */
function start(mode) {
  const files = join(__dirname, `run-${process.pid}-${++started}`);
  const isControlled = mode === 'controlled';
  const preload = {
    controlled: ['--expose-internals', '--require', join(__dirname, 'control.cjs')],
    plain: ['--require', join(__dirname, 'guard.cjs')],
    unguarded: [],
  };
  const streams = [
    fs.openSync(join(__dirname, 'stdin'), 'r'),
    fs.openSync(`${files}.out`, 'a'),
    fs.openSync(`${files}.${isControlled ? 'err' : 'out'}`, 'a'),
  ];
  const child = spawn(process.execPath, [...process.execArgv, ...preload[mode], ...scriptAndArguments], {
    detached: HAS_GROUPS,
    stdio: isControlled ? [...streams, 'pipe'] : streams,
    env: isControlled
      ? {
          ...process.env,
          LOOPSPEC_REPORT: files,
          LOOPSPEC_POOL: process.env.UV_THREADPOOL_SIZE,
          UV_THREADPOOL_SIZE: '1',
        }
      : process.env,
  });
  streams.forEach((stream) => fs.closeSync(stream));
  const exit = new Promise((resolve, reject) => {
    child
      .on('error', reject)
      .on('exit', (status, signal) => resolve(signal ? 128 + constants.signals[signal] : status));
  });
  return { child, files, exit };
}

/** @param {number | undefined} pid the leader of a process group */
function killGroup(pid) {
  try {
    if (pid) process.kill(HAS_GROUPS ? -pid : pid, 'SIGKILL');
  } catch {
    // The group has ended already.
  }
}

/** @param {string} file */
const sizeOf = (file) => fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;

/** @param {Request} request */
async function run({ mode, orders, limitMs, mostBytes }) {
  const { child, files, exit } = (mode === 'controlled' && waiting.shift()) || start(mode);
  /** @type {import('stream').Writable | undefined} */ (child.stdio[3])?.on('error', () => {}).end(orders);
  while (mode === 'controlled' && waiting.length < STARTED_AHEAD) waiting.push(start(mode));
  let ending = 'EXITED';
  stopRun = () => killGroup(child.pid);
  // We count checks instead of reading the clock, so that a freeze of the whole machine does not make a run time out.
  let looks = 0;
  const watch = setInterval(() => {
    if (sizeOf(`${files}.out`) + sizeOf(`${files}.err`) > mostBytes) ending = 'FLOODED';
    else if (++looks * LOOK_EVERY_MS > limitMs) ending = 'TIMED_OUT';
    if (ending !== 'EXITED') stopRun();
  }, LOOK_EVERY_MS);
  const status = await exit;
  clearInterval(watch);
  if (HAS_GROUPS) stopRun();
  stopRun = () => {};
  const entries = journal.entries();
  entries
    .filter(({ detached }) => detached && !entries.some(({ ended }) => ended === detached))
    .forEach(({ detached }) => killGroup(detached));
  const refused = entries.find((entry) => entry.refused)?.refused ?? '';
  return { files, status, ending, refused, notRestored: journal.undo() };
}

async function serve() {
  fs.mkdirSync(journal.FOLDER, { recursive: true });
  process.stdout.on('error', () => {});
  const requests = require('readline')
    .createInterface({ input: process.stdin })
    .on('close', () => stopRun());
  let isDismissed = false;
  try {
    for await (const line of requests) {
      isDismissed = line === 'end';
      if (isDismissed) break;
      console.log(JSON.stringify(await run(JSON.parse(line))));
    }
  } finally {
    waiting.forEach(({ child }) => killGroup(child.pid));
    await Promise.allSettled(waiting.map(({ exit }) => exit));
  }
  // If the JVM did not send "end", it is dying or dead, and cannot remove its temporary folder. In that case remove the
  // whole folder, and not only the journal.
  fs.rmSync(isDismissed ? journal.FOLDER : __dirname, { recursive: true, force: true });
  process.exit();
}

/**
 * Restarts the keeper in a process group of its own, so that Ctrl-C in the terminal does not kill it before it has
 * cleaned up.
 */
function detach() {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
  spawn(process.execPath, [...process.execArgv, __filename, 'serve', ...scriptAndArguments], {
    detached: true,
    stdio: 'inherit',
    windowsHide: true,
  });
}

if (role === 'serve') serve();
else detach();
