// One test for each kind of delay, and tests that no delay may be blamed for.
import assert from 'node:assert';
import { execFile } from 'node:child_process';
import { pbkdf2 } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { gzip } from 'node:zlib';

/** Fails unless the work calls back in time. */
async function within(ms, work) {
  let hasEnded = false;
  const end = new Promise((resolve) => work(() => resolve((hasEnded = true))));
  const timer = AbortSignal.timeout(ms);
  await Promise.race([end, once(timer, 'abort')]);
  const wasInTime = hasEnded;
  await end;
  assert.ok(wasInTime, 'too late');
}

test('crypto', () => within(300, (done) => pbkdf2('a', 'b', 1, 8, 'sha1', done)));
test('zlib', () => within(300, (done) => gzip('a', done)));
test('child', () => within(300, (done) => execFile('sleep', ['0.01'], done)));
test('worker', () => within(400, (done) => new Worker('', { eval: true }).on('exit', done)));

test('socket', async (t) => {
  const chunks = [];
  const server = net.createServer((socket) => socket.on('data', (data) => chunks.push(`${data}`)));
  t.after(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = net.connect(server.address().port, '127.0.0.1').resume();
  await once(client, 'connect');
  client.write('a');
  await sleep(200);
  await once(client.end('b'), 'close');
  assert.deepStrictEqual(chunks, ['a', 'b']);
});

test('clock', () => {
  const start = Date.now();
  assert.ok(Date.now() - start < 200);
});

test('never finishes', { timeout: 300 }, async () => {
  let isReady = false;
  fs.stat('.', () => (isReady = true));
  await new Promise((resolve) => setTimeout(() => isReady && resolve(), 100));
});

test('is merely slow', { timeout: 300 }, async () => {
  const start = performance.now();
  await fs.promises.stat('.');
  if (performance.now() - start > 100) await sleep(400);
});

test('has fake timers', (t) => {
  t.mock.timers.enable({ apis: ['setTimeout', 'Date'] });
  const start = Date.now();
  const tick = t.mock.fn();
  setTimeout(tick, 10);
  t.mock.timers.tick(9);
  assert.deepStrictEqual([Date.now() - start, tick.mock.callCount()], [9, 0]);
});
