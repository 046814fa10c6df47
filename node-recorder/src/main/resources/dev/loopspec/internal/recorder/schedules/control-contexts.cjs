// Each `vm` context has its own Date and Math. This file puts them on loopspec's virtual clock and seeded random
// numbers before any code runs in the context.
'use strict';
const dates = require('./control-dates.cjs');
const random = require('./control-random.cjs');
const { showsRealTime } = require('./control-schedule.cjs');
const { intercept, quietly } = require('./intercept.cjs');
const { binding, whenLoaded } = require('./internals.cjs');
const { nearestLine } = require('./stacks.cjs');

/** @type {WeakSet<object>} */
const prepared = new WeakSet();

/** @param {any} context a contextified object, or nothing for the main context */
function prepare(context) {
  if (!context || prepared.has(context)) return;
  prepared.add(context);
  const scope = quietly(() => require('vm').runInContext('this', context));
  if (!Object.hasOwn(context, 'Date') || scope === context) {
    dates.watchContext(scope);
    // When we replace the context's Date, Node also copies the new Date to the object that the script contextified.
    // Delete that copy, because the script would see it.
    if (scope !== context) delete context.Date;
  }
  if (!Object.hasOwn(context, 'Math') || scope === context) random.watchMath(scope.Math);
}

function watch() {
  intercept(binding('contextify').ContextifyScript.prototype, 'runInContext', (call, [context, timeout]) => {
    if (timeout > 0)
      showsRealTime(
        "passes a timeout to Node's vm module, and loopspec cannot control when that timeout fires",
        nearestLine(),
      );
    prepare(context);
    return call();
  });
  whenLoaded('vm', (vm) =>
    intercept(vm, 'compileFunction', (call, [, , options]) => {
      const compiled = call();
      prepare(options?.parsingContext);
      return compiled;
    }),
  );
}

module.exports = { watch };
