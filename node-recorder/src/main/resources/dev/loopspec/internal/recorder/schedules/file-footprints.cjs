// Works out an operation's "footprint": the parts of the file system that the operation reads and changes. Two
// operations race if one changes a part that the other uses.
'use strict';
const { constants, fstatSync, lstatSync } = require('fs');
const { dirname, isAbsolute, resolve } = require('path');
const { entryPath, isWithin, targetPath, topmostMissing, usesOf } = require('./file-operations.cjs');
const { quietly } = require('./intercept.cjs');

/**
 * One part of the file system that an operation uses. The key depends on the kind:
 * - entry (a directory entry) and listing (the names in a folder): the path
 * - content: the file's device and inode
 * - descriptor and offset: the descriptor, with its number from `openings`
 * - process: the name of a process-wide setting, such as the umask
 * - anything: empty, because the operation may use any part
 * @typedef {{kind: 'entry' | 'listing' | 'content' | 'descriptor' | 'offset' | 'process' | 'anything', key: string,
 *   changes: boolean}} Part
 */

/**
 * The index of the position argument of each read and write. A call that gives no position uses the descriptor's
 * offset, and moves it.
 */
const POSITION_AT = new Map([
  ['read', 4],
  ['readBuffers', 2],
  ['writeBuffer', 4],
  ['writeBuffers', 2],
  ['writeString', 2],
]);

/**
 * Maps each descriptor to a serial number of the open that returned it. The system reuses descriptors after a close,
 * and this number tells the uses apart.
 * @type {Map<number, number>}
 */
const openings = new Map();
let opened = 0;

/** @param {() => import('fs').BigIntStats | undefined} stat */
function tryStat(stat) {
  try {
    return stat();
  } catch {
    return undefined;
  }
}

/** @param {import('fs').BigIntStats | undefined} stats @param {boolean} changes @returns {Part[]} */
const contentOf = (stats, changes) => (stats ? [{ kind: 'content', key: `${stats.dev}:${stats.ino}`, changes }] : []);

/**
 * @param {number} descriptor
 * @param {string} operation
 * @param {any[]} args
 * @param {boolean} changes
 * @returns {Part[]}
 */
function ofDescriptor(descriptor, operation, args, changes) {
  const key = `${descriptor}:${openings.get(descriptor)}`;
  const stats = tryStat(() => fstatSync(descriptor, { bigint: true }));
  // A call on a closed descriptor races with every open, because an open may reuse that descriptor for another file.
  if (!stats)
    return [
      { kind: 'descriptor', key, changes: false },
      { kind: 'process', key: 'free descriptors', changes: true },
    ];
  if (operation === 'close') return [{ kind: 'descriptor', key, changes: true }];
  const position = args[POSITION_AT.get(operation) ?? -1];
  const movesOffset =
    /FileUtf8$/.test(operation) ||
    (POSITION_AT.has(operation) && (position === null || position === undefined || position < 0));
  return [
    { kind: 'descriptor', key, changes: false },
    ...(movesOffset ? [/** @type {Part} */ ({ kind: 'offset', key, changes: true })] : []),
    ...contentOf(stats, changes),
  ];
}

/**
 * @param {string} path
 * @param {import('./file-operations.cjs').Use} use
 * @param {string} operation
 * @param {any[]} args
 * @returns {Part[]}
 */
function ofPath(path, use, operation, args) {
  const target = /^(look|touch|add|replace|prefix)$/.test(use) ? entryPath(path) : targetPath(path);
  const stats = tryStat(() => lstatSync(target, { bigint: true, throwIfNoEntry: false }));
  const changesEntry =
    use === 'replace' ||
    use === 'prefix' ||
    /ch(mod|own)$/.test(operation) ||
    (!stats && (use === 'add' || use === 'create'));
  const onlyOpens = /^open(FileHandle)?$/.test(operation) && !(args[1] & constants.O_TRUNC);
  const usesContent =
    !onlyOpens && !/^(add|replace|prefix)$/.test(use) && !/^(access|existsSync|realpath)$/.test(operation);
  /** @type {Part[]} */
  const parts = [{ kind: 'entry', key: target, changes: changesEntry }];
  const settings = [
    !isAbsolute(path) && 'chdir',
    /^(add|create|prefix)$/.test(use) && 'umask',
    /^open/.test(operation) && 'free descriptors',
  ];
  settings.forEach((key) => key && parts.push({ kind: 'process', key, changes: false }));
  if (operation === 'mkdir' && args[2] === true)
    parts.push({ kind: 'entry', key: topmostMissing(target), changes: changesEntry });
  // The operation also depends on each symbolic link along the path, since another operation could change it.
  if (resolve(path) !== target)
    parts.push(
      { kind: 'entry', key: resolve(path), changes: false },
      { kind: 'entry', key: entryPath(path), changes: false },
    );
  if (use === 'walk') parts.push({ kind: 'anything', key: '', changes: false });
  if (stats?.isDirectory() && /^(readdir|opendir)/.test(operation))
    parts.push({ kind: 'listing', key: target, changes: false });
  return usesContent ? [...parts, ...contentOf(stats, /^(write|create|touch)$/.test(use))] : parts;
}

/**
 * The footprint that an operation has in the present state of the file system.
 * @param {string} operation
 * @param {any[]} args
 * @returns {Part[]}
 */
function footprint(operation, args) {
  if (operation === 'chdir' || operation === 'umask') return [{ kind: 'process', key: operation, changes: true }];
  const uses = usesOf(operation, args);
  if (!uses) return [{ kind: 'anything', key: '', changes: !/^(read|close)Dir$/.test(operation) }];
  return quietly(() =>
    uses.flatMap((use, index) => {
      if (use === 'none') return [];
      const file = args[index];
      return typeof file === 'number'
        ? ofDescriptor(file, operation, args, use !== 'read')
        : ofPath(String(file), use, operation, args);
    }),
  );
}

/** @param {Part} changed @param {Part} used */
function affects(changed, used) {
  if (!changed.changes) return false;
  if (changed.kind === 'anything' || used.kind === 'anything') return true;
  if (changed.kind !== 'entry') return changed.kind === used.kind && changed.key === used.key;
  return (
    /^(entry|listing)$/.test(used.kind) &&
    (isWithin(used.key, changed.key) || (used.kind === 'listing' && used.key === dirname(changed.key)))
  );
}

module.exports = {
  footprint,
  /** @param {Part[]} one @param {Part[]} other */
  clash: (one, other) => one.some((part) => other.some((theirs) => affects(part, theirs) || affects(theirs, part))),
  /** @param {number} descriptor */
  noteOpened: (descriptor) => void openings.set(descriptor, ++opened),
};
