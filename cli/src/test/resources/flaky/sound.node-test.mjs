// No delay may be blamed for a failure of these tests.
import assert from 'node:assert';
import fs from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

test('backs off for longer than its timeout if the disk is slow', { timeout: 1000 }, async () => {
  const start = performance.now();
  await fs.promises.stat('.');
  if (performance.now() - start > 400) await sleep(1200);
});

test('has fake timers', (t) => {
  t.mock.timers.enable({ apis: ['setTimeout', 'Date'] });
  const start = Date.now();
  const tick = t.mock.fn();
  setTimeout(tick, 10);
  t.mock.timers.tick(9);
  assert.deepStrictEqual([Date.now() - start, tick.mock.callCount()], [9, 0]);
});
