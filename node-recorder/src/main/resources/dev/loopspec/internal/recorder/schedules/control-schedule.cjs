// loopspec's search finds a script's possible outputs by running it many times, each time under a different schedule. A
// schedule lists the choices and timings for one run.
//
// This file holds the schedule of this run, and the log from which the search derives further schedules. It also
// collects the reasons why the search may miss an output.
'use strict';

const LONGEST_LOG = 30000;

/** The items of the schedule. Schedule.java and Keys.java describe their keys. @type {Map<string, number>} */
const given = new Map();
/** @type {Record<string, any>[]} */
const log = [];
/**
 * The things that the script has used and that loopspec does not control, with one entry for each cause. Each value is
 * the rest of a sentence that begins with the script's name, such as "starts a child process (line 3)".
 * @type {Map<string, string>}
 */
const loose = new Map();
/**
 * Like `loose`, but for things that loopspec does control and for which the search does not try every possibility.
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
 * Notes that the script uses something that loopspec does not control, and that could show it the real time.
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
  else notTried('has too many races to try them all; a smaller script may get a complete answer');
  return entry;
}

/**
 * Takes the option that the schedule gives for the next choice, and returns the choice's log entry. The search does not
 * try the other options, unless the entry's `isFixed` is set to false before the run ends.
 * @param {number} options
 * @param {string} race a description, for the user, of the race that this choice decides
 */
function fixedChoice(options, race) {
  const option = Math.min(given.get(`c${++choices}`) ?? 0, options - 1);
  return note({ is: 'choice', option, options, race, isFixed: true });
}

/**
 * Chooses whether a thread-pool request takes effect early (option 0) or late (option 1). The search tries late only if
 * the timing of the request turns out to matter to the script.
 * @param {string} race a description, for the user, of the race that this choice decides
 */
const requestChoice = (race) => Object.assign(fixedChoice(2, race), { isOfRequest: true });

/**
 * Chooses one of the options as the schedule says, and returns its index. The search will try all the other options.
 * @param {number} options
 * @param {string} race a description, for the user, of the race that this choice decides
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
  /** Returns a hash of the races in this run so far. A replay compares it with the hash of the original run. */
  fingerprint: () => fingerprint % 1e6,
};
