'use strict';
// Runs small promise programs on this Node, and prints each program with the events that it caused.
// PromiseOrdersTest runs the same programs on the Java promise, and expects the same events.
//
// A program is a list of statements, numbered from 0. Statement N creates promise N, and uses "vN"
// as its value and "eN" as its error. Below, P and Q are the numbers of promises.
//
//   resolved, rejected, pending            creates a promise in that state
//   then P R, catch P R, finally P R       calls that method of P with the callback R
//   both P R R                             calls P.then with two callbacks
//   resolve P, reject P                    settles P, which was created as pending
//   adopt P Q                              resolves P with the promise Q
//   all, allSettled, race or any, P Q...   combines the promises, and converts the result to text
//
// The callback R is `return`, `throw`, or the number of a promise to return. The prefix `tick`,
// `microtask` or `immediate` postpones a statement to a callback of that kind.
//
// The event `N:argument` means that statement N's callback ran, and `!reason` is an unhandled
// rejection. To show how many microtasks each statement takes, a separate chain of microtasks runs
// at the same time, and each of them adds the event `.`.

const RULER_STEPS = 12;
const RANDOM_PROGRAMS = 400;
const COMBINED_PROGRAMS = 400;
const COMBINATORS = ['all', 'allSettled', 'race', 'any'];
const METHODS = ['then', 'catch', 'finally'];

/** @type {Record<string, (callback: () => void) => unknown>} */
const QUEUES = { tick: process.nextTick, microtask: queueMicrotask, immediate: setImmediate };

/** @typedef {{resolve: (value: unknown) => void, reject: (reason: unknown) => void}} Resolvers */

/** @type {string[]} */
let order = [];

/** @param {unknown} thing @returns {string} */
function show(thing) {
  if (thing instanceof TypeError) return 'cycle';
  if (thing instanceof AggregateError) return `any${show(thing.errors)}`;
  if (Array.isArray(thing)) return `[${thing.map((part) => show(part.status ? part.value ?? part.reason : part)).join('+')}]`;
  return thing instanceof Error ? thing.message : String(thing);
}

/** @param {string} program */
function play(program) {
  /** @type {Promise<unknown>[]} */
  const promises = [];
  /** @type {Resolvers[]} */
  const resolvers = [];

  /** @type {(n: number, does: string) => (argument?: unknown) => unknown} */
  const reaction = (n, does) => (argument) => {
    order.push(`${n}:${argument === undefined ? '' : show(argument)}`);
    if (does === 'throw') throw new Error(`e${n}`);
    return does === 'return' ? `v${n}` : promises[Number(does)];
  };

  /** @type {(n: number, words: string[]) => void} */
  const perform = (n, words) => {
    const [verb, target, first, second] = words;
    const p = Number(target);
    if (verb in QUEUES) QUEUES[verb](() => perform(n, words.slice(1)));
    else if (COMBINATORS.includes(verb)) promises[n] = Reflect.get(Promise, verb).call(Promise, words.slice(1).map((one) => promises[Number(one)])).then(show);
    else if (verb === 'resolved') promises[n] = Promise.resolve(`v${n}`);
    else if (verb === 'rejected') promises[n] = Promise.reject(new Error(`e${n}`));
    else if (verb === 'then') promises[n] = promises[p].then(reaction(n, first));
    else if (verb === 'catch') promises[n] = promises[p].catch(reaction(n, first));
    else if (verb === 'finally') promises[n] = promises[p].finally(reaction(n, first));
    else if (verb === 'both')
      promises[n] = promises[p].then(reaction(n, first), reaction(n, second));
    else if (verb === 'resolve') resolvers[p].resolve(`v${n}`);
    else if (verb === 'reject') resolvers[p].reject(new Error(`e${n}`));
    else if (verb === 'adopt') resolvers[p].resolve(promises[Number(first)]);
    else promises[n] = new Promise((resolve, reject) => (resolvers[n] = { resolve, reject }));
  };

  /** @param {number} left */
  const ruler = (left) => {
    order.push('.');
    if (left > 1) queueMicrotask(() => ruler(left - 1));
  };

  program.split(', ').forEach((statement, n) => perform(n, statement.split(' ')));
  queueMicrotask(() => ruler(RULER_STEPS));
}

/** Combines each method with each kind of promise and each kind of reaction. */
function everyPair() {
  return ['0', '1'].flatMap((source) =>
    METHODS.flatMap((method) =>
      ['return', 'throw', '0', '1', '2'].map(
        (does) => `resolved, rejected, ${method} ${source} ${does}, both 2 return return`,
      ),
    ),
  );
}

let seed = 1;

/**
 * @template T
 * @param {T[]} options
 * @returns {T}
 */
function pick(options) {
  seed = (seed * 48271) % 2147483647;
  return options[seed % options.length];
}

/** @param {string[]} verbs further ones to pick from */
function randomProgram(verbs) {
  const statements = [pick(['resolved', 'rejected']), 'pending', pick(['resolved', 'pending'])];
  const made = [0, 1, 2];
  const pending = made.filter((n) => statements[n] === 'pending');
  for (let left = pick([4, 6, 8]); left > 0; left--) {
    const queue = pick(['', '', '', '', '', 'tick ', 'microtask ', 'immediate ']);
    const verb = pick([...METHODS, ...METHODS, 'both', 'resolve', 'reject', 'adopt', ...verbs, ...verbs]);
    if (verbs.includes(verb)) {
      const parts = Array.from({ length: pick([0, 1, 2, 2, 3, 3]) }, () => pick(made));
      made.push(statements.length);
      statements.push([verb, ...parts].join(' '), `both ${statements.length} return return`);
    } else if (verb === 'resolve' || verb === 'reject') {
      statements.push(`${queue}${verb} ${pick(pending)}`);
    } else if (verb === 'adopt') {
      statements.push(`${queue}adopt ${pick(pending)} ${pick(made)}`);
    } else {
      const does =
        verb === 'both'
          ? `${pick(['return', 'throw'])} ${pick(['return', 'throw'])}`
          : pick(['return', 'return', 'throw', pick(made), pick(made)]);
      const statement = `${queue}${verb} ${pick(made)} ${does}`;
      if (queue === '') made.push(statements.length);
      statements.push(statement);
    }
  }
  return statements.join(', ');
}

/** @param {string[]} programs */
function record([program, ...rest]) {
  order = [];
  play(program);
  setImmediate(() => {
    console.log(`${program} => ${order.join(' ')}`);
    if (rest.length > 0) record(rest);
  });
}

process.on('unhandledRejection', (reason) => order.push(`!${show(reason)}`));
process.on('rejectionHandled', () => {});
console.log(`# Recorded by record-promise-orders.cjs on Node ${process.versions.node}.`);
record([
  ...everyPair(),
  ...Array.from({ length: RANDOM_PROGRAMS }, () => randomProgram([])),
  ...Array.from({ length: COMBINED_PROGRAMS }, () => randomProgram(COMBINATORS)),
]);
