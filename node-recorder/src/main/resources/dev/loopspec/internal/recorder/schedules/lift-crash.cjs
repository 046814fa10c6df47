// Tells an error that a script throws on purpose from one that it runs into.
'use strict';
const { readFileSync, realpathSync } = require('fs');
const { pathToFileURL } = require('url');

/**
 * An error is meant if the script itself made it: its stack then starts where the script names its class.
 * @param {any} error what ended the process
 * @returns {string} the error with its line, or nothing if it was meant
 */
function mistakeIn(error) {
  if (!(error instanceof Error) || /** @type {any} */ (error).code === 'ERR_UNHANDLED_REJECTION') return '';
  const script = realpathSync(process.argv[1]);
  const frames = String(error.stack)
    .split('\n')
    .filter((line) => /^ +at /.test(line));
  const own = frames.find((frame) => frame.includes(`${script}:`) || frame.includes(`${pathToFileURL(script)}:`));
  const [, line, column] = own?.match(/:(\d+):(\d+)\)?$/) ?? [];
  const source = readFileSync(script, 'utf8').split(/\r\n|[\r\n]/)[Number(line) - 1] ?? '';
  // A byte-order mark counts as a column in one kind of module only.
  const [, made] = source.slice(Number(column) - 1).match(/^\W?(?:new\s+)?(?:[\w$]+\.)*([\w$]+)/) ?? [];
  return own === frames[0] && made === error.constructor.name
    ? ''
    : `${line ? `line ${line}: ` : ''}${String(error).split('\n')[0]}`;
}

module.exports = { mistakeIn };
