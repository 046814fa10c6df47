// Starts programs for the scoreboard.
import { spawnSync } from 'node:child_process';

/** Keeps Deno and Bun off the network. */
const QUIET = { DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1', NO_COLOR: '1' };

/**
 * @param {string[]} command
 * @param {number} [timeout] milliseconds after which it is killed, and has no status
 * @returns {{status: number | null, stdout: string, stderr: string}}
 */
export function run([program, ...args], timeout) {
  const env = { ...process.env, ...QUIET };
  const result = spawnSync(program, args, {
    encoding: 'utf8',
    env,
    timeout,
    killSignal: 'SIGKILL',
    maxBuffer: 2 ** 26,
  });
  if (result.error && !result.signal) throw result.error;
  return result;
}
