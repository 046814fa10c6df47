// Backs up each file before the script changes it, so that the change can be undone after the run. The backups go into
// the journal (see journal.cjs). The guard stops the run before any change that could not be undone.
//
// The guard is also preloaded into workers, child processes and runs whose timing loopspec does not control. So it must
// work without --expose-internals.
'use strict';
const fs = require('fs');
const { join, resolve } = require('path');
const { fileURLToPath } = require('url');
const { FLAGS_AT, entryPath, targetPath, usesOf } = require('./file-operations.cjs');
const {
  beforeCall,
  intercept,
  interceptNew,
  interceptSystemCall,
  isQuiet,
  quietly,
  withoutWarnings,
} = require('./intercept.cjs');
const journal = require('./journal.cjs');

const STANDARD_STREAM = /^\/dev\/(stdout|stderr)$|^\/(dev|proc\/self)\/fd\/[12]$/;
const HARMLESS_DEVICE = /^\/dev\/(null|zero|full|tty)$|^\\\\\.\\nul$/i;
const MOST_REMEMBERED = 200;
const { existsSync, fstatSync, statSync } = fs;
const { kill, pid } = process;

/** Every path that has been opened. We need them because a descriptor does not reveal its path. @type {Set<string>} */
const opened = new Set();
/** The latest requests, which may still be waiting for a thread. @type {{operation: string, args: any[]}[]} */
const recentRequests = [];
/** Returns the script's line for the current call, to append to a message. It is empty if the line is not known. */
let place = () => '';

/** @param {string} name */
const binding = (name) => withoutWarnings(() => /** @type {any} */ (process).binding(name));

/**
 * Kills this process before it makes a change that could not be undone, unless the user has given --allow-changes.
 * @param {string} what the rest of a sentence that begins with the script's name, such as "loads a native addon"
 */
function stopBefore(what) {
  quietly(() => {
    if (!journal.isOpen() || existsSync(join(__dirname, 'changes-allowed'))) return;
    journal.add({ refused: what + place() });
    kill(pid, 'SIGKILL');
  });
}

/** @param {number} descriptor */
function pathOfDescriptor(descriptor) {
  const { ino, dev } = fstatSync(descriptor);
  return [...opened].find((path) => existsSync(path) && statSync(path).ino === ino && statSync(path).dev === dev);
}

/** @param {string} path @param {import('./file-operations.cjs').Use} use */
function saveFor(path, use) {
  if (STANDARD_STREAM.test(path) || HARMLESS_DEVICE.test(path)) return false;
  if (use === 'write' || use === 'create') return journal.save(targetPath(path), false);
  if (use === 'add' && existsSync(path)) return false;
  return (use === 'add' || use === 'touch' || use === 'replace') && journal.save(entryPath(path), use === 'replace');
}

/** @param {string} operation @param {any[]} args */
function saveBefore(operation, args) {
  const uses = usesOf(operation, args);
  if (!uses) return stopBefore(`uses the file operation ${operation}, which loopspec does not know`);
  if (typeof args[0] === 'number' && !/^f(chmod|chown|utimes)$/.test(operation)) return;
  try {
    const paths = uses.map((_, index) =>
      typeof args[index] === 'number' ? pathOfDescriptor(args[index]) : String(args[index]),
    );
    const isFirstSave = uses.map((use, index) => paths[index] && saveFor(paths[index], use));
    if (operation === 'rename' && isFirstSave[0])
      journal.noteMove(entryPath(String(args[0])), entryPath(String(args[1])));
    if (operation === 'rename') opened.add(String(args[1]));
    if (/^open/.test(operation)) opened.add(String(args[0]));
  } catch (error) {
    const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
    // The script passed a bad argument. Node is about to report that itself, and will change nothing.
    if (code === 'EBADF' || code?.startsWith('ERR_')) return;
    stopBefore(
      error instanceof journal.CannotSave ? message : `changes a file that could not be saved first (${message})`,
    );
  }
}

/**
 * Runs a call that creates a temporary file or folder. Its name is not known in advance, so it is added to the journal
 * afterward.
 * @param {() => any} call
 * @param {any[]} args
 */
function makeTemporary(call, args) {
  /** @param {any} result a path, or a path and a descriptor */
  const note = (result) => {
    /** @type {any} */
    const made = [result?.path ?? result].flat().find((part) => typeof part === 'string' || part instanceof Uint8Array);
    const path =
      typeof made === 'string'
        ? Buffer.from(made, /^utf-?8$/.test(args[1] ?? 'utf8') ? 'utf8' : args[1])
        : Buffer.from(made);
    quietly(() => journal.saveAsAbsent(entryPath(String(path))));
  };
  beforeCall(args[2], 'oncomplete', ([error, made]) => error || note(made));
  const result = call();
  if (result instanceof Promise) quietly(() => result.then(note, () => {}));
  else if (result) note(result);
  return result;
}

/**
 * Standard output and standard error are redirected to files. If the script opens /dev/stdout, that must not truncate
 * the file.
 * @param {string} operation
 * @param {any[]} args
 */
function keepStandardStreams(operation, args) {
  const at = FLAGS_AT.get(operation);
  if (at === undefined || typeof args[at] !== 'number' || !STANDARD_STREAM.test(args[0])) return;
  args[at] = (args[at] & ~fs.constants.O_TRUNC) | fs.constants.O_APPEND;
}

/** @param {string} operation @param {any[]} args */
function remember(operation, args) {
  if (recentRequests.push({ operation, args }) > MOST_REMEMBERED) recentRequests.shift();
}

/**
 * Called before the working folder changes. A request that is still waiting will resolve its relative paths in the new
 * folder, so those files are saved too.
 * @param {string} folder
 */
function saveBeforeChdir(folder) {
  for (const { operation, args } of recentRequests.filter((request) => typeof request.args[0] === 'string')) {
    const count = usesOf(operation, args)?.length ?? 0;
    saveBefore(
      operation,
      args.map((arg, index) => (index < count && typeof arg === 'string' ? resolve(folder, arg) : arg)),
    );
  }
}

function guardFiles() {
  beforeCall(process, 'chdir', ([folder]) => typeof folder === 'string' && quietly(() => saveBeforeChdir(folder)));
  const files = binding('fs');
  for (const name of Object.keys(files).filter((key) => /^[a-z]|Job$/.test(key))) {
    (name.endsWith('Job') ? interceptNew : interceptSystemCall)(
      files,
      name,
      (/** @type {() => any} */ call, /** @type {any[]} */ args) => {
        if (isQuiet()) return call();
        keepStandardStreams(name, args);
        quietly(() => saveBefore(name, args));
        if (
          args.some((arg) => arg === files.kUsePromises || arg instanceof files.FSReqCallback) ||
          name.endsWith('Job')
        )
          remember(name, args);
        return usesOf(name, args)?.[0] === 'prefix' ? makeTemporary(call, args) : call();
      },
    );
  }
  // Newer versions of Node run fs.writeFile as a WriteFileJob. fs.writeFile saved that constructor before the guard was
  // loaded, so it bypasses the hook above and has to be intercepted separately.
  if (!files.WriteFileJob) return;
  intercept(fs, 'writeFile', (call, args) => {
    const path = args[0] instanceof URL && args[0].protocol === 'file:' ? fileURLToPath(args[0]) : args[0];
    if (typeof path === 'string' || path instanceof Uint8Array) {
      const opening = [String(Buffer.from(path)), fs.constants.O_CREAT];
      quietly(() => saveBefore('open', opening));
      remember('open', opening);
    }
    if (!STANDARD_STREAM.test(path)) return call();
    args.splice(2, args.length - 3, { ...(typeof args[2] === 'string' ? { encoding: args[2] } : args[2]), flag: 'a' });
    return call();
  });
}

/**
 * @param {string} program
 * @param {string[]} argv
 * @param {string[]} environment the child's environment. An option that loads the guard is added to its NODE_OPTIONS.
 */
function beforeSpawn(program, argv, environment) {
  if (!require('./guard-commands.cjs').isHarmless(program, argv.slice(1))) {
    const command = argv
      .slice(argv[1] === '-c' ? 2 : 0)
      .join(' ')
      .slice(0, 80);
    stopBefore(`starts a child process ('${command}') that may change any file`);
  }
  // These variables make Node write files without going through the fs binding, so the guard could not back them up.
  const setting = environment.map((pair) => /^(NODE_V8_COVERAGE|NODE_COMPILE_CACHE)=./.exec(pair)?.[1]).find(Boolean);
  if (setting) stopBefore(`starts a child process with ${setting}, which makes Node write files of its own`);
  const at = environment.findIndex((pair) => pair.startsWith('NODE_OPTIONS='));
  const options = at < 0 ? '' : environment.splice(at, 1)[0].replace('NODE_OPTIONS=', ' ');
  environment.push(`NODE_OPTIONS=--require ${JSON.stringify(__filename)}${options}`);
}

/**
 * After each run, keeper.cjs kills the run's process group. A detached child leaves that group, so its id is written to
 * the journal for the keeper to kill it separately.
 * @param {any} handle
 */
function noteDetached(handle) {
  const child = handle.pid;
  quietly(() => journal.add({ detached: child }));
  // On Windows the keeper kills the child by its id, and Windows soon reuses ids. So also record when the child has
  // ended, or the keeper might kill an unrelated process.
  if (process.platform === 'win32') beforeCall(handle, 'onexit', () => quietly(() => journal.add({ ended: child })));
}

function guardProcesses() {
  beforeCall(binding('spawn_sync'), 'spawn', ([options]) =>
    quietly(() => beforeSpawn(options.file, options.args, options.envPairs)),
  );
  const processes = binding('process_wrap');
  intercept(processes.Process.prototype, 'spawn', (call, args, handle) => {
    // Node 24 and later pass the options one by one.
    const [file, argv, , environment] =
      typeof args[0] === 'string' ? args : [args[0].file, args[0].args, '', args[0].envPairs];
    const isDetached = args[0].detached || args[5] & processes.constants?.kProcessFlagDetached;
    quietly(() => beforeSpawn(file, argv ?? [], environment ?? []));
    const status = call();
    if (isDetached && handle.pid) noteDetached(handle);
    return status;
  });
  beforeCall(binding('pipe_wrap').Pipe.prototype, 'bind', ([path]) => quietly(() => saveBefore('mkdir', [path])));
  beforeCall(process, 'dlopen', () => stopBefore('loads a native addon, which may change any file'));
  beforeCall(process, 'execve', () => stopBefore('replaces itself by another program, which may change any file'));
}

/**
 * Removes the guard from process.execArgv and NODE_OPTIONS, so that the script sees what it would see without loopspec.
 */
function hide() {
  const at = process.execArgv.indexOf(__filename);
  if (at > 0) process.execArgv.splice(at - 1, 2);
  const others = process.env.NODE_OPTIONS?.replace(`--require ${JSON.stringify(__filename)}`, '').trim();
  if (others) process.env.NODE_OPTIONS = others;
  else delete process.env.NODE_OPTIONS;
}

hide();
if (journal.isOpen()) {
  guardFiles();
  guardProcesses();
}

module.exports = {
  stopBefore,
  /** @param {() => string} describe */
  namePlacesBy: (describe) => void (place = describe),
};
