// Loaded with --require before a script, under --expose-internals. Runs it by a schedule, and lifts that run.
// With $LOOPSPEC_REPORT, the schedule is read from standard input, and standard output and error are that file's .out and .err.
'use strict';
const { LOOPSPEC_REPORT: file, LOOPSPEC_SCHEDULE: replayed } = process.env;

function start() {
  // Whatever the script starts is not to be watched in its turn.
  delete process.env.LOOPSPEC_REPORT;
  delete process.env.LOOPSPEC_SCHEDULE;
  process.execArgv.splice(process.execArgv.indexOf('--expose-internals'), 3);

  const { readFileSync, writeFileSync } = require('fs');
  const { quietly } = require('./intercept.cjs');
  const clock = require('./control-clock.cjs');
  const dates = require('./control-dates.cjs');
  const files = require('./control-files.cjs');
  const outside = require('./control-outside.cjs');
  const pool = require('./control-pool.cjs');
  const schedule = require('./control-schedule.cjs');
  const turn = require('./control-turn.cjs');
  const lift = require('./lift.cjs');
  const { state } = require('./lift-model.cjs');
  const { report } = require('./lift-report.cjs');
  const { pieces } = require('./output.cjs');

  /** @param {() => object} content */
  const write = (content) => file && quietly(() => writeFileSync(file, JSON.stringify(content())));
  state.giveUp = (refused) => {
    if (!file) return;
    write(() => ({ refused }));
    outside.killChildren();
    process.kill(process.pid, 'SIGKILL');
  };
  state.onOpen = (target) => {
    clock.startWork();
    turn.begins(target);
  };
  state.onClose = () => {
    clock.countWork();
    dates.callbackEnds();
    pool.finishWork();
  };

  // Setting up the console takes milliseconds that are not the script's.
  void [process.stdout, process.stderr];
  require('./stacks.cjs').hideOwnFrames();
  turn.watch();
  // A process is started ahead, and waits here until the one before it has ended.
  const text = replayed ?? readFileSync(0, 'utf8');
  if (!text) process.exit();
  schedule.follow(text, () => state.runs.length - 1);
  clock.watchBlocking(outside.hasThreads);
  dates.watch();
  files.watch();
  outside.watch();
  lift.watch((facts) => {
    if (file) outside.killChildren();
    write(() => ({
      ...report(state, pieces, [`${file}.out`, `${file}.err`].map((name) => readFileSync(name))),
      ...facts,
      pieces,
      log: schedule.log,
      loose: [...schedule.loose],
      untried: [...schedule.untried],
      drainWasMoved: turn.drain.wasMoved,
      contested: files.found.contested,
      reads: { ...dates.seen, random: outside.usedRandom() },
      tookMs: clock.current(),
    }));
  });
}

if (file || replayed) start();
