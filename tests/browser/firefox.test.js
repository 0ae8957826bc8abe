// The main paths, in Firefox. Playwright needs a Firefox of its own, so Puppeteer drives the system's.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import puppeteer from 'puppeteer-core';
import { TIDE } from '../http/stacks-run.js';
import { PATIENCE_MS, findBrowser, queryOf, settled, startServer, temporaryFolder, typeSlowly } from './harness.js';
import { SAMPLE, addSample, runFile } from './sample-run.js';

const MANY = Array.from({ length: 900 }, (_, at) => ({ name: `f${at}`, module: 'app', coverage: (900 - at) / 1e4 }));

async function openFirefox(t, downloads) {
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: findBrowser('FIREFOX', ['firefox-esr', 'firefox']),
    timeout: 4 * PATIENCE_MS,
    defaultViewport: { width: 1280, height: 800 },
    extraPrefsFirefox: { 'browser.download.folderList': 2, 'browser.download.dir': downloads },
  });
  t.after(() => browser.close());
  const [page] = await browser.pages();
  page.setDefaultTimeout(2 * PATIENCE_MS);
  return page;
}

test('Firefox', async (t) => {
  const server = await startServer(t);
  const folder = temporaryFolder();
  const page = await openFirefox(t, folder);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (line) => line.type() === 'error' && errors.push(line.text()));

  const open = (query) => page.goto(`${server.url}?${query}`).then(() => settled(page));
  const press = (text) => page.locator(`main ::-p-text(${text})`).click().then(() => settled(page));
  const textsOf = (selector) => page.$$eval(selector, (elements) => elements.map((each) => each.textContent));
  const names = () => textsOf('.grid-window .pinned');

  await t.test('a chosen file is imported and opens', async () => {
    const file = path.join(folder, 'sample.loopscope.json');
    fs.writeFileSync(file, runFile({ ...SAMPLE, project: 'demo' }));
    await open('view=import&project=demo');
    await (await page.$('input[type="file"]:not([webkitdirectory])')).uploadFile(file);
    await page.locator('main button.primary').click();
    await press('Open the run');
    assert.match((await textsOf('main'))[0], /flux/);
  });

  await t.test('the tree answers typing and keys, and survives a reload', async () => {
    await open('view=functions&run=1&open=none');
    await page.keyboard.press('/');
    await typeSlowly(page, 'flux');
    for (const key of ['ArrowDown', 'ArrowDown']) await page.keyboard.press(key).then(() => settled(page));
    await page.waitForFunction(() => location.search.includes('selected='));
    const rows = await names();
    assert.equal(rows[0], 'flux');
    await page.reload();
    await settled(page);
    assert.deepEqual(await names(), rows);
    await page.keyboard.press('Enter');
    await page.waitForSelector('.row-title');
  });

  await t.test('the caret stays where pages are drawn again for each key', async () => {
    await open('view=search');
    await page.focus('main .search input');
    await typeSlowly(page, 'setup');
    assert.equal(await page.$eval('main .search input', (input) => input.value), 'setup');
  });

  await t.test('a long list scrolls, and Back returns to the same rows', async () => {
    await open(`view=functions&run=${await addSample(server, { name: 'many', functions: MANY, loops: [] })}`);
    await page.$eval('.grid-scroller', (grid) => (grid.scrollTop = 9000));
    await settled(page);
    const rows = await names();
    assert.ok(rows.includes('f350'));
    await page.click('.grid-headings button');
    await settled(page);
    assert.equal(queryOf(page).sort, 'name');
    await page.evaluate(() => history.back());
    await page.waitForFunction(() => !location.search.includes('sort='));
    await settled(page);
    assert.deepEqual(await names(), rows);
  });

  await t.test('every page opens with no error, and fits', async () => {
    const other = await addSample(server, { name: 'other', profiled_s: 12, threads: 8 });
    const ofRun = ['overview', 'loops', 'modules', 'threads', 'whatif'].map((view) => `view=${view}&run=1`);
    const ofRuns = ['compare', 'scaling', 'modules'].map((view) => `view=${view}&runs=1,${other}`);
    for (const query of ['view=runs', 'view=history&project=demo', ...ofRun, ...ofRuns]) {
      await open(query);
      assert.deepEqual(await textsOf('main .state[role="alert"]'), [], query);
      assert.ok(await page.$eval('main', (main) => main.scrollWidth <= main.clientWidth), query);
    }
  });

  await t.test('the flame graph zooms, and a function opens at its hottest line', async () => {
    await open(`view=calls&run=${(await server.add('tide.json', TIDE))[0]}`);
    await page.locator('.flame ::-p-text(step)').click();
    await page.waitForFunction(() => location.search.includes('zoom='));
    await settled(page);
    assert.match((await names())[0], /^step/);
    await page.click('.grid-window a');
    await page.waitForSelector('.code-line.picked');
    assert.match((await textsOf('.code-line.picked'))[0], /flux\(i\)/);
  });

  await t.test('a chart is saved as SVG', async () => {
    await open('view=modules&run=1');
    await page.click('[aria-label$="as SVG"]');
    const file = path.join(folder, 'time-by-module.svg');
    const saved = () => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '');
    for (const end = Date.now() + PATIENCE_MS; !saved() && Date.now() < end; ) await settled(page);
    assert.match(saved(), /^<svg .*>libm\.so</s);
  });

  await t.test('a saved HTML file opens from disk, and its links and address work', async () => {
    const file = path.join(folder, 'sent.html');
    await server.command('report', '--format=html', '-o', file, '1');
    await page.goto(pathToFileURL(file).href);
    await page.locator('.tabs ::-p-text(Functions)').click();
    await page.waitForSelector('.grid-window .pinned');
    await page.reload();
    await settled(page);
    assert.ok((await names()).includes('flux'));
  });

  assert.deepEqual(errors, []);
});
