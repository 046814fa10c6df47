// Each burst of calls to save() runs the debounced function twice: on the leading edge and on the trailing edge. The
// next burst starts only after the trailing call.
import debounce from 'lodash/debounce.js';

let bursts = 0;
const save = debounce((text) => {
  console.log(`save ${text}`);
  Promise.resolve().then(() => console.log('promise'));
  process.nextTick(console.log, 'tick');
  if (text.endsWith('last') && ++bursts < 3) setImmediate(burst);
}, 200, { leading: true });

function burst() {
  ['first', 'second', 'last'].forEach((name) => save(`${bursts} ${name}`));
}

// Warm up first. The first call is slow in any engine, and debounce would mistake that delay for the end of a burst.
debounce(() => {}, 1, { leading: true })();
burst();
