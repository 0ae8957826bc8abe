// Typing, links and Back: the address holds the view, and a return finds the page as it was left.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gridRows, openPage, queryOf, settled, startServer, typeSlowly } from './harness.js';
import { addSample } from './sample-run.js';

const MANY = Array.from({ length: 1500 }, (_, at) => ({ name: `f${at}`, module: 'app', coverage: (1500 - at) / 2e4 }));

const selectedText = (page) => page.locator('[role="row"][aria-selected="true"] .pinned').textContent();
const selectRow = (page, name) => page.getByRole('row', { name }).getByRole('gridcell').nth(1).click();

async function after(page, step) {
  await step;
  await settled(page);
}

test('slow typing keeps its order and its caret on pages that are drawn again for each key', async (t) => {
  const server = await startServer(t);
  await addSample(server, { name: 'nightly' });
  const page = await openPage(t, `${server.url}?view=history&project=demo`);
  const box = page.locator('main .search input');
  await box.focus();
  await typeSlowly(page, 'nightly');
  assert.equal(await box.inputValue(), 'nightly');

  await after(page, page.goto(`${server.url}?view=search`));
  await box.focus();
  await typeSlowly(page, 'fx');
  await page.keyboard.press('ArrowLeft');
  await typeSlowly(page, 'lu');
  assert.equal(await box.inputValue(), 'flux');
  await page.waitForURL(/q=flux/);
  await settled(page);
  assert.equal((await gridRows(page))[0][0], 'flux');
});

test('rows that a link or a search opened stay open when the selection moves on', async (t) => {
  const server = await startServer(t);
  const run = await addSample(server);
  const { key } = (await server.get(`/runs/${run}/loops?q=stencil`)).rows[0];
  const page = await openPage(t, `${server.url}?view=functions&run=${run}&selected=${key}`);
  const assertSurvivesReload = async (count) => {
    await after(page, selectRow(page, /^exp/));
    const rows = await gridRows(page);
    assert.equal(rows.length, count);
    await after(page, page.reload());
    assert.deepEqual(await gridRows(page), rows);
  };
  await assertSurvivesReload(8);

  await after(page, page.goto(`${server.url}?view=functions&run=${run}&open=none&q=stencil`));
  await selectRow(page, /Loop 21/);
  await page.locator('main .search input').fill('');
  await page.getByRole('row', { name: /^exp/ }).waitFor();
  await assertSurvivesReload(6);
});

test('Back after a sort returns to the same rows', async (t) => {
  const server = await startServer(t);
  const run = await addSample(server, { functions: MANY, loops: [] });
  const page = await openPage(t, `${server.url}?view=functions&run=${run}`);
  const grid = page.getByRole('treegrid');
  await after(page, grid.evaluate((element) => (element.scrollTop = 9000)));
  const rows = await gridRows(page);
  await after(page, page.getByRole('button', { name: 'Function', exact: true }).click());
  assert.equal(await grid.evaluate((element) => element.scrollTop), 0);
  await after(page, page.goBack());
  assert.equal(await grid.evaluate((element) => element.scrollTop), 9000);
  assert.deepEqual(await gridRows(page), rows);
});

test('a link to Search finds a selected row far down', async (t) => {
  const server = await startServer(t);
  await addSample(server, { functions: MANY, loops: [] });
  const page = await openPage(t, `${server.url}?view=search&q=f`);
  await page.getByRole('grid').press('End');
  await page.waitForURL(/selected=/);
  const last = await selectedText(page);
  assert.equal(await selectedText(await openPage(t, page.url())), last);
});

test('a link within a page keeps what has changed since the link was drawn', async (t) => {
  const server = await startServer(t);
  const run = await addSample(server);
  const page = await openPage(t, `${server.url}?view=functions&run=${run}&min_coverage=1`);
  await after(page, page.getByRole('button', { name: 'Expand all' }).click());
  await after(page, page.getByRole('button', { name: 'Function and loop' }).click());
  await after(page, page.getByRole('img', { name: 'The hottest functions' }).click({ position: { x: 20, y: 10 } }));
  const { selected, ...others } = queryOf(page);
  assert.deepEqual(others, { view: 'functions', run: `${run}`, min_coverage: '1', open: 'all', sort: 'name' });
  assert.ok(selected);
  assert.equal(await selectedText(page), 'flux');
  assert.equal(new URL(page.url()).hash, '');
});
