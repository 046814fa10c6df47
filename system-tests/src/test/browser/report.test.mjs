// Opens what `check --report` and `explain --report` write in a real browser. Run by scripts/test-report.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

/** @typedef {import('playwright-core').Locator} Locator */

const LOOPSPEC = fileURLToPath(new URL('../../../../loopspec', import.meta.url));
const FAULTY = `node -r "${fileURLToPath(new URL('ticks-late.cjs', import.meta.url))}"`;
const MARKUP = `"><img src=x onerror=alert(1)></pre></style><script>alert(2)</script>&amp;%s\`x\``;
const FAILURE = '[id="failure-drain.after-each-callback"]';

const folder = mkdtempSync(join(tmpdir(), 'loopspec-report-'));
/** @type {import('playwright-core').Browser} */
let browser;

/** @param {number} status @param {...string} args */
function loopspec(status, ...args) {
  const result = spawnSync(LOOPSPEC, args, { cwd: folder, encoding: 'utf8' });
  assert.equal(result.status, status, result.stdout + result.stderr);
}

/** Opens a report, and fails the test if it asks for any other file. @param {import('node:test').TestContext} context @param {string} name */
async function open(context, name, width = 1280) {
  // With the page's own policy off, markup that slipped through would really load and run.
  const page = await browser.newPage({ viewport: { width, height: 900 }, bypassCSP: true, offline: true });
  const address = pathToFileURL(join(folder, name)).href;
  /** @type {string[]} */
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(address);
  assert.deepEqual(requests, [address]);
  context.after(() => page.close());
  return page;
}

/** Each labelled callback as "lane: label", from left to right on the screen. @param {Locator} timeline */
function drawn(timeline) {
  return timeline.locator('.stop:has(b:not(:empty))').evaluateAll((stops) =>
    stops
      .sort((one, other) => one.getBoundingClientRect().left - other.getBoundingClientRect().left)
      .map((stop) => `${stop.closest('tr')?.firstElementChild?.textContent}: ${stop.querySelector('b')?.textContent}`),
  );
}

before(async () => {
  mkdirSync(join(folder, 'own'));
  writeFileSync(
    join(folder, 'own', 'markup.js'),
    `setImmediate(() => console.log(${JSON.stringify(MARKUP)}));\nprocess.nextTick(() => console.log('${'w'.repeat(500)}'));\n`,
  );
  writeFileSync(join(folder, 'race.js'), "setTimeout(() => console.log('t'), 0);\nsetImmediate(() => console.log('i'));\n");
  writeFileSync(
    join(folder, 'long.js'),
    "for (let n = 0; n < 12; n++) process.nextTick(() => console.log(`early ${n}`));\nsetTimeout(() => console.log('t'), 0);\nsetImmediate(() => console.log('i'));\n",
  );
  writeFileSync(join(folder, 'wrong.txt'), 'i\ni\n');
  loopspec(0, 'record', 'own/markup.js');
  const rules = 'drain.after-each-callback/tick-between-immediates,check.in-order';
  loopspec(1, 'check', '--runtime', FAULTY, '--only', rules, '--report', 'faulty.html');
  loopspec(1, 'check', '--runtime', FAULTY, '--fixtures', 'own', '--only', 'markup', '--report', 'markup-check.html');
  loopspec(0, 'check', '--only', 'check.in-order', '--report', 'sound.html');
  loopspec(0, 'explain', 'race.js', '--report', 'race.html');
  loopspec(0, 'explain', 'long.js', '--report', 'long.html');
  loopspec(1, 'explain', 'race.js', '--output', 'wrong.txt', '--report', 'wrong.html');
  loopspec(0, 'explain', 'own/markup.json', '--report', 'markup-explain.html');
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    chromiumSandbox: process.getuid?.() !== 0,
    args: ['--disable-quic'],
  });
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

test("a failure shows its script, and Node's order beside the loop's with the offender marked", async (context) => {
  const page = await open(context, 'faulty.html');
  assert.match(await page.locator('h1').innerText(), /does not conform$/);
  const failure = page.locator(FAILURE);
  assert.match(await failure.locator('pre').innerText(), /process\.nextTick\(log\('b'\)\)/);
  const [node, loop] = await failure.locator('.timeline').all();
  assert.deepEqual(await drawn(node), ['check: a', 'drain: b', 'check: c']);
  assert.deepEqual(await drawn(loop), ['check: a', 'check: c', 'drain: b']);
  assert.equal((await node.boundingBox())?.y, (await loop.boundingBox())?.y);
  assert.equal(await node.locator('.offending').count(), 0);
  assert.deepEqual(await loop.locator('.offending b').allInnerTexts(), ['c']);
});

test('a loop that conforms has its rules and no failure', async (context) => {
  const page = await open(context, 'sound.html');
  assert.equal(await page.locator('h1').innerText(), 'ReferenceLoop conforms');
  assert.deepEqual(await page.locator('#rules summary').allInnerTexts(), ['held check.in-order MUST']);
  assert.equal(await page.locator('article').count(), 0);
});

test('the keyboard alone filters the rules, opens one and follows it to its failure', async (context) => {
  const page = await open(context, 'faulty.html');
  const press = async (/** @type {string[]} */ ...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const shown = () => page.locator('#rules summary:visible code').allInnerTexts();
  assert.deepEqual(await shown(), ['drain.after-each-callback', 'check.in-order']);
  await press('Tab', 'Enter', 'Tab', 'ArrowRight');
  assert.deepEqual(await shown(), ['check.in-order']);
  await press('ArrowRight');
  assert.deepEqual(await shown(), ['drain.after-each-callback']);
  await press('Tab', 'Enter', 'Tab', 'Tab', 'Enter');
  await page.locator(`${FAILURE}:target`).waitFor();
});

test('explain draws each permitted order', async (context) => {
  const page = await open(context, 'race.html');
  const orders = await Promise.all((await page.locator('.timeline').all()).map(drawn));
  assert.deepEqual(orders.sort(), [['check: i', 'timers: t'], ['timers: t', 'check: i']]);
});

test('where two long outputs part is in view, and a run can be stepped through', async (context) => {
  const page = await open(context, 'long.html', 600);
  const second = page.locator('article').nth(1);
  const parts = await second.locator('.parts').all();
  assert.deepEqual((await Promise.all(parts.map((one) => one.innerText()))).sort(), ['i', 't']);
  for (const one of parts) {
    const box = await one.boundingBox();
    assert.ok(box && box.x + box.width <= 600);
  }
  await second.getByText('Step through this run').click();
  assert.match(await second.locator('.step:visible').innerText(), /the main script[^]*timers\s+timeout 't' \(line 2\)/);
  await second.getByRole('radio').first().focus();
  await page.keyboard.press('ArrowRight');
  assert.match(await second.locator('.step:visible').innerText(), /^After tick 'early 0' \(line 1\)/);
});

test('explain draws no timeline for a forbidden output, and says why', async (context) => {
  const page = await open(context, 'wrong.html');
  assert.match(await page.locator('header').innerText(), /Forbidden at line 2/);
  assert.equal(await page.locator('.timeline').count(), 0);
});

for (const name of ['markup-check.html', 'markup-explain.html']) {
  test(`labels stay text in ${name}, and a long one leaves the page narrow`, async (context) => {
    const page = await open(context, name, 400);
    assert.equal(await page.locator('img, script').count(), 0);
    assert.ok((await drawn(page.locator('.timeline').first())).includes(`check: ${MARKUP}`));
    assert.ok((await page.locator('samp').allTextContents()).includes(MARKUP));
    assert.equal(await page.locator('html').evaluate((root) => root.scrollWidth - root.clientWidth), 0);
  });
}
