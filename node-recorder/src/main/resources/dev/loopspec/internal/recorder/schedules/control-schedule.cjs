// Holds the schedule that this run follows, and the log from which the search derives further schedules. It also
// collects the reasons why the search may be incomplete.
'use strict';

const LONGEST_LOG = 30000;

/** The items of the schedule, which Schedule.java describes. @type {Map<string, number>} */
const given = new Map();
/** @type {Record<string, any>[]} */
const log = [];
/**
 * What the script has used that is not under control, one entry for each cause. Each text continues a sentence that
 * begins with the script's name.
 * @type {Map<string, string>}
 */
const loose = new Map();
/**
 * Like `loose`, but for things that are under control and for which the search does not try every possibility.
 * @type {Map<string, string>}
 */
const untried = new Map();
let seesRealTime = false;
let choices = 0;
let fingerprint = 0;
let rankOfRun = () => 0;

/** @param {Record<string, number>} items @param {() => number} rank gives the number of the running callback */
function follow(items, rank) {
  Object.entries(items).forEach(([key, value]) => given.set(key, value));
  rankOfRun = rank;
}

/** @param {Map<string, string>} gaps @returns {(what: string, line?: string) => void} */
const addingTo = (gaps) => (what, line) => void (gaps.has(what) || gaps.set(what, line ? `${what} (${line})` : what));
const notControlled = addingTo(loose);
const notTried = addingTo(untried);

/**
 * Notes something that is not under control and could reveal the real clock to the script.
 * @param {string} what
 * @param {string} line
 */
function showsRealTime(what, line) {
  seesRealTime = true;
  notControlled(what, line);
}

/** @template {Record<string, any>} T @param {T} entry */
function note(entry) {
  for (const character of entry.race ?? '') fingerprint = (Math.imul(fingerprint, 31) + character.charCodeAt(0)) >>> 0;
  if (log.length < LONGEST_LOG) log.push(Object.assign(entry, { run: rankOfRun() }));
  else notTried('has too many races to try them all');
  return entry;
}

/**
 * Makes a choice whose other options the search does not try, unless its `isFixed` is set to false before the run ends.
 * @param {number} options
 * @param {string} race what depends on it, in words
 */
function fixedChoice(options, race) {
  const option = Math.min(given.get(`c${++choices}`) ?? 0, options - 1);
  return note({ is: 'choice', option, options, race, isFixed: true });
}

/**
 * Chooses whether a thread-pool request takes effect early or late. The search tries late only if the script turns out
 * to depend on it.
 * @param {string} race what depends on it, in words
 */
const requestChoice = (race) => Object.assign(fixedChoice(2, race), { isOfRequest: true });

/**
 * Chooses one of the options as the schedule says, and returns its index. The search will try all the others.
 * @param {number} options
 * @param {string} race what depends on it, in words
 */
function choose(options, race) {
  return options < 2 ? 0 : Object.assign(fixedChoice(options, race), { isFixed: false }).option;
}

module.exports = {
  follow,
  note,
  choose,
  fixedChoice,
  requestChoice,
  notControlled,
  notTried,
  showsRealTime,
  log,
  given,
  gaps: () => ({ loose: [...loose.values()], untried: [...untried.values()], seesRealTime }),
  /** A hash of the races that the run has met, which shows whether a replay has met the same. */
  fingerprint: () => fingerprint % 1e6,
};
