// The preload of the commands `explain` and `record`, which is loaded with --require under --expose-internals. It runs
// the script under a schedule, which is a list of choices and timings that decide the run, and reports what happened.
//
// During a search, loopspec runs the script under many schedules. The instructions for each run then come through
// descriptor 3, and the report is written to $LOOPSPEC_REPORT. During a replay, the user repeats one of those runs. The
// instructions are then in $LOOPSPEC_REPLAY, and the script uses the user's terminal.
'use strict';

/**
 * The instructions for one run.
 * @typedef {object} Orders
 * @property {Record<string, number>} schedule
 * @property {string[]} [busyWaits] the source positions of the busy waits that earlier runs have found
 * @property {number} [mostCallbacks]
 */

const MOST_CALLBACKS_DRAWN = 500;
const { LOOPSPEC_REPORT: file, LOOPSPEC_REPLAY: replayed, LOOPSPEC_POOL: poolSize } = process.env;

/**
 * Removes our options and variables, so that the script and its child processes see the same command line and
 * environment as they would without loopspec.
 */
function hide() {
  for (const name of ['LOOPSPEC_REPORT', 'LOOPSPEC_REPLAY', 'LOOPSPEC_POOL', 'UV_THREADPOOL_SIZE'])
    delete process.env[name];
  if (poolSize !== undefined) process.env.UV_THREADPOOL_SIZE = poolSize;
  process.execArgv.splice(process.execArgv.indexOf('--expose-internals'), 3);
}

function start() {
  hide();
  const { closeSync, readFileSync, writeFileSync } = require('fs');
  const { quietly } = require('./intercept.cjs');
  const replay = replayed ? require('./control-replay.cjs').begin(JSON.parse(replayed)) : null;
  const guard = require('./guard.cjs');
  const clock = require('./control-clock.cjs');
  const dates = require('./control-dates.cjs');
  const files = require('./control-files.cjs');
  const outside = require('./control-outside.cjs');
  const pool = require('./control-pool.cjs');
  const random = require('./control-random.cjs');
  const reads = require('./control-reads.cjs');
  const schedule = require('./control-schedule.cjs');
  const sockets = require('./control-sockets.cjs');
  const turn = require('./control-turn.cjs');
  const lift = require('./lift.cjs');
  const { state } = require('./lift-model.cjs');
  const { report } = require('./lift-report.cjs');
  const output = require('./output.cjs');
  const stacks = require('./stacks.cjs');
  const { operations } = require('./story.cjs');
  const watchers = [
    dates,
    random,
    files,
    outside,
    ...['contexts', 'http', 'unknown', 'varying'].map((name) => require(`./control-${name}.cjs`)),
  ];
  const { kill, pid } = process;
  const { stringify } = JSON;

  /** @param {string} path @param {object} more */
  function write(path, more) {
    sockets.noteServersForOthers();
    quietly(() =>
      writeFileSync(
        path,
        stringify({
          ...more,
          ...schedule.gaps(),
          pieces: output.pieces,
          log: schedule.log,
          operations,
          fingerprint: schedule.fingerprint(),
          callbacks: state.runs.length,
          drainWasMoved: turn.drain.wasMoved,
          reads: {
            clock: reads.countSoFar() > 0 || dates.hasReadDate(),
            date: dates.hasReadDate(),
            random: random.isUsed(),
            stdin: files.readsStandardInput(),
          },
          busyWaits: [...reads.busyWaits],
          slowest: clock.slowest(),
          tookMs: clock.current(),
        }),
      ),
    );
  }

  state.giveUp = (ending) => {
    if (!file) return;
    output.catchUp();
    write(file, { ending });
    kill(pid, 'SIGKILL');
  };
  state.onOpen = (target) => {
    clock.startWork();
    stacks.setOrigin(target.line || (target.origin ?? ''));
    turn.begins(target);
  };
  state.onClose = () => {
    reads.callbackEnds();
    clock.countWork();
    pool.finishWork();
    turn.ends();
  };

  // Set up the console now. That takes milliseconds, which must not count as the script's work.
  void [process.stdout, process.stderr];
  stacks.hideOwnFrames();
  guard.namePlacesBy(() => stacks.nearestLine().replace(/.+/, ' ($&)'));
  turn.watch();
  // To save time, each process is started in advance. It blocks here until the previous run has ended and its
  // instructions arrive.
  const text = replayed ?? readFileSync(3, 'utf8');
  if (!text) process.exit();
  if (!replayed) closeSync(3);
  /** @type {Orders} */
  const orders = JSON.parse(text);
  schedule.follow(orders.schedule, () => state.runs.length - 1);
  orders.busyWaits?.forEach((place) => reads.busyWaits.add(place));
  state.mostCallbacks = orders.mostCallbacks ?? Infinity;
  clock.watchBlocking(outside.hasThreads);
  watchers.forEach((watcher) => watcher.watch());
  lift.watch((facts) => {
    replay?.runEnds(schedule.fingerprint());
    if (!file) return;
    const streams = quietly(() => ['out', 'err'].map((stream) => readFileSync(`${file}.${stream}`)));
    const inFull = state.runs.length <= MOST_CALLBACKS_DRAWN ? report(state, output.pieces, streams, true) : undefined;
    write(file, { ...report(state, output.pieces, streams, false), inFull, ...facts });
  });
}

// A worker thread inherits this preload, but not our environment variables. We do not control a worker's timing. It
// gets only guard.cjs, so that its changes to files can be undone.
if (file || replayed) start();
else require('./guard.cjs');
