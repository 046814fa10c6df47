// Tells an error that a script throws on purpose from an accidental one, such as a ReferenceError.
'use strict';
const { readFileSync, realpathSync } = require('fs');
const { pathToFileURL } = require('url');

/**
 * An error is deliberate if the script itself created it. We recognise that when the source at the top of its stack
 * names the error's class.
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
  // A byte-order mark shifts the columns in only one of the two kinds of module, so allow for one extra character.
  const [, made] = source.slice(Number(column) - 1).match(/^\W?(?:new\s+)?(?:[\w$]+\.)*([\w$]+)/) ?? [];
  return own === frames[0] && made === error.constructor.name
    ? ''
    : `${line ? `line ${line}: ` : ''}${String(error).split('\n')[0]}`;
}

module.exports = { mistakeIn };
