// Checks that loads from the main script, from promises and from ticks end up in the same batches as on Node.
import DataLoader from 'dataloader';

const loader = new DataLoader(async (keys) => {
  console.log(`batch ${keys.join(' ')}`);
  return keys.map((key) => key.toUpperCase());
});
const load = (key) => loader.load(key).then((value) => console.log(`got ${value}`));

load('main').then(() => load('chained'));
Promise.resolve().then(() => null).then(() => load('promise'));
process.nextTick(load, 'tick');
setImmediate(async () => {
  load('immediate');
  await null;
  load('awaited');
});
