// Notices when the script uses a feature of Node that loopspec does not control, which is any feature that known.cjs
// does not list as controlled. The list of the script's possible outputs is then reported as incomplete.
'use strict';
const { notControlled, showsRealTime } = require('./control-schedule.cjs');
const { stopBefore } = require('./guard.cjs');
const { intercept, interceptGetter, interceptNew, isQuiet } = require('./intercept.cjs');
const { Builtin, whenLoaded } = require('./internals.cjs');
const { CHANGE_FILES_UNSEEN, GLOBALS, MEMBERS, MODULES, RESOURCES } = require('./known.cjs');
const { directLine, nearestLine } = require('./stacks.cjs');

/** @param {string} name @param {string} line */
function used(name, line) {
  if (CHANGE_FILES_UNSEEN.has(name)) stopBefore(`uses ${name}, which may change any file`);
  showsRealTime(`uses ${name}, which loopspec does not control`, line);
}

/**
 * Reports the script's uses of one function or getter. Uses by Node's own code are ignored.
 * @param {any} owner
 * @param {string} key
 * @param {string} name
 */
function watchMember(owner, key, name) {
  /** @param {() => any} go */
  const hook = (go) => {
    const line = !isQuiet() && directLine();
    if (line) used(name, line);
    return go();
  };
  const property = Object.getOwnPropertyDescriptor(owner, key);
  if (!property?.configurable) return;
  if (property.get) interceptGetter(owner, key, hook);
  else [intercept, interceptNew].forEach((wrap) => wrap(owner, key, hook));
}

/**
 * @param {any} owner
 * @param {string} name the key of `owner` in MEMBERS
 */
function watchMembers(owner, name) {
  const controlled = /** @type {Record<string, Set<string>>} */ (MEMBERS)[name];
  for (const key of Object.getOwnPropertyNames(owner ?? {})) {
    if (!controlled.has(key)) watchMember(owner, key, `${name}.${key}`);
  }
}

/** @param {string} type the type of an async resource that has just been created */
function created(type) {
  if (RESOURCES.controlled.has(type)) return;
  const use = RESOURCES.others.get(type) ?? `creates a ${type}`;
  notControlled(`${use}, which loopspec does not control`, nearestLine());
}

/**
 * When a chunk ends in a carriage return, readline stores the real time. It uses that time to decide whether a
 * following line feed is part of the same line ending. So the script's input then depends on the real clock.
 * @param {any} readline
 */
function watchCarriageReturns({ Interface, kSawReturnAt }) {
  /** @type {WeakMap<object, number>} */
  const times = new WeakMap();
  Object.defineProperty(Interface.prototype, kSawReturnAt, {
    get() {
      return times.get(this);
    },
    set(time) {
      if (time && Number.isFinite(this.crlfDelay))
        showsRealTime(
          "depends on readline's crlfDelay, which is a time limit that loopspec cannot control",
          nearestLine(),
        );
      times.set(this, time);
    },
  });
}

function watch() {
  for (const key of Object.getOwnPropertyNames(globalThis)) {
    if (!GLOBALS.controlled.has(key)) watchMember(globalThis, key, key);
  }
  const watched = new Set(['process']);
  intercept(Builtin.prototype, 'compileForPublicLoader', (call, _, { id }) => {
    const exports = call();
    if (isQuiet() || watched.has(id)) return exports;
    watched.add(id);
    if (!MODULES.controlled.has(id)) used(id, nearestLine());
    if (Object.hasOwn(MEMBERS, id)) watchMembers(exports, id);
    return exports;
  });
  watchMembers(process, 'process');
  watchMembers(Atomics, 'Atomics');
  watchMembers(/** @type {any} */ (globalThis).Temporal?.Now, 'Temporal.Now');
  whenLoaded('internal/perf/performance', ({ Performance }) => watchMembers(Performance.prototype, 'performance'));
  // Node takes Event.timeStamp and File.lastModified from the real clock.
  whenLoaded('internal/event_target', ({ Event }) =>
    watchMember(Event.prototype, 'timeStamp', 'the timeStamp of an event'),
  );
  whenLoaded('internal/file', ({ File }) => watchMember(File.prototype, 'lastModified', 'the lastModified of a File'));
  whenLoaded('internal/readline/interface', watchCarriageReturns);
  whenLoaded('util', (util) => watchMember(util, 'log', 'util.log'));
}

module.exports = { watch, created };
