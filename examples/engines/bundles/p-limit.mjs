// Checks the order in which p-limit starts its tasks, relative to ticks and promises.
import pLimit from 'p-limit';

const limit = pLimit(2);
const waits = { tick: process.nextTick, immediate: setImmediate, microtask: queueMicrotask };
const tasks = ['immediate', 'tick', 'microtask', 'immediate', 'tick'].map((kind, index) =>
  limit(async () => {
    console.log(`start ${index}, with ${limit.pendingCount} waiting`);
    await new Promise((resolve) => waits[kind](resolve));
    console.log(`end ${index}`);
  }),
);
process.nextTick(console.log, 'tick');
Promise.all(tasks).then(() => console.log('all'));
