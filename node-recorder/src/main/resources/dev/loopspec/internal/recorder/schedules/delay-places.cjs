// A "place" is one execution of a call that a slow machine could delay, such as the second time that a test runs a
// certain readFile. This file gives each place an id that is the same in every run. It also applies the delays that the
// plan for this run lists (see delay-plan.cjs).
'use strict';
const { AsyncResource } = require('async_hooks');
const { setTimeout } = require('timers');
const { locate } = require('./delay-origins.cjs');
const { files, log, plan } = require('./delay-plan.cjs');
const tests = require('./delay-tests.cjs');
const { quietly } = require('./intercept.cjs');

/** @typedef {import('./delay-origins.cjs').Origin} Origin */
/** @typedef {import('./delay-tests.cjs').Test} Test */
/**
 * The ways in which a place can be slow. Place.java describes each of them.
 * @typedef {'START' | 'COMPLETION' | 'SOCKET' | 'PROCESS' | 'STALL_BEFORE' | 'STALL_AFTER' | 'STALL_WHEN_DUE'} How
 */
/**
 * One execution of a Site. `ms` is the length of its delay, or 0 if it is not delayed. `until` is the id of a request
 * or timer that must also finish before the delay ends.
 * @typedef {{id: number, ms: number, until?: number}} Place
 */
/**
 * A call in the source code, which one test may execute many times.
 * @typedef {{origin: Origin, key: string, count: number, unmapped: number[], latest: (() => object)[]}} Site
 */

/** If a test makes the same call many times, only its first and last few executions can be delayed. */
const FIRST_EXECUTIONS = 8;
const LAST_EXECUTIONS = 3;
const POLL_MS = 10;
/**
 * A delay can wait for a request or timer to finish (`until`). It checks this many times, and then gives up. We count
 * checks because a time limit would expire while the thread is stopped in a debugger.
 */
const MOST_POLLS = 100;
const { access, FSReqCallback } = files;
const { wait } = Atomics;
const { uptime } = process;
const asleep = new Int32Array(new SharedArrayBuffer(4));

/** @type {WeakMap<Test, {sites: Map<string, Site>, ranks: Map<string, number>}>} */
const byTest = new WeakMap();
/** The places whose requests have completed or whose timers have fired. @type {Set<number>} */
const happened = new Set();
/**
 * The places that are being delayed right now, each with the time at which its delay began.
 * @type {Map<Place, number>}
 */
const held = new Map();

/**
 * The FNV-1a hash, cut to nine digits. That is the longest id that fits in the text with which a user replays delays.
 * @param {string} text
 */
function hash(text) {
  let value = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return 1 + ((value >>> 0) % 999_999_999);
}

/** @param {Origin} origin @param {boolean} isMapped */
const lines = ({ user, library }, isMapped) => ({
  user: user && locate(user, isMapped),
  library: library && locate(library, isMapped),
});

/**
 * Finds or creates the site of a call. The site's key is made of the test, the kind of call, the files that the call is
 * in, and a counter, as in "the second writeFile in this file that the test reached". The key has no line number, so
 * that the user can still replay a delay after an edit has moved the lines.
 * @param {Test} test
 * @param {Origin} origin
 * @param {string} kind
 */
function siteOf(test, origin, kind) {
  const known = byTest.get(test) ?? { sites: new Map(), ranks: new Map() };
  byTest.set(test, known);
  const frames = [origin.user, origin.library];
  const position =
    kind + frames.map((frame) => `${frame?.getFileName()}:${frame?.getLineNumber()}:${frame?.getColumnNumber()}`);
  if (!known.sites.has(position)) {
    const group = kind + frames.map((frame) => frame && locate(frame, false).file);
    known.ranks.set(group, (known.ranks.get(group) ?? 0) + 1);
    known.sites.set(position, {
      origin,
      key: [test.file, test.name, group, known.ranks.get(group)].join(),
      count: 0,
      unmapped: [],
      latest: [],
    });
  }
  return /** @type {Site} */ (known.sites.get(position));
}

/**
 * Logs that the program has reached a place, and returns the place with its planned delay. Returns undefined for an
 * execution after the first few, unless the plan delays it.
 * @param {Origin} origin
 * @param {How} how
 * @param {string} what such as "writeFile"
 * @param {number} [timerMs] for a timer, its duration
 * @returns {Place | undefined}
 */
function placeAt(origin, how, what, timerMs) {
  const test = tests.current();
  const site = siteOf(test, origin, `${how} ${what}`);
  const execution = ++site.count;
  const id = hash(`${site.key},${execution}`);
  const describe = () => {
    site.unmapped.push(id);
    return { place: id, test: [test.file, test.name], how, what, execution, timerMs, ...lines(origin, false) };
  };
  if (execution <= FIRST_EXECUTIONS || plan.delays[id]) {
    log(describe());
    return { id, ...(plan.delays[id] ?? { ms: 0 }) };
  }
  site.latest = [...site.latest.slice(1 - LAST_EXECUTIONS), describe];
  return undefined;
}

/** @param {Place | undefined} place a request that has completed, or a timer that has fired */
function noteEvent(place) {
  if (!place) return;
  happened.add(place.id);
  log({
    done: place.id,
    stillHeld: [...held].map(([{ id }, since]) => ({ id, ms: Math.ceil(1000 * (uptime() - since)) })),
  });
}

/**
 * Calls `release` in a poll phase, once the place's delay is over. If the delay names a request or timer in `until`,
 * the delay also lasts until that request or timer has finished. A replay then has the same order on a fast machine and
 * on a slow one.
 * @param {Place} place
 * @param {() => void} release
 */
function hold(place, release) {
  const { id, ms, until } = place;
  log({ applied: id });
  held.set(place, uptime());
  const inContext = quietly(() => AsyncResource.bind(release));
  /** @param {number} polls */
  const check = (polls) =>
    quietly(() => {
      if (until && !happened.has(until) && polls < MOST_POLLS) return void setTimeout(check, POLL_MS, polls + 1);
      const oncomplete = () => {
        held.delete(place);
        log({ released: id });
        inContext();
      };
      access(__filename, 0, Object.assign(new FSReqCallback(), { oncomplete }));
    });
  quietly(() => setTimeout(check, ms, 0));
}

/** Blocks the thread, if the place is delayed. @param {Pick<Place, 'id' | 'ms'> | undefined} place */
function stall(place) {
  if (!place?.ms) return;
  log({ applied: place.id });
  wait(asleep, 0, 0, place.ms);
}

tests.onEnd((test) => {
  for (const { origin, unmapped, latest } of byTest.get(test)?.sites.values() ?? []) {
    latest.splice(0).forEach((describe) => log({ ...describe(), isLoggedLate: true }));
    if (unmapped.length > 0) log({ mapped: unmapped.splice(0), ...quietly(() => lines(origin, true)) });
  }
});

module.exports = { placeAt, noteEvent, hold, stall, isHolding: () => held.size > 0 };
