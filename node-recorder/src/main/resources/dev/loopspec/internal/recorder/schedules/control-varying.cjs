// Watches values that differ from run to run: the name of a temporary folder, a formatted date, a timestamp, a process
// id or a port. Passing such a value on or printing it is harmless. But a script that inspects parts of the value may
// behave in ways that loopspec's search through the possible timings cannot find. The search is then reported as
// incomplete.
'use strict';
const { readFileSync } = require('fs');
const { notTried } = require('./control-schedule.cjs');
const { beforeCall, isQuiet, quietly } = require('./intercept.cjs');
const { directLine } = require('./stacks.cjs');

const INSPECTING = [
  'at',
  'charAt',
  'charCodeAt',
  'codePointAt',
  'endsWith',
  'includes',
  'indexOf',
  'lastIndexOf',
  'localeCompare',
  'match',
  'matchAll',
  'search',
  'slice',
  'split',
  'startsWith',
  'substr',
  'substring',
  Symbol.iterator,
];
/**
 * Arithmetic cannot be intercepted. So we look in the script's source for `%` or `&` applied to a timestamp, a process
 * id or a port.
 */
const TAKES_A_NUMBER_APART = /(Date\.now\(\)|getTime\(\)|\bp?pid|\bport)[\s)]*(\/\s*[\d_e]+[\s)]*)?(%|&(?!&))\s*[\w(]/;
/**
 * Matches a line of source that has a decimal fraction, or a BigInt that is not a whole number of milliseconds when
 * read as nanoseconds.
 */
const FRACTION_OF_A_MS = /^(?!\s*(\/\/|\*)).*(?<![\w.])(\d*\.\d+(?![\w.])|\d[\d_]{2,}(?<!0{3}_?0{3})n\b)/;
const MOST_WATCHED = 100;
const { endsWith, includes } = String.prototype;

/**
 * The strings that differ from run to run. `what` describes the string for the user, and `isEnding` is explained at
 * `watchText`.
 * @type {Map<string, {what: string, isEnding: boolean}>}
 */
const watched = new Map();
/** The lines of the main file. @type {string[]} */
let source = [];
let lineWithFraction = '';

/** @param {unknown} text */
function inspected(text) {
  if (typeof text !== 'string' || isQuiet()) return;
  for (const [part, { what, isEnding }] of watched) {
    if (!(isEnding ? endsWith : includes).call(text, part)) continue;
    const line = quietly(directLine);
    if (line) notTried(`inspects ${what}, which differs from run to run`, line);
  }
}

/**
 * Starts to watch for the script inspecting `text`, or a longer string that contains it. Returns `text`.
 * @param {string} text
 * @param {string} what
 * @param {boolean} isEnding if true, a longer string counts only if it ends with `text`
 */
function watchText(text, what, isEnding = false) {
  if (watched.size === 0) {
    for (const name of INSPECTING) beforeCall(String.prototype, name, (_, self) => inspected(self));
    for (const name of ['exec', 'test']) beforeCall(RegExp.prototype, name, ([input]) => inspected(input));
  }
  if (watched.size < MOST_WATCHED) watched.set(text, { what, isEnding });
  return text;
}

/** @param {RegExp} pattern @returns {string} the first line of the main file that matches, or the empty string */
function lineWith(pattern) {
  const index = source.findIndex((line) => pattern.test(line));
  return index < 0 ? '' : `line ${index + 1}`;
}

/**
 * Called when the script reads a clock that is finer than a millisecond. The search tries only two times within each
 * millisecond. So it may miss an output if the script compares the time with a fraction of a millisecond.
 */
function readsAFineClock() {
  if (lineWithFraction)
    notTried(
      'may depend on fractions of a millisecond, but the search tries only two clock values within each millisecond',
      lineWithFraction,
    );
}

function watch() {
  source = quietly(() => readFileSync(process.argv[1], 'utf8')).split('\n');
  lineWithFraction = lineWith(FRACTION_OF_A_MS);
  const line = lineWith(TAKES_A_NUMBER_APART);
  if (line) notTried('computes with a timestamp, a process id or a port, which differs from run to run', line);
}

module.exports = { watch, watchText, readsAFineClock };
