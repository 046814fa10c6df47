// Intercepts every function of the fs binding, so that loopspec decides when each file operation executes. An
// asynchronous call is passed to control-file-requests.cjs. A read or write of a whole file is passed to
// control-file-jobs.cjs. Any other synchronous call executes at once, and control-file-order.cjs checks it for races.
'use strict';
const clock = require('./control-clock.cjs');
const jobs = require('./control-file-jobs.cjs');
const order = require('./control-file-order.cjs');
const pool = require('./control-pool.cjs');
const requests = require('./control-file-requests.cjs');
const { notControlled, showsRealTime } = require('./control-schedule.cjs');
const { intercept, interceptSystemCall, isQuiet } = require('./intercept.cjs');
const { binding } = require('./internals.cjs');
const output = require('./output.cjs');
const { nearestLine, site } = require('./stacks.cjs');
const story = require('./story.cjs');

const STANDARD_INPUT = /^\/dev\/(stdin|fd\/0)$/;
const EVER_CHANGING = /^\/dev\/u?random$|^\/(proc|sys)\/(?!cpuinfo$|version$)/;
const files = binding('fs');

let readsStandardInput = false;

/**
 * Notes the use of a special file, such as standard input or /dev/random.
 * @param {string} operation
 * @param {unknown} file
 */
function noteUse(operation, file) {
  const path = typeof file === 'string' ? file : '';
  readsStandardInput ||= (file === 0 && operation.startsWith('read')) || STANDARD_INPUT.test(path);
  if (EVER_CHANGING.test(path)) showsRealTime(`reads ${path}, which can differ in every run`, nearestLine());
  if (operation === 'statfs')
    notControlled('asks how full a file system is, which can differ in every run', nearestLine());
}

/** @param {string} operation @param {() => any} call @param {any[]} args */
function callSynchronously(operation, call, args) {
  const prints = (args[0] === 1 || args[0] === 2) && operation.startsWith('write');
  if (prints) output.catchUp();
  // Until the script has given the thread pool some work, nothing can race with this call.
  if (prints || (order.isIdle() && pool.size() === 0)) return call();
  const { line, between } = clock.unmeasured(site);
  const loadsAModule = between.some((file) => file.startsWith('node:internal/modules/'));
  const origin = { line, call: loadsAModule || !line ? undefined : story.newCall(operation, true) };
  if (order.isIdle()) {
    requests.describe(operation, args, origin).tell();
    return call();
  }
  if (jobs.canTakeSteps(operation, args[0])) return jobs.runNow(operation, args, origin);
  return order.executeNow(requests.describe(operation, args, origin), call);
}

/** @param {string} operation @param {() => any} call @param {any[]} args */
function access(operation, call, args) {
  if (isQuiet()) return call();
  noteUse(operation, args[0]);
  const callback = args.find((arg) => arg instanceof files.FSReqCallback);
  if (callback) return requests.submitWithCallback(operation, call, args, callback, 'oncomplete');
  if (args.includes(files.kUsePromises)) return requests.submitForPromise(operation, call, args);
  const result = callSynchronously(operation, call, args);
  requests.noteResult(operation, result);
  return result;
}

function watch() {
  const folders = binding('fs_dir');
  for (const owner of [files, folders, folders.DirHandle.prototype]) {
    for (const name of Object.getOwnPropertyNames(owner).filter((key) => /^(?!constructor)[a-z]/.test(key))) {
      interceptSystemCall(owner, name, (call, args) =>
        access(owner === folders.DirHandle.prototype ? `${name}Dir` : name, call, args),
      );
    }
  }
  intercept(files.FileHandle.prototype, 'close', (call, _, handle) =>
    requests.submitForPromise('close', call, [handle.fd]),
  );
  intercept(binding('spawn_sync'), 'spawn', (call) => access('spawn', call, []));
  // Changing the working folder or the umask races with pending file requests. A request uses the folder and the umask
  // that are in force when the thread pool executes it, not when the script makes it.
  for (const name of ['chdir', 'umask'])
    intercept(process, name, (call, args) => (args.length > 0 ? callSynchronously(name, call, args) : call()));
  jobs.watch(noteUse);
  requests.watch();
}

module.exports = { watch, readsStandardInput: () => readsStandardInput };
