// Requests on files. Each executes as it is made, unless the search has found that their order matters.
'use strict';
const { resolve, sep } = require('path');
const pool = require('./control-pool.cjs');
const { choose, given, loose, untried } = require('./control-schedule.cjs');
const { binding, intercept, isQuiet } = require('./intercept.cjs');
const output = require('./output.cjs');
const { named, site } = require('./stacks.cjs');

/** No paths stand for any file; a long one takes several system calls. @typedef {{paths: string[], changes: boolean, name: string, isLong?: boolean}} Access */

const CHANGING = /^(write|rename|unlink|rm|mk[ds]|ftruncate|copy|cpSync|link|symlink|[fl]?ch(mod|own)|[fl]?utimes|cpDir|spawn)/;
const TWO_PATHS = /^(rename|copyFile|link|symlink|cpSync)/;
const WHOLE_FILE = /^(Object\.|async )?(readFile|writeFile)$/;
const { O_CREAT, O_TRUNC } = require('fs').constants;
/** With more, no thread would be left for the request that overtakes them. */
const MOST_DELAYED = 3;

/** @type {Map<number, string>} */
const opened = new Map();
/** Those of requests that have not been delivered. @type {Map<import('./control-pool.cjs').Request, Access>} */
const underWay = new Map();
/** @type {{access: Access, execute: () => void}[]} */
const delayed = [];
const found = { contested: false };

/** @param {string} operation @param {any[]} args @param {string} line @returns {Access} */
function accessOf(operation, args, line) {
  const opensToChange = /^open/.test(operation) && (args[1] & (O_CREAT | O_TRUNC)) !== 0;
  const paths = args.slice(0, TWO_PATHS.test(operation) ? 2 : 1).map((file) => (typeof file === 'number' ? opened.get(file) ?? `fd ${file}` : resolve(String(file))));
  // A close changes nothing that another descriptor can see.
  if (operation === 'close') return { paths: [`fd ${args[0]}`], changes: true, name: named(operation, line) };
  return {
    paths: typeof args[0] === 'number' ? [...paths, `fd ${args[0]}`] : paths,
    isLong: /^(writeFileJob|cpDirJob|copyFile)$/.test(operation),
    changes: opensToChange || CHANGING.test(operation),
    name: named(operation.replace(/Buffers?|String|Utf8|FileHandle|Job/, ''), line),
  };
}

/** @param {Access} one @param {Access} other */
function clash(one, other) {
  const within = (/** @type {string} */ path, /** @type {string} */ folder) => (path + sep).startsWith(folder + sep);
  return (one.changes || other.changes) && (one.paths.length === 0 || other.paths.length === 0
    || one.paths.some((path) => other.paths.some((theirs) => within(path, theirs) || within(theirs, path))));
}

/** Notes whether the order of execution matters, and lets delayed requests follow this access. @param {Access} access @param {unknown} [own] */
function executed(access, own) {
  for (const [request, other] of underWay) {
    if (request === own || !clash(access, other)) continue;
    found.contested = true;
    if (access.isLong || other.isLong) untried.add('uses a file while the thread pool is in the middle of a job on it');
  }
  for (const waiting of delayed.filter((one) => clash(access, one.access))) {
    if (delayed.includes(waiting) && choose(2, `when ${waiting.access.name} executes`) === 0) release(waiting);
  }
}

function release(waiting = delayed[0]) {
  if (!waiting) return;
  delayed.splice(delayed.indexOf(waiting), 1);
  waiting.execute();
}

/** @param {string} operation @param {any[]} args @param {(held: import('./control-pool.cjs').Request) => void} start */
function submit(operation, args, start, { line, frames } = site()) {
  const before = line ? null : pool.justDelivered();
  const access = accessOf(operation, args, line || (before?.lifted.line ?? ''));
  const isChained = Boolean(before?.isInner && !before.failed);
  const begins = /^open/.test(operation) && frames.some((frame) => WHOLE_FILE.test(frame.getFunctionName() ?? '') && frame.getFileName()?.startsWith('node:'));
  const held = pool.request(begins ? (access.changes ? 'writeFile' : 'readFile') : operation.replace(/Buffers?|String|FileHandle|Job/, ''), line);
  held.lifted.line ||= before?.lifted.line ?? '';
  // Such a step runs none of the script's code, so it matters only if something else uses its file.
  held.isInner = !given.has('e') && (begins || (isChained && operation !== 'close'));
  held.chain = isChained ? before?.chain : access;
  underWay.set(held, held.chain);
  if (args[0] === 1 || args[0] === 2) loose.add('prints from the thread pool, at no fixed place among its callbacks');
  const execute = () => {
    pool.started();
    start(held);
    executed(access, held);
  };
  if (given.has('e') && delayed.length < MOST_DELAYED && choose(2, `when ${access.name} executes`) === 1) {
    delayed.push({ access, execute });
    return;
  }
  try {
    execute();
  } catch (refusal) {
    underWay.delete(held);
    pool.withdraw(held);
    throw refusal;
  }
}

/** @param {any} descriptor @param {unknown} path */
function noteOpened(descriptor, path) {
  opened.set(descriptor?.fd ?? descriptor, resolve(String(path)));
}

/** @param {string} operation @param {() => any} call @param {any[]} args @param {boolean} promises */
function access(operation, call, args, promises) {
  const files = binding('fs');
  const request = args.find((arg) => arg instanceof files.FSReqCallback);
  const opens = /^open(FileHandle)?$/.test(operation);
  if (request) {
    return submit(operation, args, (held) => {
      const { oncomplete } = request;
      request.oncomplete = pool.holding(held, function (/** @type {any[]} */ ...values) {
        underWay.delete(held);
        request.oncomplete = oncomplete;
        if (opens && !values[0]) noteOpened(values[1], args[0]);
        return oncomplete.apply(request, values);
      });
      call();
    });
  }
  if (promises || args.includes(files.kUsePromises)) return submitForPromise(operation, call, args, opens);
  if ((args[0] === 1 || args[0] === 2) && operation.startsWith('write')) {
    output.catchUp();
    return call();
  }
  pool.finishWork();
  try {
    const result = call();
    if (opens) noteOpened(result, args[0]);
    return result;
  } finally {
    if (underWay.size > 0) executed(accessOf(operation, args, site().line));
  }
}

/** @param {string} operation @param {() => any} call @param {any[]} args @param {boolean} opens */
function submitForPromise(operation, call, args, opens) {
  /** @type {Function[]} */
  let settlers = [];
  const promise = new Promise((...both) => (settlers = both));
  submit(operation, args, (held) => {
    pool.follow(held, call(), (failed, value) => {
      underWay.delete(held);
      if (opens && !failed) noteOpened(value, args[0]);
      settlers[failed ? 1 : 0](value);
    });
  });
  return promise;
}

/** Node 26 reads and writes a whole file in one job, whose path cannot be seen here. @param {string} name @param {any} Job */
function watchJobs(name, Job) {
  intercept(Job.prototype, 'run', (call, _, job) => {
    const { ondone } = job;
    submit(name.replace(/^./, (first) => first.toLowerCase()), [], (held) => {
      job.ondone = pool.holding(held, (/** @type {unknown[]} */ ...values) => {
        underWay.delete(held);
        return ondone.apply(job, values);
      });
      call();
    });
  });
}

function watch() {
  const files = binding('fs');
  const folders = binding('fs_dir');
  for (const owner of [files, folders, folders.DirHandle.prototype]) {
    for (const name of Object.getOwnPropertyNames(owner).filter((key) => /^(?!constructor)[a-z]/.test(key))) {
      const isOfFolder = owner === folders.DirHandle.prototype;
      intercept(owner, name, (call, args) => (isQuiet() ? call() : access(isOfFolder ? `${name}dir` : name, call, args, false)));
    }
  }
  intercept(files.FileHandle.prototype, 'close', (call, _, handle) => access('close', call, [handle.fd], true));
  Object.keys(files).filter((name) => name.endsWith('Job')).forEach((name) => watchJobs(name, files[name]));
  intercept(binding('spawn_sync'), 'spawn', (call) => access('spawn', call, [], false));
}

module.exports = { watch, found, releaseOne: () => release(), hasDelayed: () => delayed.length > 0 };
