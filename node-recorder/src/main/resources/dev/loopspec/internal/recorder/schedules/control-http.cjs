// Puts an HTTP server's headersTimeout and requestTimeout on loopspec's virtual clock. Node itself measures them in
// C++, on the real clock.
'use strict';
const clock = require('./control-clock.cjs');
const { intercept } = require('./intercept.cjs');
const { binding, whenLoaded } = require('./internals.cjs');

/** @typedef {import('./control-clock.cjs').Moment} Moment */

/** Each server's list of connections. @type {Set<any>} */
const lists = new Set();
/** When each parser began to wait for its present request. @type {WeakMap<object, Moment>} */
const starts = new WeakMap();

/** @param {any} list @returns {any[]} the parsers that are in the middle of a request */
const receiving = (list) => list.active().filter((/** @type {object} */ parser) => starts.has(parser));

/** @param {any} parser @param {number} headersTimeout @param {number} requestTimeout @param {Moment} now */
function hasExpired(parser, headersTimeout, requestTimeout, now) {
  const hasHeaders = parser.incoming && !parser.incoming.complete;
  const delay = Math.min((!hasHeaders && headersTimeout) || Infinity, requestTimeout || Infinity);
  const deadline = { reading: /** @type {Moment} */ (starts.get(parser)).reading, delay };
  return (
    delay < 2 ** 31 && !clock.isBefore(now, deadline, () => `whether the HTTP server's ${delay} ms timeout has expired`)
  );
}

function watchParsers() {
  const { HTTPParser, ConnectionsList } = binding('http_parser');
  intercept(HTTPParser.prototype, 'initialize', (call, args, parser) => {
    const list = args.find((arg) => arg instanceof ConnectionsList);
    if (!list) return call();
    lists.add(list);
    const begin = () => void starts.set(parser, clock.read());
    parser[HTTPParser.kOnMessageBegin] = begin;
    begin();
    return call();
  });
  intercept(ConnectionsList.prototype, 'expired', (_, [headersTimeout, requestTimeout], list) => {
    const parsers = receiving(list);
    const now = parsers.length > 0 ? clock.read() : clock.earliest();
    const expired = parsers.filter((parser) => hasExpired(parser, headersTimeout, requestTimeout, now));
    expired.forEach((parser) => starts.delete(parser));
    return expired;
  });
}

/**
 * Whether a timer is an HTTP server's periodic check for expired requests, and no server is receiving a request.
 * @param {any} timer
 */
function isIdleCheck(timer) {
  return (
    timer._onTimeout?.name === 'bound checkConnections' && [...lists].every((list) => receiving(list).length === 0)
  );
}

module.exports = { watch: () => whenLoaded('_http_common', watchParsers), isIdleCheck };
