// Records which callback printed what. Standard output and standard error are redirected to files, so the growth of
// those files shows any output, however it was written.
'use strict';
const { fstatSync } = require('fs');
const { quietly } = require('./intercept.cjs');

/**
 * The pieces of output, in the order in which a terminal would show them. Each piece is a range of bytes in one stream.
 * `run` is the index of the callback that printed it, or -1 if no callback was running.
 * @type {{stream: number, from: number, to: number, run: number, isWarning: boolean}[]}
 */
const pieces = [];
const sizes = [0, 0, 0];
const printer = { run: -1, isWarning: false };

/** Attributes everything that was printed since the last call to the callback that is running. */
function catchUp() {
  for (const stream of [1, 2]) {
    const { size } = quietly(() => fstatSync(stream));
    if (size > sizes[stream]) pieces.push({ stream, from: sizes[stream], to: size, ...printer });
    sizes[stream] = size;
  }
}

/** @param {Partial<typeof printer>} next */
function switchTo(next) {
  catchUp();
  Object.assign(printer, next);
}

module.exports = { pieces, printer, catchUp, switchTo };
