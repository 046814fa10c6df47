// Values that differ from run to run: the name of a temporary folder, a formatted date, a timestamp, a process id or a
// port. Scripts pass them on and print them, which is harmless. A script that takes one apart may behave in ways that
// no schedule shows.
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
/** Arithmetic cannot be intercepted, so a remainder or a bit mask of such a number is looked for in the source. */
const TAKES_A_NUMBER_APART = /(Date\.now\(\)|getTime\(\)|\bp?pid|\bport)[\s)]*(\/\s*[\d_e]+[\s)]*)?(%|&(?!&))\s*[\w(]/;
const MOST_WATCHED = 100;
const { endsWith, includes } = String.prototype;

/** By each text, what it is, and whether only its end varies. @type {Map<string, {what: string, isEnding: boolean}>} */
const watched = new Map();

/** @param {unknown} text */
function inspected(text) {
  if (typeof text !== 'string' || isQuiet()) return;
  for (const [part, { what, isEnding }] of watched) {
    if (!(isEnding ? endsWith : includes).call(text, part)) continue;
    const line = quietly(directLine);
    if (line) notTried(`looks into ${what}, which differs from run to run`, line);
  }
}

/**
 * @param {string} text
 * @param {string} what
 * @param {boolean} isEnding whether longer texts count only if they end in it
 */
function watchText(text, what, isEnding = false) {
  if (watched.size === 0) {
    for (const name of INSPECTING) beforeCall(String.prototype, name, (_, self) => inspected(self));
    for (const name of ['exec', 'test']) beforeCall(RegExp.prototype, name, ([input]) => inspected(input));
  }
  if (watched.size < MOST_WATCHED) watched.set(text, { what, isEnding });
  return text;
}

function watch() {
  const lines = quietly(() => readFileSync(process.argv[1], 'utf8')).split('\n');
  const index = lines.findIndex((line) => TAKES_A_NUMBER_APART.test(line));
  if (index >= 0)
    notTried('computes with a timestamp, a process id or a port, which differs from run to run', `line ${index + 1}`);
}

module.exports = { watch, watchText };
