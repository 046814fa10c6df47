// Two tests that run side by side use one scratch file; opening it with w+ empties it.
const { describe, it } = require('node:test');
const assert = require('node:assert');
const fs = require('node:fs');
const path = require('node:path');

const scratch = path.join(__dirname, 'scratch.txt');

describe('file handles', { concurrency: true }, () => {
  it('keep what was written', async () => {
    const handle = await fs.promises.open(scratch, 'w+');
    await handle.write('note');
    await handle.close();
    const text = fs.readFileSync(scratch, 'utf8');
    console.log(`read: [${text}]`);
    assert.strictEqual(text, 'note');
  });
  it('can be closed unused', async () => {
    const handle = await fs.promises.open(scratch, 'w+');
    await handle.close();
  });
});
