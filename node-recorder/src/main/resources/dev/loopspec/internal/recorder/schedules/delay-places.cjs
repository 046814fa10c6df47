// Gives an id to each place where the program could be delayed, and applies the delays that the plan lists.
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
 * How a place can be slow. Place.java describes each.
 * @typedef {'START' | 'COMPLETION' | 'SOCKET' | 'PROCESS' | 'STALL_BEFORE' | 'STALL_AFTER' | 'STALL_WHEN_DUE'} How
 */
/** @typedef {{id: number, ms: number, until?: number}} Place one execution of a site; `ms` is 0 unless it is delayed */
/** @typedef {{origin: Origin, key: string, count: number, unmapped: number[], latest: (() => object)[]}} Site a call in the source */

/** If a test makes the same call many times, only its first and last few executions can be delayed. */
const FIRST_EXECUTIONS = 8;
const LAST_EXECUTIONS = 3;
const POLL_MS = 10;
/**
 * How many times a delay checks whether its event has happened, before it gives up. A time limit would expire while the
 * thread is stopped in a debugger.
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
/** The places that are being held up, each with the time at which that began. @type {Map<Place, number>} */
const held = new Map();

/** FNV-1a, cut to the nine digits that a replay text can hold. @param {string} text */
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
 * Finds or creates the site of a call. A site is identified by its files, and by how many calls of its kind came before
 * it in them. It does not use the line number, so that a replay text still works after an edit has moved the lines.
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
 * Logs that the program has come to a place.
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
 * Calls `release` in a poll phase, once the place's delay is over. If the delay has an event to wait for, it also lasts
 * until that event. That keeps the order of a replay independent of the machine's speed.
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
