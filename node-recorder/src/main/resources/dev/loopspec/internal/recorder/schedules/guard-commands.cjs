// Decides whether a child process can be started without putting the user's files at risk.
'use strict';
const { basename } = require('path');

/**
 * Programs that change no file, whatever their arguments. Node is listed too, because guard.cjs is loaded into a child
 * Node process, and backs up the files that the child changes.
 */
const HARMLESS = new Set(
  'node : [ cat cut date echo exit false grep head hostname id ls printf pwd seq sleep tail test tr true uname wc which whoami'.split(
    ' ',
  ),
);
const SHELLS = /^(sh|bash|dash|zsh)$/;
const QUOTED = /'[^']*'|"(?:[^"\\`$]|\\.|\$(?!\())*"/gs;
const HARMLESS_REDIRECTION = /\d?>\s*(&\d|\/dev\/null)(?![^\s;&|])/g;

/** @param {string} program */
const isHarmlessProgram = (program) =>
  program === process.execPath || HARMLESS.has(program.replace(/^(\/usr)?\/bin\//, ''));

/** @param {string} line a command line for a POSIX shell */
function isHarmlessLine(line) {
  // Replace each quoted string with one harmless character. Quoted text can only be an argument or a program's name,
  // and never an operator.
  const bare = line
    .replace(QUOTED, (text) => (text.slice(1, -1) === process.execPath ? 'node' : '_'))
    .replace(HARMLESS_REDIRECTION, '');
  return (
    !/[>`()'"\\]/.test(bare) &&
    bare
      .split(/[;&|\n]/)
      .map((command) => command.trim().split(/\s/)[0])
      .filter(Boolean)
      .every(isHarmlessProgram)
  );
}

/** @param {string} program @param {string[]} args without the program's own name */
function isHarmless(program, args) {
  // With Node's permission model turned on, the child could not load guard.cjs.
  if (args.some((arg) => /--(experimental-)?permission\b/.test(arg))) return false;
  return SHELLS.test(basename(program))
    ? args[0] === '-c' && isHarmlessLine(args[1] ?? '')
    : isHarmlessProgram(program);
}

module.exports = { isHarmless };
