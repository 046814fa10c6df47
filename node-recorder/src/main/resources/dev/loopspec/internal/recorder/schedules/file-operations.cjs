// Describes what each function of Node's fs binding does to the files that its arguments name. guard.cjs uses this to
// back up files before they change, and file-footprints.cjs uses it to tell which operations race.
'use strict';
const { constants, existsSync, readlinkSync, realpathSync } = require('fs');
const { basename, dirname, isAbsolute, join, resolve, sep } = require('path');

/**
 * How an operation uses one argument, which is a path or a descriptor.
 * - read, write: the content or the attributes of the file, through any symbolic links
 * - create: the same as write, and it makes the file if there is none
 * - look, touch: like read and write, but of a symbolic link itself
 * - add: makes a directory entry, and fails if there is one
 * - replace: removes or replaces a directory entry, with everything below it
 * - walk: reads everything below a folder
 * - prefix: makes an entry whose name begins like this
 * @typedef {'read' | 'write' | 'create' | 'look' | 'touch' | 'add' | 'replace' | 'walk' | 'prefix' | 'none'} Use
 */

/** @type {[string, Use[]][]} */
const GROUPS = [
  [
    'access existsSync stat statfs fstat realpath readdir opendir opendirSync internalModuleStat internalModuleReadJSON',
    ['read'],
  ],
  ['read readBuffers fsync fdatasync close getFormatOfExtensionlessFile', ['read']],
  ['lstat readlink', ['look']],
  ['readdirRecursive', ['walk']],
  ['legacyMainResolve', []],
  ['writeBuffer writeBuffers writeString ftruncate chmod fchmod chown fchown utimes futimes', ['write']],
  ['lchown lutimes', ['touch']],
  ['mkdir', ['add']],
  ['mkdtemp mkstemp', ['prefix']],
  ['unlink rmdir rmSync', ['replace']],
  ['rename', ['replace', 'replace']],
  ['link', ['write', 'add']],
  ['symlink', ['none', 'add']],
  ['copyFile', ['read', 'create']],
  ['cpSyncCheckPaths', ['read', 'add']],
  ['cpSyncOverrideFile cpSyncCopyDir CpDirJob', ['walk', 'replace']],
];
const USES = new Map(GROUPS.flatMap(([names, uses]) => names.split(' ').map((name) => [name, uses])));

/** For the operations that open a file, which argument has the flags. */
const FLAGS_AT = new Map([
  ['open', 1],
  ['openFileHandle', 1],
  ['readFileUtf8', 1],
  ['ReadFileJob', 1],
  ['WriteFileJob', 1],
  ['writeFileUtf8', 2],
]);

/**
 * @param {string} operation
 * @param {any[]} args
 * @returns {Use[] | undefined} how the operation uses each of its leading arguments, or undefined if the operation is
 *   unknown
 */
function usesOf(operation, args) {
  const at = FLAGS_AT.get(operation);
  if (at === undefined) return USES.get(operation);
  const { O_CREAT, O_TRUNC, O_WRONLY, O_RDWR } = constants;
  return [args[at] & O_CREAT ? 'create' : args[at] & (O_TRUNC | O_WRONLY | O_RDWR) ? 'write' : 'read'];
}

const MOST_LINKS = 40;

/**
 * Returns the absolute path of a directory entry, which need not exist. Symbolic links are resolved in every part of
 * the path except the last.
 * @param {string} path
 * @returns {string}
 */
function entryPath(path) {
  const folder = dirname(path);
  if (folder === path || /^\.\.?$/.test(basename(path))) return targetPath(path);
  return join(targetPath(folder), basename(path));
}

/**
 * The absolute path of the file that a path leads to, or at which it would be created.
 * @param {string} path
 * @returns {string}
 */
function targetPath(path, links = 0) {
  try {
    return realpathSync.native(path);
  } catch {
    if (dirname(path) === path || /^\.\.?$/.test(basename(path))) return resolve(path);
  }
  const entry = entryPath(path);
  try {
    const target = readlinkSync(entry);
    return links === MOST_LINKS
      ? entry
      : targetPath(isAbsolute(target) ? target : dirname(entry) + sep + target, links + 1);
  } catch {
    return entry;
  }
}

/**
 * The outermost folder of a path that does not exist yet. If all its folders exist, it is the path itself.
 * @param {string} path absolute
 * @returns {string}
 */
const topmostMissing = (path) =>
  dirname(path) === path || existsSync(dirname(path)) ? path : topmostMissing(dirname(path));

/**
 * Whether `path` is `folder` itself or lies below it.
 * @param {string} path
 * @param {string} folder
 */
const isWithin = (path, folder) => path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);

module.exports = { FLAGS_AT, usesOf, entryPath, targetPath, topmostMissing, isWithin };
