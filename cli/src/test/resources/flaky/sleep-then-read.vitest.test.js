// Run with vitest. The test sleeps, and trusts that a write which nobody awaits has landed.
import { test, expect } from 'vitest';
import fs from 'node:fs';
import path from 'node:path';

function enrol(home, name) {
  const folder = path.join(home, name);
  fs.promises.mkdir(folder).then(() => fs.promises.writeFile(path.join(folder, 'card.txt'), name));
}

test('enrolling leaves a card on disk', async () => {
  const home = fs.mkdtempSync('cards-');
  enrol(home, 'ada');
  await new Promise((wake) => setTimeout(wake, 100));
  const card = path.join(home, 'ada', 'card.txt');
  const text = fs.existsSync(card) ? fs.readFileSync(card, 'utf8') : 'missing';
  console.log(`card: [${text}]`);
  expect(text).toBe('ada');
});
