// Finds out which features a JavaScript engine has, and prints the answers in lines that begin with "@loopspec". It is
// written in ECMAScript 5 so that any engine can run it.
'use strict';

/**
 * Prints which of the questions return true. A question that throws counts as false.
 * @param {(line: string) => void} print
 * @param {(() => unknown)[]} questions
 */
function survey(print, questions) {
  questions.forEach(function (question, index) {
    var answer;
    try {
      answer = question();
      // eslint-disable-next-line no-unused-vars -- ECMAScript 5 wants a name here.
    } catch (lacking) {
      answer = false;
    }
    if (answer)
      print('@loopspec ' + index + ' ' + (typeof answer === 'string' || typeof answer === 'number' ? answer : ''));
  });
}

/**
 * The smallest step by which a clock advances, in the clock's own unit. Returns false if the clock never advances.
 * @param {() => number} now
 */
function leastStep(now) {
  var least = Infinity;
  var last = now();
  for (var reads = 0, steps = 0; reads < 2e7 && steps < 8; reads++) {
    var time = now();
    if (time > last) {
      least = Math.min(least, time - last);
      steps++;
    }
    last = time;
  }
  return isFinite(least) && least;
}

if (typeof module === 'object' && module) module.exports = { survey: survey, leastStep: leastStep };
