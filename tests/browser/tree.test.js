// The function tree, the loops index and the modules page.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { gridRows, openPage, queryOf, screenshot, settled, startServer } from './harness.js';
import { LONG_NAME, addSample } from './sample-run.js';

async function openSample(t, query, changes) {
  const server = await startServer(t);
  const run = await addSample(server, changes);
  return { server, run, page: await openPage(t, `${server.url}?run=${run}&${query}`) };
}

/** The first cell of each row, shortened to a word or a loop's number. */
async function labels(page) {
  await settled(page);
  return (await gridRows(page)).map(([label]) => /relax(?=\()|Loop \d+|^\w+$/.exec(label)?.[0] ?? label);
}

const selectedRow = (page) => page.locator('[role="row"][aria-selected="true"]');
const click = (page, name) => page.getByRole('button', { name, exact: true }).click();

test('the tree opens on the hot path, and rows expand and collapse', async (t) => {
  const { page } = await openSample(t, 'view=functions');
  assert.match(await page.textContent('.answer'), /^flux takes 50\.0% of the run \(5\.00\ss\)/);
  assert.deepEqual(await labels(page), ['flux', 'Loop 10', 'Loop 11', 'relax', 'exp', 'setup']);
  await screenshot(page, 'functions');

  await page
    .getByRole('row', { name: /relax\(/ })
    .locator('.twisty')
    .click();
  assert.deepEqual(await labels(page), ['flux', 'Loop 10', 'Loop 11', 'relax', 'Loop 20', 'exp', 'setup']);
  await click(page, 'Expand all');
  assert.equal((await labels(page)).length, 8);
  await page.getByRole('row', { name: /^flux/ }).locator('.twisty').click();
  assert.deepEqual(await labels(page), ['flux', 'relax', 'Loop 20', 'Loop 21', 'exp', 'setup']);
  await click(page, 'Collapse');
  assert.deepEqual(await labels(page), ['flux', 'relax', 'exp', 'setup']);
});

test('a search reaches collapsed loops, and filters leave coverage as it is', async (t) => {
  const { page } = await openSample(t, 'view=functions&open=all');
  await page
    .getByRole('row', { name: /relax\(/ })
    .locator('.twisty')
    .click();
  await page.keyboard.press('/');
  await page.keyboard.type('stencil');
  await page.waitForURL(/q=stencil/);
  assert.deepEqual(await labels(page), ['relax', 'Loop 20', 'Loop 21']);
  assert.equal(await page.textContent('mark'), 'stencil');

  await page.keyboard.type('s');
  await click(page, 'Clear the filters');
  await page.getByLabel('Module', { exact: true }).selectOption('libm.so');
  assert.deepEqual(await labels(page), ['exp']);
  assert.equal((await gridRows(page))[0][1], '19.50');
  await page.getByLabel('Module', { exact: true }).selectOption('');
  await page.getByLabel('Least coverage').selectOption('1');
  assert.deepEqual(await labels(page), ['flux', 'Loop 10', 'Loop 11', 'relax', 'Loop 20', 'Loop 21', 'exp']);
});

test('the keyboard walks the tree and opens a row', async (t) => {
  const { page } = await openSample(t, 'view=functions&open=none');
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key).then(() => settled(page));
  };
  await page.getByRole('treegrid').focus();
  await press('ArrowDown', 'ArrowDown', 'ArrowRight', 'ArrowDown', ' ', 'ArrowDown');
  assert.match(await selectedRow(page).textContent(), /^Loop 21/);
  assert.equal(await selectedRow(page).getAttribute('aria-level'), '3');
  assert.equal(
    await page.getByRole('treegrid').getAttribute('aria-activedescendant'),
    await selectedRow(page).getAttribute('id'),
  );

  await press('ArrowLeft', 'ArrowLeft');
  assert.match(await selectedRow(page).textContent(), /^Loop 20/);
  assert.equal(await selectedRow(page).getAttribute('aria-expanded'), 'false');
  await press('Enter');
  assert.equal(queryOf(page).view, 'row');
  await page.goBack();
  await settled(page);
  assert.match(await selectedRow(page).textContent(), /^Loop 20/);
});

test('sort, columns and width are in the URL: Back and reload work, and the CSV follows them', async (t) => {
  const { page } = await openSample(t, 'view=functions&open=none');
  await click(page, 'Function and loop');
  assert.deepEqual(await labels(page), ['exp', 'flux', 'setup', 'relax']);
  await page.keyboard.press('Shift+ArrowLeft');
  const width = Number(queryOf(page).name_width);
  await click(page, 'Columns');
  await page.getByLabel('Own coverage').uncheck();
  await page.reload();
  assert.deepEqual(await labels(page), ['exp', 'flux', 'setup', 'relax']);
  assert.equal(await page.getByRole('columnheader', { name: /Own coverage/ }).count(), 0);
  assert.equal((await page.getByRole('columnheader').first().boundingBox()).width, width);

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'CSV' }).click(),
  ]);
  const [header, first] = fs.readFileSync(await download.path(), 'utf8').split(/\r?\n/);
  assert.match(header, /name.*,coverage/);
  assert.doesNotMatch(header, /self_coverage/);
  assert.match(first, /exp.*19\.5/);

  await page.goBack();
  await page.goBack();
  assert.deepEqual(await labels(page), ['flux', 'relax', 'exp', 'setup']);
});

test('a copied link opens the same selected loop in a fresh browser', async (t) => {
  const { page } = await openSample(t, 'view=functions&open=all&min_coverage=1');
  await page
    .getByRole('row', { name: /Loop 21/ })
    .getByRole('gridcell')
    .nth(1)
    .click();
  await click(page, 'Copy link');
  const fresh = await openPage(t, await page.evaluate(() => navigator.clipboard.readText()));
  assert.deepEqual(await gridRows(fresh), await gridRows(page));
  assert.match(await selectedRow(fresh).textContent(), /^Loop 21/);
});

test('a link to a collapsed loop reveals it, and it stays in sight when another row opens', async (t) => {
  const { page, server, run } = await openSample(t, 'view=loops');
  const { key } = (await server.get(`/runs/${run}/loops?q=stencil`)).rows[0];
  await page.goto(`${server.url}?view=functions&run=${run}&open=none&selected=${key}`);
  assert.deepEqual(await labels(page), ['flux', 'relax', 'Loop 20', 'Loop 21', 'exp', 'setup']);
  await page.getByRole('row', { name: /^flux/ }).locator('.twisty').click();
  assert.deepEqual(await labels(page), ['flux', 'Loop 10', 'relax', 'Loop 20', 'Loop 21', 'exp', 'setup']);
});

test('names are shown as text, and a folded name is copied whole', async (t) => {
  const markup = '<img src=x onerror=alert(1)>';
  const functions = [
    { name: markup, module: '<b>lib</b>', coverage: 60 },
    { name: LONG_NAME, module: 'app', coverage: 40 },
  ];
  const { page } = await openSample(t, 'view=functions', { name: '<i>run</i>', functions, loops: [] });
  assert.deepEqual(await labels(page), [markup, 'relax']);
  assert.equal(await page.textContent('h1'), '<i>run</i>');
  assert.equal(await page.locator('main img, main b, h1 i').count(), 0);
  await page
    .getByRole('row', { name: /relax\(/ })
    .getByRole('gridcell')
    .nth(1)
    .click();
  await click(page, 'Copy name');
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), LONG_NAME);
});

test('a long list draws only the rows in sight, to its very end', async (t) => {
  const functions = Array.from({ length: 3000 }, (_, at) => ({
    name: `f${at}`,
    module: 'app',
    coverage: (3000 - at) / 5e4,
  }));
  const { page } = await openSample(t, 'view=functions', { functions, loops: [] });
  await page.getByRole('treegrid').press('End');
  await page.waitForURL(/selected=/);
  await page.reload();
  const shown = await labels(page);
  assert.ok(shown.length < 60);
  assert.equal(shown.at(-1), 'f2999');
  assert.match(await selectedRow(page).textContent(), /^f2999/);
  await page.getByRole('treegrid').evaluate((grid) => (grid.scrollTop = grid.scrollHeight / 2));
  assert.ok((await labels(page)).includes('f1505'));
});

test('the loops index lists all levels by own coverage, and says what was left out', async (t) => {
  const { page } = await openSample(t, 'view=loops');
  assert.deepEqual(await labels(page), ['Loop 11', 'Loop 21', 'Loop 10', 'Loop 20']);
  assert.match(await page.textContent('main'), /left out 7 more loops/);
  await screenshot(page, 'loops');
  await page.getByLabel('Level', { exact: true }).selectOption('innermost');
  assert.deepEqual(await labels(page), ['Loop 11', 'Loop 21']);
});

test('a click on a module filters the functions', async (t) => {
  const { page } = await openSample(t, 'view=modules');
  assert.deepEqual((await gridRows(page))[0].slice(0, 3), ['app', '80.50', '8.05']);
  await screenshot(page, 'modules');
  await page.getByRole('grid').getByRole('link', { name: 'libm.so' }).click();
  assert.deepEqual(await labels(page), ['exp']);
});

test('an address of a run that is gone says so, and leads back', async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, `${server.url}?view=functions&run=99`, { allowErrors: /404/ });
  assert.match(await page.getByRole('alert').textContent(), /^Not found/);
  await page.getByRole('link', { name: 'All runs' }).click();
  await page.getByRole('button', { name: 'Load example runs' }).waitFor();
});

test("a module's name is whole while there is room for it", async (t) => {
  const server = await startServer(t);
  await server.add('a.csv', 'Name,Module,Time (s)\nsolve,libgromacs_mpi.so.7.0.0,3\n');
  const page = await openPage(t, `${server.url}?view=functions&run=1`, { width: 1024 });
  const cell = page.getByRole('gridcell').getByText('libgromacs_mpi.so.7.0.0');
  assert.ok(await cell.evaluate((text) => text.scrollWidth <= text.clientWidth));
});

test('the arrow keys go from the search box into the rows, and on from the same row after Back', async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, `${server.url}?view=functions&open=none&run=${await addSample(server)}`);
  const selected = () => page.locator('[aria-selected="true"] .pinned').textContent();
  for (const key of ['/', 'ArrowDown']) await page.keyboard.press(key);
  assert.equal(await selected(), 'flux');
  await page.keyboard.press('Enter');
  await page.waitForURL(/view=row/);
  await settled(page);
  await page.goBack();
  await settled(page);
  await page.keyboard.press('ArrowDown');
  assert.match(await selected(), /relax/);
});
