// Each burst of calls causes one leading and one trailing call. The next burst starts only after those.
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

// Warm up first. The first call is slow in any engine, and that pause would look like the end of a burst.
debounce(() => {}, 1, { leading: true })();
burst();
