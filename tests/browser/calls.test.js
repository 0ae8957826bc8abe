// Source functions, the Calls page, and a function's callers, callees and lines.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { TIDE, runWithStacks } from '../http/stacks-run.js';
import { assertFits, fixture, gridRows, openPage, queryOf, savedSvg, screenshot, settled, startServer, typeSlowly } from './harness.js';
import { addSample } from './sample-run.js';

const plain = (text) => text.replaceAll('\u00a0', ' ');
const answerOf = async (page) => (await settled(page), plain(await page.textContent('.answer')));
const frames = (page) => page.locator('.flame text[text-anchor="start"]').allTextContents();

/** Each row's first `count` cells, as one text. */
async function rowsOf(page, count = 2) {
  await settled(page);
  return (await gridRows(page)).map((cells) => cells.slice(0, count).join(' ').replace('inlined', '').trim());
}

async function click(page, name, role = 'button') {
  await page.getByRole(role, { name, exact: true }).first().click();
  await settled(page);
}

async function clickFrame(page, label) {
  const box = await page.locator('.flame text').getByText(label, { exact: true }).first().boundingBox();
  await page.mouse.click(box.x + 4, box.y + 4);
  await settled(page);
}

const expand = (page, name) => page.getByRole('row', { name }).first().locator('.twisty').click().then(() => settled(page));

const tableOf = (page, title) =>
  page
    .locator('.card', { has: page.getByRole('heading', { name: title }) })
    .locator('tbody tr')
    .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent).join(' | ')))
    .then((rows) => rows.map(plain));

test('a run with call stacks', async (t) => {
  const server = await startServer(t);
  const [run] = await server.add('tide.json', TIDE);
  const open = (step, query) => openPage(step, `${server.url}?run=${run}&${query}`);

  await t.test('Functions lists source functions with own and total coverage, and symbols after a click', async (step) => {
    const page = await open(step, 'view=functions&open=none');
    assert.match(await answerOf(page), /^flux takes 55\.0% of the run/);
    assert.deepEqual((await rowsOf(page, 3)).slice(0, 3), ['flux 55.00 55.00', 'memcpy 20.00 20.00', 'step 15.00 45.00']);
    await click(page, 'Total coverage (%)');
    assert.equal((await rowsOf(page, 3))[0], 'main 0.00 95.00');
    await click(page, 'Symbols');
    assert.equal((await rowsOf(page))[0], 'main 45.00');
    assert.equal(queryOf(page).by, 'symbol');
  });

  await t.test('a link that selects a symbol lists symbols, and goes on doing so', async (step) => {
    const [{ key }] = (await server.get(`/runs/${run}/functions`)).rows;
    const page = await open(step, `view=functions&selected=${key}`);
    assert.equal((await rowsOf(page))[0], 'main 45.00');
    assert.equal(queryOf(page).by, 'symbol');
  });

  await t.test('a loop is named by the function that it was written in, and found by it', async (step) => {
    const page = await open(step, 'view=loops&q=step');
    assert.match(await answerOf(page), /^step, tide\.c:20-22 takes 45\.0%/);
    assert.equal((await gridRows(page))[0][1], 'step');
    await page.getByRole('link', { name: /^Loop 1/ }).click();
    await settled(page);
    await click(page, 'step', 'link');
    assert.equal(await page.textContent('.row-title'), 'step');
  });

  await t.test('Calls opens on the hot path, and graph and grid zoom together', async (step) => {
    const page = await open(step, 'view=calls');
    assert.match(await answerOf(page), /^The hottest path ends in flux, called from step: 30\.0%/);
    assert.match(await page.textContent('.answer'), / 5\.0% of the time has a stack that ends early/);
    assert.deepEqual((await rowsOf(page)).slice(0, 3), ['main 95.00', 'step 45.00', 'flux 30.00']);
    await screenshot(page, 'calls');
    await clickFrame(page, 'halo');
    await page.reload();
    assert.deepEqual(await rowsOf(page), ['halo 15.00', 'memcpy 15.00']);
    assert.deepEqual(await frames(page), ['all', 'main', 'halo', 'memcpy']);
    assert.match(await savedSvg(page), />halo<.*>memcpy</s);
    await click(page, 'Zoom out', 'link');
    assert.ok((await frames(page)).includes('walk'));
    await page.goBack();
    assert.equal((await rowsOf(page)).length, 2);
  });

  await t.test('bottom-up goes from a function to its callers, and open rows are in the address', async (step) => {
    const page = await open(step, 'view=calls');
    await click(page, 'Bottom-up');
    assert.match(await answerOf(page), /^flux itself takes 55\.0%.*55% of that under step\./);
    await click(page, 'Collapse');
    await expand(page, /^memcpy/);
    await page.reload();
    assert.deepEqual((await rowsOf(page)).slice(0, 4), ['flux 55.00', 'memcpy 20.00', 'halo 15.00', 'save 5.00']);
  });

  await t.test('a search shows the ways to its matches', async (step) => {
    const page = await open(step, 'view=calls');
    await page.keyboard.press('/');
    await typeSlowly(page, 'memcpy');
    assert.match(await answerOf(page), /“memcpy” take 20\.0% of the run/);
    assert.deepEqual(await rowsOf(page, 1), ['main', 'halo', 'memcpy', 'save', 'memcpy']);
  });

  await t.test('one thread can be chosen, and loops become frames', async (step) => {
    const page = await open(step, 'view=calls');
    await page.getByLabel('Loops', { exact: true }).check();
    assert.match((await rowsOf(page))[2], /tide\.c:20.* 45\.00$/);
    await page.getByLabel('Thread', { exact: true }).selectOption({ index: 2 });
    assert.deepEqual((await rowsOf(page)).slice(0, 2), ['main 87.50', 'walk 75.00']);
    for (const width of [390, 1920]) await page.setViewportSize({ width, height: 800 }).then(() => assertFits(page));
  });

  await t.test('a function’s page has its callers, callees and lines, and a call site opens at its line', async (step) => {
    const page = await open(step, 'view=calls');
    await click(page, 'flux', 'link');
    const callers = await tableOf(page, 'Callers');
    assert.match(callers[0], /^step \| inlined at tide\.c:21 \| 30\.0%/);
    assert.match(callers[1], /^walk \| tide\.c:63 \| 20\.0%/);
    await click(page, 'tide.c:21', 'link');
    assert.match(await answerOf(page), /15\.0%.*With what it calls, it takes 45\.0%/);
    assert.match((await tableOf(page, 'Callees'))[0], /^flux \| inlined at tide\.c:21 \| 30\.0%/);
    assert.match(await page.textContent('.code-line.picked'), /21\s+f = flux\(i\);$/);
    await screenshot(page, 'source-function');
    await page.setViewportSize({ width: 390, height: 800 });
    await assertFits(page);
  });

  await t.test('the menu exports folded stacks, and a run without stacks has none of this', async (step) => {
    const page = await open(step, 'view=functions');
    await click(page, 'Actions for tide');
    const [download] = await Promise.all([page.waitForEvent('download'), click(page, 'Export folded stacks', 'link')]);
    assert.match(fs.readFileSync(await download.path(), 'utf8'), /^main;halo;memcpy 1500000$/m);
    await page.goto(`${server.url}?view=functions&run=${await addSample(server)}`);
    await click(page, 'Actions for sample');
    assert.equal(await page.getByText(/^(Calls|Symbols|Export folded stacks)$/).count(), 0);
  });
});

test('calls too small to draw are a row that opens, and deep recursion can be followed', async (t) => {
  const server = await startServer(t);
  const deep = Array(3000).fill('dive:9').join(' ');
  const [run] = await server.add('tide.json', runWithStacks([['main:1 big:2', 9], ['main:1 tiny:3 speck:4', 0.001], [deep, 1]]));
  const page = await openPage(t, `${server.url}?view=calls&run=${run}`);
  assert.deepEqual(await rowsOf(page, 1), ['main', 'big', 'Smaller calls', 'dive']);
  await expand(page, /^Smaller calls/);
  await expand(page, /^tiny/);
  await page.reload();
  assert.deepEqual(await rowsOf(page, 1), ['main', 'big', 'Smaller calls', 'tiny', 'speck', 'dive']);
  await click(page, 'Expand all');
  assert.match(await page.textContent('.grid-count'), /^205 rows/);
});

test('a run that counts instructions shows them, and no tab or card that has nothing to say', async (t) => {
  const server = await startServer(t);
  const [run] = await server.add('parse.callgrind', fixture('formats/recursive.callgrind'));
  const page = await openPage(t, `${server.url}?run=${run}&view=overview`);
  assert.match(plain(await page.textContent('.run-facts')), /^1\.00 k instructions/);
  const headings = await page.getByRole('heading').allTextContents();
  assert.ok(headings.includes('Where the instructions go') && !headings.includes('Not in this run'), headings.join());
  assert.equal(await page.getByRole('link', { name: /^(Threads|Calls)$/ }).count(), 0);
  await click(page, 'Functions', 'link');
  assert.equal((await rowsOf(page, 5))[0], 'expression 49.00 99.00 490 990');
});
