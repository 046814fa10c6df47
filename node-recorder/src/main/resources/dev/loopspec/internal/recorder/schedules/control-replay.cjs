// Supports a replay, in which the user repeats one run of a script by passing the "replay text" that loopspec printed
// for that run. This file checks that the replay matches the original run. It also kills the script if the JVM that
// started it has ended.
'use strict';
const { writeSync } = require('fs');

/** The exit status with which loopspec reports bad input. */
const REFUSED = 2;

/**
 * The source of a watcher process, which kills the script if the JVM is gone. The script holds the other end of the
 * watcher's standard input, so the watcher ends when the script does.
 */
const WATCHER = `
  const [, jvm, script, folder] = process.argv;
  process.stdin.on('close', () => process.exit()).resume();
  setInterval(() => {
    try {
      process.kill(Number(jvm), 0);
    } catch {
      require('fs').rmSync(folder, { recursive: true, force: true });
      process.kill(Number(script), 'SIGKILL');
    }
  }, 100);`;

/** @param {{node: string, fingerprint?: number, jvm: number}} expected */
function begin(expected) {
  if (expected.node !== process.versions.node.replace(/-.*/, '')) {
    writeSync(
      2,
      `loopspec: this replay text is for Node ${expected.node}, and the runtime is Node ${process.versions.node}; name that version with --runtime, or run explain again\n`,
    );
    process.exit(REFUSED);
  }
  const watcher = require('child_process').spawn(
    process.execPath,
    ['-e', WATCHER, String(expected.jvm), String(process.pid), __dirname],
    { stdio: ['pipe', 'ignore', 'ignore'] },
  );
  watcher.unref();
  /** @type {any} */ (watcher.stdin).unref();
  const { reallyExit } = /** @type {any} */ (process);
  return {
    /** @param {number} fingerprint */
    runEnds(fingerprint) {
      if (fingerprint === (expected.fingerprint ?? fingerprint)) return;
      writeSync(
        2,
        'loopspec: this replay could not repeat the original run, so its result proves nothing. ' +
          'A module or an input has changed, or the script uses something whose timing loopspec does not control; run explain again\n',
      );
      reallyExit.call(process, REFUSED);
    },
  };
}

module.exports = { begin };
