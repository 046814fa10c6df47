// Makes every clock that a script can read show loopspec's virtual time, in the main context and in `vm` contexts.
'use strict';
const { Stats } = require('fs');
const reads = require('./control-reads.cjs');
const { given, notTried, showsRealTime } = require('./control-schedule.cjs');
const { readsAFineClock, watchText } = require('./control-varying.cjs');
const { intercept, interceptGetter, isQuiet, quietly } = require('./intercept.cjs');
const { binding, internal, whenLoaded } = require('./internals.cjs');
const { directLine, site } = require('./stacks.cjs');

const RealDate = Date;
const { getTime } = Date.prototype;
const realDate = Date.now;
const realStart = realDate();
const CALENDAR = 'may depend on the date or the time of day, and only one start time is tried';
const DAY_MS = 86400000;
/**
 * On a real machine, Date.now() and the event loop's clock do not tick at the same instant. This offset imitates that.
 */
const PHASE_MS = 0.5;
/** File systems take their times from a clock that lags by up to a tick of the kernel. */
const FILE_CLOCK_LAG_MS = 20;

let origin = 0;
let hasReadDate = false;
let hasSentDate = false;

function date() {
  const before = reads.countSoFar();
  const time = Math.floor(origin + reads.now());
  hasReadDate ||= reads.countSoFar() > before;
  return time;
}

/** Returns the time for a clock that shows fractions of a millisecond, such as performance.now(). */
function fineTime() {
  const before = reads.countSoFar();
  const time = reads.now();
  if (reads.countSoFar() > before) readsAFineClock();
  return time;
}

/**
 * Whether a date is near enough to the present that the script may have computed it from the current time.
 * @param {Date} value
 */
const isPresent = (value) =>
  !isQuiet() && (hasReadDate || hasSentDate) && Math.abs(getTime.call(value) - origin) < 400 * DAY_MS;

/** @param {any} scope the global object of a context */
function watchContext(scope) {
  const Own = scope.Date;
  intercept(Own, 'now', date);
  const value = new Proxy(Own, {
    apply: () => String(new Own(date())),
    construct: (real, args, target) => Reflect.construct(real, args.length > 0 ? args : [date()], target),
  });
  Object.defineProperty(scope, 'Date', { value, writable: true, configurable: true, enumerable: false });
  Own.prototype.constructor = value;
  for (const name of Object.getOwnPropertyNames(Own.prototype).filter((key) =>
    /^get(?!Time)|^to(Locale\w*|Time|Date)?String$/.test(key),
  )) {
    intercept(Own.prototype, name, (call, _, self) => {
      const result = call();
      const line = isPresent(self) && directLine();
      if (line) notTried(CALENDAR, line);
      return result;
    });
  }
  for (const name of ['toISOString', 'toUTCString']) {
    intercept(Own.prototype, name, (call, _, self) => {
      const text = call();
      return isPresent(self) ? watchText(text, 'the present date') : text;
    });
  }
  const formats = scope.Intl?.DateTimeFormat.prototype ?? {};
  /** @param {() => any} call @param {any[]} args */
  const atControlledDate = (call, args) => {
    if (args[0] !== undefined) return call();
    args[0] = date();
    notTried(CALENDAR, site().line);
    return call();
  };
  intercept(formats, 'formatToParts', atControlledDate);
  interceptGetter(formats, 'format', (get) => {
    const holder = { format: get() };
    intercept(holder, 'format', atControlledDate);
    return holder.format;
  });
}

/**
 * Notices when the script reads the timestamp of a file that changed during this run. That timestamp comes from the
 * real clock.
 */
function watchFileTimes() {
  const prototypes = [Stats.prototype, internal('internal/fs/utils').BigIntStats.prototype];
  for (const [prototype, name] of prototypes.flatMap((one) =>
    ['atime', 'mtime', 'ctime', 'birthtime'].flatMap((time) => [
      [one, time],
      [one, `${time}Ms`],
    ]),
  )) {
    if (name in prototype) continue;
    Object.defineProperty(prototype, name, {
      configurable: true,
      set(value) {
        const age = realDate() - Number(value);
        const isRecent = !isQuiet() && age >= -FILE_CLOCK_LAG_MS && Number(value) > realStart - FILE_CLOCK_LAG_MS;
        const plain = { value, writable: true, enumerable: true, configurable: true };
        Object.defineProperty(
          this,
          name,
          !isRecent
            ? plain
            : {
                enumerable: true,
                configurable: true,
                get() {
                  const { depth, line } = site();
                  if (depth <= 1)
                    showsRealTime(
                      'reads the timestamp of a file that has just changed, and loopspec cannot control that timestamp',
                      line,
                    );
                  return value;
                },
                set: (other) => Object.defineProperty(this, name, { ...plain, value: other }),
              },
        );
      },
    });
  }
}

function watch() {
  origin = (given.get('d') ?? Math.floor(realStart / 1000)) * 1000 + PHASE_MS;
  // If the script can see the real clock (schedule key `l`), use the real date, because the script may compare the date
  // with that clock. The exception is a run that shifts the clock on purpose (key `g`), to find out which printed
  // numbers are times. Such a run needs a different date.
  if (given.has('l') && !given.has('g')) origin = realDate() - Math.floor(quietly(reads.now)) + PHASE_MS;
  watchContext(globalThis);
  watchFileTimes();
  // Replace Node's cached Date header, because that cache reads the real clock and sets a timer of its own.
  const header = () => {
    hasSentDate = true;
    return watchText(
      quietly(() => new RealDate(date()).toUTCString()),
      'the Date header',
    );
  };
  whenLoaded('internal/http', (http) => {
    intercept(http, 'utcDate', header);
    intercept(http, 'utcDateHeader', () => `Date: ${header()}\r\n`);
  });
  const performanceClock = internal('internal/perf/utils');
  intercept(performanceClock, 'now', fineTime);
  intercept(performanceClock, 'getTimeOriginTimestamp', () => {
    hasReadDate = true;
    return origin;
  });
  intercept(process, 'uptime', () => fineTime() / 1000);
  const methods = binding('process_methods');
  intercept(methods, 'hrtime', () => {
    const nanos = Math.round(fineTime() * 1e6);
    methods.hrtimeBuffer.set([0, Math.floor(nanos / 1e9), nanos % 1e9]);
  });
  intercept(methods, 'hrtimeBigInt', () => {
    new BigUint64Array(methods.hrtimeBuffer.buffer, 0, 1)[0] = BigInt(Math.round(fineTime() * 1e6));
  });
}

module.exports = { watch, watchContext, hasReadDate: () => hasReadDate || hasSentDate };
