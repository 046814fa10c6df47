// Tells an error that a script throws on purpose from an accidental one, such as a ReferenceError.
'use strict';
const { readFileSync, realpathSync } = require('fs');
const { pathToFileURL } = require('url');

/**
 * Describes an error that the script did not throw on purpose. An error counts as deliberate if the script itself
 * created it. We recognise that when the top frame of its stack points to the error's class name in the script's
 * source, as in `new TypeError(...)`.
 * @param {any} error the error that ended the process
 * @returns {string} the error's line number and text, or an empty string if the error was deliberate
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
  // CommonJS and ES modules differ in whether a byte-order mark counts in the column number. So allow for one extra
  // character before the name.
  const [, made] = source.slice(Number(column) - 1).match(/^\W?(?:new\s+)?(?:[\w$]+\.)*([\w$]+)/) ?? [];
  return own === frames[0] && made === error.constructor.name
    ? ''
    : `${line ? `line ${line}: ` : ''}${String(error).split('\n')[0]}`;
}

module.exports = { mistakeIn };
