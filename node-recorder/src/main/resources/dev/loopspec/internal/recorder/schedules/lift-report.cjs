// Turns the recorded callbacks into a scenario, which describes the script as data: its callbacks, and what each of
// them prints and schedules. Work that prints nothing and cannot affect the order is left out. In this file, a "job" is
// a tick or a microtask.
'use strict';
const { inWords } = require('./story.cjs');

/** @typedef {import('./lift-model.cjs').Callback} Callback */
/** @typedef {import('./lift-model.cjs').Run} Run */
/** @typedef {import('./lift-model.cjs').Step} Step */
/** @typedef {{steps: Step[], text: string, blockedAtEnd: number, waits: boolean, rank: number}} Body */

const MICROTASKS = ['microtask', 'reaction', 'await'];
const JOBS = ['tick', ...MICROTASKS];
const IO = ['io', 'socket', 'ready', 'pending', 'close'];

/** @param {Step[]} steps @returns {Callback[]} */
const children = (steps) => steps.flatMap(({ op, target }) => (op === 'schedule' && target ? [target] : []));

/**
 * Returns the main script and every callback that it schedules, directly or indirectly. Each callback is listed after
 * the callback that scheduled it.
 * @param {Callback} main
 * @param {(callback: Callback) => {steps: Step[]}[]} runsOf
 */
function reachable(main, runsOf) {
  const all = [main];
  for (const callback of all) {
    for (const run of runsOf(callback)) children(run.steps).forEach((child) => all.push(child));
  }
  return all;
}

/** @param {Body} body @param {(step: Step) => boolean} keep */
function filterSteps(body, keep) {
  let blocked = 0;
  body.steps = body.steps.flatMap((step) => {
    blocked += step.blockedBefore;
    if (!keep(step)) return [];
    const kept = { ...step, blockedBefore: blocked };
    blocked = 0;
    return [kept];
  });
  body.blockedAtEnd += blocked;
}

/**
 * Whether a callback neither prints nor blocks on purpose. Time spent computing is ignored, because we detect it in
 * only some runs of the script, and every run must give the same scenario.
 * @param {Body} body
 */
const isIdle = ({ text, waits }) => !text && !waits;

/**
 * @param {typeof import('./lift-model.cjs').state} state
 * @param {typeof import('./output.cjs').pieces} pieces
 * @param {Buffer[]} streams standard output and standard error
 * @param {boolean} isForDrawing whether to keep the script's I/O callbacks even if they print nothing, so that a
 *   drawing of the run can show them
 */
function report(state, pieces, streams, isForDrawing) {
  /** @type {Buffer[][]} */
  const printed = state.runs.map(() => []);
  for (const { stream, from, to, run, isWarning } of pieces) {
    if (!isWarning || stream === 1) printed[run]?.push(streams[stream - 1].subarray(from, to));
  }
  const all = reachable(state.main, (callback) => callback.runs);
  const steps = all.flatMap((callback) => callback.runs.flatMap((run) => run.steps));
  const unrefed = new Set(steps.filter(({ op }) => op === 'unref').map(({ target }) => target));
  const lifetimeShows = unrefed.size > 0 || all.some(({ kind }) => kind === 'before-exit');
  /** @type {Map<Callback, Body[]>} */
  const bodies = new Map();
  const bodiesOf = (/** @type {Callback} */ callback) => bodies.get(callback) ?? [];

  /** @param {Callback} target @param {Callback} parent */
  function isSilent(target, parent) {
    const [body] = bodiesOf(target);
    if (!body) return IO.includes(target.kind) && !state.abrupt;
    // Keep the ticks and microtasks that the script itself queued. We cannot see what they do to its variables, and the
    // output may depend on that.
    if (target.isOwn || (isForDrawing && target.kind === 'io' && target.call?.at)) return false;
    const sameTurn = target.kind === 'close' && IO.includes(parent.kind) && parent.kind !== 'close';
    return (
      isIdle(body) &&
      !body.steps.length &&
      (JOBS.includes(target.kind) || sameTurn || (IO.includes(target.kind) && !lifetimeShows))
    );
  }

  /**
   * Merges a tick or microtask into the I/O callback or main script that queued it, if queueing it is all that the
   * callback does. Nothing can run between the two, so the order stays the same.
   * @param {Body} body
   * @param {string} kind
   */
  function absorb(body, kind) {
    for (;;) {
      const [only] = body.steps.length === 1 && isIdle(body) ? children(body.steps) : [];
      const [inner] = only ? bodiesOf(only) : [];
      if (!inner || only.isOwn || !JOBS.includes(only.kind)) return;
      const next = children(inner.steps);
      const fits =
        only.kind === 'tick'
          ? kind !== 'main' && next.every((child) => child.kind !== 'error')
          : isIdle(inner) && inner.steps.length === 1 && MICROTASKS.includes(next[0]?.kind);
      if (!fits) return;
      Object.assign(body, inner, { rank: body.rank });
    }
  }

  for (const callback of all.toReversed()) {
    const own = callback.runs.map((run) => ({ ...run, text: Buffer.concat(printed[run.rank] ?? []).toString() }));
    for (const body of own) {
      filterSteps(body, ({ op, target }) =>
        op === 'schedule' ? !(target && isSilent(target, callback)) : op !== 'ref' || unrefed.has(target),
      );
      if ((IO.includes(callback.kind) || callback.kind === 'main') && !state.handlesErrors) absorb(body, callback.kind);
    }
    bodies.set(callback, own);
  }

  const kept = reachable(state.main, bodiesOf);
  const ids = new Map(kept.map((callback, id) => [callback, id]));
  return {
    problems: [...state.problems],
    scenario: {
      handlesErrors: state.handlesErrors,
      handlesRejections: state.handlesRejections,
      callbacks: kept.map((callback, id) => ({
        id,
        kind: callback.kind,
        delay: callback.delay,
        runs: bodiesOf(callback).map((body) => stepsOf(body, ids)),
      })),
    },
    places: kept.map(({ line, call, isInner }) => (call?.at ? `${isInner ? 'a step of ' : ''}${inWords(call)}` : line)),
    ran: kept
      .flatMap((callback, id) => bodiesOf(callback).map(({ rank }) => ({ id, rank })))
      .filter(({ rank }) => rank > 0)
      .sort((one, other) => one.rank - other.rank)
      .map(({ id }) => id),
  };
}

/** @param {Body} body @param {Map<Callback, number>} ids */
function stepsOf({ text, steps, blockedAtEnd }, ids) {
  const lines = text.replaceAll('\r\n', '\n').split('\n');
  const unfinished = lines.pop();
  /** @type {object[]} */
  const json = [...lines.map((log) => ({ log })), ...(unfinished ? [{ write: unfinished }] : [])];
  /** @param {number} ms */
  const block = (ms) => ms > 0 && json.push({ block: ms });
  for (const { op, target, blockedBefore } of steps) {
    const ends = op === 'exit' || target?.kind === 'error';
    block(blockedBefore + (ends ? blockedAtEnd : 0));
    json.push({ [op]: target ? ids.get(target) : 0 });
    if (ends) return json;
  }
  block(blockedAtEnd);
  return json;
}

module.exports = { report };
