// The schedule that this run follows, and the log from which the search makes further ones.
'use strict';

const LONGEST_LOG = 20000;

/** @type {Map<string, number>} */
const given = new Map();
/** @type {Record<string, any>[]} */
const log = [];
/** What is not under control. @type {Set<string>} */
const loose = new Set();
/** What is under control, but is not tried in every way. @type {Set<string>} */
const untried = new Set();
let choices = 0;
let rankOfRun = () => 0;

/** @param {string} text such as "c3x1-t5x2": the third choice takes option 1, and the fifth reading is 2 ms late @param {() => number} rank */
function follow(text, rank) {
  for (const [, key, value] of text.matchAll(/([a-z]\d*)x(\d+)/g)) given.set(key, Number(value));
  rankOfRun = rank;
}

/** @param {Record<string, any>} entry */
function note(entry) {
  if (log.length < LONGEST_LOG) log.push(Object.assign(entry, { run: rankOfRun() }));
  else untried.add('has too many races to try them all');
  return entry;
}

/** @param {number} options @param {string} race what depends on it, in words */
function choose(options, race) {
  if (options < 2) return 0;
  const option = Math.min(given.get(`c${++choices}`) ?? 0, options - 1);
  note({ is: 'choice', option, options, race });
  return option;
}

module.exports = { follow, note, choose, log, loose, untried, given };
