// Who printed what. Standard output and standard error are files, so their sizes show that, by whatever means it was
// done.
'use strict';
const { fstatSync } = require('fs');
const { quietly } = require('./intercept.cjs');

/**
 * In the order that a terminal would show them.
 * @type {{stream: number, from: number, to: number, run: number, isWarning: boolean}[]}
 */
const pieces = [];
const sizes = [0, 0, 0];
const printer = { run: -1, isWarning: false };

/** Puts what has been printed since the last call down to the present printer. */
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
