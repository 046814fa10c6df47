// Saves the state of files before a run of the user's script changes them, and restores that state afterwards. The list
// of what was saved is the journal. It is kept on disk, so that it survives a run that is killed. Every process of the
// run adds to it.
'use strict';
const fs = require('fs');
const { dirname, join } = require('path');
const { isWithin, topmostMissing } = require('./file-operations.cjs');

/**
 * A directory entry as it was. A folder has `children` only if everything below it was saved too.
 * @typedef {object} Saved
 * @property {string} path
 * @property {'absent' | 'file' | 'link' | 'folder'} kind
 * @property {{mode: number, uid: number, gid: number, atimeMs: number, mtimeMs: number}} [attributes]
 * @property {string} [content] where the copy of a file is, or where a link points
 * @property {Saved[]} [children]
 */
/**
 * @typedef {{saved?: Saved, moved?: {from: string, to: string, inode: string}, detached?: number, ended?: number,
 * refused?: string}} Entry
 */

const FOLDER = join(__dirname, 'journal');
const ENTRIES = join(FOLDER, 'entries');
const MOST_BYTES = 64 << 20;
const MOST_FILES = 5000;

// Keep references to these functions now, because the script may replace the functions of `fs` later.
const { chmodSync, closeSync, copyFileSync, lstatSync, mkdtempSync, openSync, readdirSync, readlinkSync, writeSync } =
  fs;

/**
 * The paths that have been saved. The value is true if everything below the path has been saved too.
 * @type {Map<string, boolean>}
 */
const covered = new Map();
const used = { bytes: 0, files: 0 };
let copies = '';

/**
 * Thrown before a change that could not be undone. The message is the rest of a sentence that begins with the script's
 * name.
 */
class CannotSave extends Error {}

/** @param {string} path */
function statOf(path) {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** @param {Entry} entry */
function add(entry) {
  const file = openSync(ENTRIES, 'a');
  writeSync(file, `${JSON.stringify(entry)}\n`);
  closeSync(file);
}

/** @param {string} path @param {boolean} mayBeRemoved @returns {Saved} */
function snapshot(path, mayBeRemoved) {
  const stats = statOf(path);
  if (!stats) return { path, kind: 'absent' };
  used.bytes += stats.isFile() ? stats.size : 0;
  if (used.bytes > MOST_BYTES || ++used.files > MOST_FILES) {
    throw new CannotSave(
      `changes ${path}, which loopspec cannot back up, because one run's backups are limited to ${MOST_BYTES >> 20} MB and ${MOST_FILES} files`,
    );
  }
  const { mode, uid, gid, atimeMs, mtimeMs } = stats;
  const attributes = { mode, uid, gid, atimeMs, mtimeMs };
  if (stats.isSymbolicLink()) return { path, kind: 'link', content: readlinkSync(path) };
  if (stats.isDirectory()) {
    return {
      path,
      kind: 'folder',
      attributes,
      children: mayBeRemoved ? readdirSync(path).map((name) => snapshot(join(path, name), true)) : undefined,
    };
  }
  if (!stats.isFile() || /^\/(proc|sys)\//.test(path))
    throw new CannotSave(`changes ${path}, which is not an ordinary file`);
  if (mayBeRemoved && stats.nlink > 1)
    throw new CannotSave(`removes or replaces ${path}, which has several hard links`);
  copies ||= mkdtempSync(join(FOLDER, 'copies-'));
  const content = join(copies, String(used.files));
  copyFileSync(path, content, fs.constants.COPYFILE_FICLONE);
  chmodSync(content, 0o600);
  return { path, kind: 'file', attributes, content };
}

/** @param {string} path */
function isCovered(path) {
  for (let above = path; !covered.get(above); above = dirname(above)) {
    if (above === dirname(above)) return false;
  }
  return true;
}

/**
 * Saves a directory entry, unless it has already been saved.
 * @param {string} path an absolute path, in which only the last part may be a symbolic link
 * @param {boolean} mayBeRemoved true if the entry may be removed or replaced, and false if only its content or its
 *   attributes may change
 * @returns {boolean} true if the entry exists and this call has saved it
 */
function save(path, mayBeRemoved) {
  if (isWithin(path, __dirname) || isCovered(path) || (covered.has(path) && !mayBeRemoved)) return false;
  const top = topmostMissing(path);
  const saved = snapshot(top, mayBeRemoved);
  add({ saved });
  covered.set(top, mayBeRemoved || saved.kind === 'absent');
  return saved.kind !== 'absent';
}

/**
 * Records that a path did not exist before the run, so that it will be removed. This is for temporary files and
 * folders, whose names are not known until they have been created.
 * @param {string} path
 */
function saveAsAbsent(path) {
  add({ saved: { path, kind: 'absent' } });
  covered.set(path, true);
}

/** @param {string} path */
const inodeOf = (path) => String(statOf(path) && lstatSync(path, { bigint: true }).ino);

/**
 * Notes a rename, so that the original can be moved back instead of being replaced by its copy.
 * @param {string} from
 * @param {string} to
 */
function noteMove(from, to) {
  add({ moved: { from, to, inode: inodeOf(from) } });
}

/** @param {string} path */
function remove(path) {
  const stats = statOf(path);
  if (!stats?.isDirectory()) return stats && fs.unlinkSync(path);
  chmodSync(path, 0o700);
  readdirSync(path).forEach((name) => remove(join(path, name)));
  fs.rmdirSync(path);
}

/** @param {string} path @param {string} copy */
function restoreFile(path, copy) {
  if (!statOf(path)?.isFile()) remove(path);
  const stats = statOf(path);
  if (stats && !(stats.mode & 0o400)) chmodSync(path, 0o600);
  const content = fs.readFileSync(copy);
  if (stats?.size === content.length && content.equals(fs.readFileSync(path))) return;
  if (stats && !(stats.mode & 0o200)) chmodSync(path, 0o600);
  fs.writeFileSync(path, content, { mode: 0o600 });
}

/** @param {string} path @param {Saved[]} children */
function restoreFolder(path, children) {
  if (!statOf(path)?.isDirectory()) {
    remove(path);
    fs.mkdirSync(path);
  }
  const kept = new Set(children.map((child) => child.path));
  readdirSync(path)
    .map((name) => join(path, name))
    .filter((child) => !kept.has(child))
    .forEach(remove);
  children.forEach(restore);
}

/** @param {Saved} saved */
function restore({ path, kind, attributes, content = '', children }) {
  if (kind === 'absent') remove(path);
  if (kind === 'file') restoreFile(path, content);
  if (children) restoreFolder(path, children);
  if (kind === 'link' && !(statOf(path)?.isSymbolicLink() && readlinkSync(path) === content)) {
    remove(path);
    fs.symlinkSync(content, path);
  }
  if (!attributes) return;
  const now = lstatSync(path);
  if (now.uid !== attributes.uid || now.gid !== attributes.gid) fs.chownSync(path, attributes.uid, attributes.gid);
  if (now.mode !== attributes.mode) chmodSync(path, attributes.mode);
  if (now.mtimeMs !== attributes.mtimeMs) fs.utimesSync(path, attributes.atimeMs / 1000, attributes.mtimeMs / 1000);
}

/** @returns {Entry[]} */
function entries() {
  // Ignore an incomplete last line. Its process was killed while writing it, and so before it made the change.
  return statOf(ENTRIES)
    ? fs
        .readFileSync(ENTRIES, 'utf8')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line))
    : [];
}

/**
 * Undoes the entries, the latest first, and empties the journal.
 * @returns {string} an empty string on success; otherwise a message that says what could not be restored, and where the
 *   saved copies are
 */
function undo() {
  const all = entries();
  const failures = [];
  for (const { saved, moved } of all.toReversed()) {
    try {
      if (saved) restore(saved);
      if (moved && !isWithin(moved.to, moved.from) && inodeOf(moved.to) === moved.inode) {
        remove(moved.from);
        fs.renameSync(moved.to, moved.from);
      }
    } catch (error) {
      if (saved)
        failures.push(`${saved.path} could not be restored after a run (${/** @type {Error} */ (error).message})`);
    }
  }
  if (failures.length > 0) {
    const kept = join(mkdtempSync(join(dirname(__dirname), 'loopspec-saved-')), 'journal');
    fs.renameSync(FOLDER, kept);
    return `${failures[0]}; the saved copies are in ${kept}, where the file 'entries' lists them`;
  }
  if (all.length > 0) readdirSync(FOLDER).forEach((name) => remove(join(FOLDER, name)));
  return '';
}

/** Whether changes are being saved. They are not when the user replays a single run, whose changes to files stay. */
const isOpen = () => Boolean(statOf(FOLDER));

module.exports = { FOLDER, isOpen, CannotSave, add, save, saveAsAbsent, noteMove, entries, undo };
