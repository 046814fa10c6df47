// Opens what `check --report` and `explain --report` write in a real browser. Run by scripts/test-report.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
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
  const page = await browser.newPage({ viewport: { width, height: 720 }, bypassCSP: true, offline: true });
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

/** Fails unless all of something can be seen without scrolling, neither cut off nor covered. @param {Locator} thing */
async function assertInView(thing) {
  const isSeen = await thing.evaluate((element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const middle = (top + bottom) / 2;
    return top >= 0 && bottom <= innerHeight && [left + 2, right - 2].every((x) => element.contains(document.elementFromPoint(x, middle)));
  });
  assert.ok(isSeen, await thing.innerText());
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
  copyFileSync(new URL('../../../../cli/src/test/resources/scripts/cases/two-increments.js', import.meta.url), join(folder, 'tasks.js'));
  writeFileSync(
    join(folder, 'queues.js'),
    "process.on('exit', () => console.log('exit'));\nconst interval = setInterval(() => { console.log('once'); clearInterval(interval); }, 50);\nprocess.nextTick(() => console.log('tick'));\n",
  );
  writeFileSync(join(folder, 'wrong.txt'), 'i\ni\n');
  loopspec(0, 'record', 'own/markup.js');
  const rules = 'drain.after-each-callback/tick-between-immediates,check.in-order';
  loopspec(1, 'check', '--runtime', FAULTY, '--only', rules, '--report', 'faulty.html');
  loopspec(1, 'check', '--runtime', FAULTY, '--fixtures', 'own', '--only', 'markup', '--report', 'markup-check.html');
  loopspec(0, 'check', '--only', 'check.in-order', '--report', 'sound.html');
  loopspec(0, 'explain', 'race.js', '--report', 'race.html');
  loopspec(0, 'explain', 'tasks.js', '--report', 'tasks.html');
  loopspec(0, 'explain', 'queues.js', '--report', 'queues.html');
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

for (const width of [1280, 400]) {
  test(`the first screen of a window ${width} wide shows the failure`, async (context) => {
    const page = await open(context, 'faulty.html', width);
    const failure = page.locator(FAILURE);
    await assertInView(failure.locator('.what'));
    // On a narrow window the two timelines are above each other, so only the page itself may need scrolling.
    if (width < 1280) await failure.locator('.timeline').last().evaluate((figure) => scrollTo(0, figure.offsetTop));
    await assertInView(failure.locator('.offending'));
    assert.match(await failure.locator('.again').innerText(), /loopspec check .*--only drain.after-each-callback/);
    assert.equal(await failure.locator('pre').evaluate((code) => code.scrollWidth - code.clientWidth), 0);
  });
}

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

test('the first screen shows the two operations that swap, in both runs and in the source', async (context) => {
  const page = await open(context, 'tasks.html');
  const marked = page.locator('.difference').first().locator('.marked');
  assert.equal(await marked.count(), 7);
  for (const row of await marked.all()) await assertInView(row);
  for (const timeline of await page.locator('.timeline').all()) assert.match(await timeline.innerText(), /from line 4[^]*from line 5|from line 5[^]*from line 4/);
  assert.equal(await page.locator('.output .again').count(), 4);
});

test('on a narrow window, the place where two long outputs differ is in view', async (context) => {
  const page = await open(context, 'long.html', 600);
  const parts = await page.locator('.difference .parts').all();
  assert.deepEqual((await Promise.all(parts.map((one) => one.innerText()))).sort(), ['i', 't']);
  for (const one of parts) await assertInView(one);
  const timeline = page.locator('.timeline').last();
  await timeline.evaluate((figure) => scrollTo(0, figure.offsetTop));
  await assertInView(timeline.locator('.involved'));
});

test('Back and Next move the marker, and show what waits and what has been printed', async (context) => {
  const page = await open(context, 'queues.html');
  const state = async () => [
    await page.locator('td.current .stop').innerText().then((text) => text.split('\n')[0]),
    await page.locator('.step:visible dt').allInnerTexts(),
    await page.locator('.so-far samp').allInnerTexts(),
  ];
  assert.deepEqual(await state(), ['main script', ['timers (1)', 'ticks (1)'], []]);
  await page.getByRole('button', { name: 'Next' }).click();
  assert.deepEqual(await state(), ['tick', ['timers (1)'], ['tick']]);
  await page.keyboard.press('Enter');
  assert.deepEqual(await state(), ['once', [], ['tick', 'once']]);
  await page.getByRole('button', { name: 'Back' }).click();
  assert.deepEqual(await state(), ['tick', ['timers (1)'], ['tick']]);
});

test("the page's security policy lets its own script run", async () => {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(join(folder, 'queues.html')).href);
  assert.equal(await page.locator('.position').innerText(), 'Step 1 of 4');
  await page.close();
});

test('explain draws no timeline for a forbidden output, and says why', async (context) => {
  const page = await open(context, 'wrong.html');
  assert.match(await page.locator('header').innerText(), /Forbidden at line 2/);
  assert.equal(await page.locator('.timeline').count(), 0);
});

for (const name of ['markup-check.html', 'markup-explain.html']) {
  test(`labels stay text in ${name}, and a long one leaves the page narrow`, async (context) => {
    const page = await open(context, name, 400);
    assert.equal(await page.locator('img, body script').count(), 0);
    assert.ok((await drawn(page.locator('.timeline').first())).includes(`check: ${MARKUP}`));
    assert.ok((await page.locator('samp').allTextContents()).includes(MARKUP));
    assert.equal(await page.locator('html').evaluate((root) => root.scrollWidth - root.clientWidth), 0);
  });
}
