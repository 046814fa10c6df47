// Runs `loopspec check` on one loop or runtime (the "subject"). If the subject is a runtime, the script that reproduces
// each failure is also run directly on it, without loopspec.
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { run } from './run.mjs';
import { NODE } from './subjects.mjs';

/** @typedef {{output: string, count: number}} Tally */
/**
 * @typedef {object} Finding
 * @property {string} id
 * @property {string} level
 * @property {string} status
 * @property {string} [followsFrom]
 * @property {Failure} [failure]
 */
/**
 * @typedef {object} Failure
 * @property {string} script
 * @property {string} what
 * @property {string[]} remarks what the failure depends on, and how often it happened
 * @property {string} ending details of a crash or hang, such as a stack trace, or the empty string
 * @property {string[][]} node
 * @property {string[]} got
 * @property {{node: Tally[], subject: Tally[]}} [alone] what the script printed when run without loopspec
 */
/** @typedef {Finding & Failure} Reported one rule in `loopspec check --json` */
/** @typedef {{version: string, machine: string, scenarios: number, rules: Finding[]}} Result */

export const FOLDER = 'target/scoreboard';
export const PLAIN_RUNS = 10;
const HUNG_MS = 3000;

/** A subject may be checked more than once. If the checks disagree on a rule, the status listed first here wins. */
const WEIGHT = ['broken', 'differs', 'held', 'inconclusive', 'unsupported'];

/** @param {import('./subjects.mjs').Subject} subject @returns {Result} */
export function measure(subject) {
  const verdicts = subject.checks.map(check);
  const rules = verdicts[0].rules.map((_, index) => {
    const all = verdicts.map((verdict) => verdict.rules[index]);
    const [found] = all.sort((a, b) => WEIGHT.indexOf(a.status) - WEIGHT.indexOf(b.status));
    const { id, level, status, followsFrom, ...failure } = found;
    return { id, level, status, followsFrom, failure: failure.script ? reproduce(subject, failure) : undefined };
  });
  return {
    version: subject.version ?? verdicts[0].subject.split(' ')[1],
    machine: `${process.platform} ${process.arch} with ${availableParallelism()} cores`,
    scenarios: verdicts.reduce((sum, verdict) => sum + verdict.scenarios, 0),
    rules,
  };
}

/** @param {string[]} args @returns {{subject: string, scenarios: number, rules: Reported[]}} */
function check(args) {
  const { stdout, stderr } = run(['./loopspec', 'check', '--json', ...args]);
  if (!stdout) throw new Error(`loopspec check ${args[1]} gave no verdict: ${stderr}`);
  return JSON.parse(stdout);
}

/** @param {import('./subjects.mjs').Subject} subject @param {Failure} failure @returns {Failure} */
function reproduce({ id, command }, failure) {
  if (!command) return failure;
  const { script } = failure;
  const file = `${FOLDER}/${id}.cjs`;
  const runnable = id === 'node-10' ? forNode10(script) : id === 'gjs' ? forGjs(script) : withPorts(script);
  writeFileSync(file, runnable);
  return {
    ...failure,
    script: runnable,
    alone: { node: tally([...NODE, file]), subject: tally([...command, file]) },
  };
}

/** In Bun, a message port has no `on` method until worker_threads has been loaded. @param {string} script */
function withPorts(script) {
  return script.includes('MessageChannel')
    ? `const { MessageChannel } = require('worker_threads');\n${script}`
    : script;
}

/**
 * Adapts a script for GJS, whose console writes to standard error, and which has no `performance` and no shared memory.
 * @param {string} script
 */
function forGjs(script) {
  const plain = script
    .replaceAll('performance.', 'Date.')
    .replace(/Atomics\.wait\(.*, ms\);/, '{ for (const end = Date.now() + ms; Date.now() < end;); };');
  return `const console = { log: globalThis.print ?? globalThis.console.log };\n${plain}`;
}

/** Node 10 has no `?.`, no `cause` option and no global `performance`. @param {string} script */
function forNode10(script) {
  const lacks = [
    script.includes('performance.') ? "const { performance } = require('perf_hooks');\n" : '',
    script.includes('cause:') ? 'const Error = function (message, { cause }) { return { message, cause }; };\n' : '',
  ];
  return lacks.join('') + script.replace(/(\w+)\?\./g, '$1 && $1.');
}

/** @param {string[]} command @returns {Tally[]} the commonest output first */
function tally(command) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (let runs = 0; runs < PLAIN_RUNS; runs++) {
    const { status, stdout } = run(command, HUNG_MS);
    const ending = status === 0 ? [] : [status === null ? '(does not end)' : `(exit status ${status})`];
    const output = [...stdout.split('\n').filter(Boolean), ...ending].join(', ');
    counts.set(output, (counts.get(output) ?? 0) + 1);
  }
  return [...counts].map(([output, count]) => ({ output, count })).sort((a, b) => b.count - a.count);
}
