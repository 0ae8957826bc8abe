// The list of runs: labels, the trash, and the way to a comparison.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gridRows, openPage, queryOf, screenshot, settled, startServer } from './harness.js';
import { SAMPLE, addSample, runFile } from './sample-run.js';

async function openRuns(t, query = '') {
  const server = await startServer(t);
  await addSample(server, { name: 'before' });
  await addSample(server, { name: 'after', profiled_s: 8 });
  await addSample(server, { name: 'elsewhere' }, 'other');
  return { server, page: await openPage(t, `${server.url}?${query}`) };
}

const click = (page, name) => page.getByRole('button', { name, exact: true }).click();

async function names(page) {
  await settled(page);
  return page.locator('.run-name').allTextContents();
}

test('an empty dashboard offers the examples', async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server.url);
  await screenshot(page, 'welcome');
  await click(page, 'Load example runs');
  await page
    .getByRole('navigation', { name: 'Projects' })
    .getByRole('link', { name: /CloverLeaf/ })
    .click();
  await settled(page);
  assert.match(await page.textContent('.answer'), /icx_10_HBM_CACHE is the shortest, at 31\.1/);
  await screenshot(page, 'runs');
});

test('a run is renamed, noted and tagged, and then found by its tag', async (t) => {
  const { page } = await openRuns(t);
  await click(page, 'Actions for after');
  await click(page, 'Rename, notes and tags…');
  await page.getByLabel('Name', { exact: true }).fill('unrolled');
  await page.getByLabel('Tags').fill('O3, best');
  await page.getByLabel('Notes', { exact: true }).fill('four times');
  await screenshot(page, 'edit-run');
  await click(page, 'Save');
  await page.getByRole('link', { name: 'best' }).click();
  assert.deepEqual(await names(page), ['unrolled']);
  assert.match((await gridRows(page))[0][0], /four times/);
});

test('a refused edit says why and keeps what was typed', async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, `${server.url}?view=loops&run=${await addSample(server)}`, { allowErrors: /400/ });
  await click(page, 'Actions for sample');
  await click(page, 'Rename, notes and tags…');
  await page.getByLabel('Date measured').fill('soon');
  await click(page, 'Save');
  assert.match(await page.getByRole('alert').textContent(), /soon/);
  assert.equal(await page.getByLabel('Date measured').inputValue(), 'soon');
});

test('a delete can be undone, and the trash restored from or emptied', async (t) => {
  const { page, server } = await openRuns(t);
  await click(page, 'Actions for after');
  await click(page, 'Delete');
  await page.getByRole('link', { name: 'Trash 1' }).waitFor();
  assert.deepEqual(await names(page), ['elsewhere', 'before']);
  await click(page, 'Undo');
  await page.getByRole('link', { name: 'Trash 0' }).waitFor();
  assert.deepEqual(await names(page), ['elsewhere', 'after', 'before']);

  await click(page, 'Tick all');
  await page.getByRole('link', { name: 'Compare 3 runs' }).waitFor();
  await page.getByLabel('Tick elsewhere').uncheck();
  await click(page, 'Delete');
  await page.getByRole('link', { name: 'Trash 2' }).click();
  await page.getByTitle('Restore before').click();
  await page.getByRole('link', { name: 'Trash 1' }).waitFor();
  await click(page, 'Empty the trash');
  await click(page, 'Delete for good');
  await page.getByText('The trash is empty').waitFor();
  assert.deepEqual(
    (await server.get('/runs')).rows.map((run) => run.name),
    ['elsewhere', 'before'],
  );
});

test('ticks last through a search and a change of project, in the order of ticking', async (t) => {
  const { page } = await openRuns(t, 'view=runs&project=other');
  await page.getByLabel('Tick elsewhere').check();
  await page.getByRole('link', { name: 'demo 2' }).click();
  await settled(page);
  await page.getByLabel('Search runs').fill('bef');
  await page.waitForURL(/q=bef/);
  assert.deepEqual(await names(page), ['before']);
  await page.getByRole('grid').press('ArrowDown');
  await page.keyboard.press(' ');
  assert.match(await page.getByRole('link', { name: 'Compare 2 runs' }).getAttribute('href'), /view=compare&runs=3,1$/);

  await page.getByRole('link', { name: 'Modules' }).click();
  await settled(page);
  assert.deepEqual(
    (await gridRows(page)).find(([name]) => name === 'app'),
    ['app', '8.05', '80.50', '8.05', '80.50'],
  );
  await screenshot(page, 'modules-side-by-side');
});

test('one click compares a report or a project, with repeats in one column', async (t) => {
  const server = await startServer(t);
  const repeats = (name) => runFile(...[1, 2].map((repeat) => ({ ...SAMPLE, name: `${name} ${repeat}`, repeat })));
  for (const name of ['old', 'new']) await server.add(`${name}.json`, repeats(name), { project: 'demo' });
  const page = await openPage(t, `${server.url}?view=runs&project=demo`);
  await click(page, 'Compare all 4');
  await page.waitForURL(/view=compare/);
  assert.equal(queryOf(page).runs, '1:2,3:4');
  await page.goBack();
  await page.getByRole('button', { name: 'Compare 2 runs' }).first().click();
  await page.waitForURL(/view=compare/);
  assert.equal(queryOf(page).runs, '3,4');
});

test('the tour of the examples leads to eight pages, and gives way to a project of your own', async (t) => {
  const server = await startServer(t, { args: ['--examples'] });
  const page = await openPage(t, server.url);
  await screenshot(page, 'tour');
  const answers = {
    'Which run wins?': /icx_10_HBM_CACHE is fastest/,
    'What to fix first?': /sensors\.c/,
    'Why is it slow?': /drizzle\.c.* waits for/,
    'Who calls it?': /ends in P?MPI_\w+, called from/,
    'Which rank is late?': /[Rr]ank 0/,
    'Did the fixes help?': /latest run shown, All fixed, GCC, 2 threads/,
    'Does it scale?': /On 4 threads/,
    'Which loop is hot?': /nbnxm_kernel/,
  };
  for (const [name, expected] of Object.entries(answers)) {
    await page.getByRole('link', { name }).click();
    await settled(page);
    assert.match(await page.textContent('.answer'), expected);
    await page.goBack();
  }
  await addSample(server);
  await page.reload();
  await settled(page);
  assert.match(await page.textContent('.answer'), /The latest is sample/);
  await click(page, 'Tour the examples');
  await page.locator('.tour').waitFor();
  assert.equal(await page.locator('.tour a').count(), Object.keys(answers).length);
});

test('the examples stay on offer after a first import', async (t) => {
  const server = await startServer(t);
  await addSample(server);
  const page = await openPage(t, server.url);
  await click(page, 'Load example runs');
  await page.getByRole('link', { name: 'Which run wins?' }).waitFor();
  assert.ok((await server.get('/runs')).total > 20);
});

test('the list stays where it was through Back, an edit and a reload', async (t) => {
  const server = await startServer(t);
  const runs = Array.from({ length: 180 }, (_, at) => ({ ...SAMPLE, name: `run ${at}.` }));
  await server.add('many.json', runFile(...runs));
  const page = await openPage(t, server.url);
  const scrollTop = async () => {
    await settled(page);
    return page.getByRole('grid').evaluate((grid) => grid.scrollTop);
  };
  await page.getByRole('grid').evaluate((grid) => grid.scrollTo(0, 3800));
  await page.getByRole('link', { name: 'run 150.' }).click();
  await settled(page);
  await page.goBack();
  assert.equal(await scrollTop(), 3800);
  await click(page, 'Actions for run 151.');
  await click(page, 'Delete');
  await page.getByRole('link', { name: 'Trash 1' }).waitFor();
  assert.equal(await scrollTop(), 3800);
  await page.reload();
  assert.equal(await scrollTop(), 3800);
  await page.getByRole('link', { name: 'default 179' }).click();
  assert.equal(await scrollTop(), 0);
});

test('modules side by side pair a library with its other version, and lead to the functions of each', async (t) => {
  const server = await startServer(t);
  const table = (module, time) => `Name,Module,Time (s)\nmain,app,5\ndgemm,${module},${time}\n`;
  await server.add('old.csv', table('libblas.so.3', 2));
  await server.add('new.csv', table('libblas.so.4', 3));
  const page = await openPage(t, `${server.url}?view=modules&runs=1,2`);
  const [, blas] = await gridRows(page);
  assert.deepEqual([blas[1], blas[3]], ['2.00', '3.00']);
  assert.match(blas[0], /libblas\.so\.4/);
  await page.getByRole('link', { name: '3.00', exact: true }).click();
  await settled(page);
  assert.deepEqual(
    (await gridRows(page)).map(([name]) => name),
    ['dgemm'],
  );
});

const stored = async (server, query = '') => (await server.get(`/runs?sort=id&${query}`)).rows.map((run) => run.name);

test('emptying the trash destroys the runs that it names, and no other', async (t) => {
  const server = await startServer(t);
  const runs = ['tagged', 'plain', 'late', 'saved'].map((name) => ({ ...SAMPLE, name, tags: name === 'plain' ? [] : ['old'] }));
  await server.add('runs.json', runFile(...runs));
  for (const id of [1, 2, 4]) await server.request('DELETE', `/runs/${id}`);
  const page = await openPage(t, `${server.url}?view=runs&trash=1&tag=old`);
  await server.request('DELETE', '/runs/3');
  await click(page, 'Empty the trash');
  assert.match(await page.getByRole('dialog').textContent(), /2 runs.*tagged.*saved.*1 other run stays/s);
  await screenshot(page, 'empty-trash');
  await server.request('POST', '/runs/4/restore');
  await click(page, 'Delete for good');
  await page.getByRole('link', { name: 'Trash 2' }).waitFor();
  assert.deepEqual(await stored(server, 'trash=1'), ['plain', 'late']);
  assert.deepEqual(await stored(server), ['saved']);
});

test('an edit leaves what someone else saved in the other fields', async (t) => {
  const { page, server } = await openRuns(t);
  await server.request('PATCH', '/runs/2', { json: { notes: 'theirs', tags: ['a, b'], branch: 'main' } });
  await click(page, 'Actions for after');
  await click(page, 'Rename, notes and tags…');
  await page.getByLabel('Name', { exact: true }).fill('mine');
  await click(page, 'Save');
  await page.getByRole('link', { name: 'mine' }).first().waitFor();
  const { name, notes, tags, branch } = await server.get('/runs/2');
  assert.deepEqual([name, notes, tags, branch], ['mine', 'theirs', ['a, b'], 'main']);
});

test('Delete takes the ticked runs in sight, and a deleted run loses its tick', async (t) => {
  const { page, server } = await openRuns(t, 'view=runs&project=demo');
  await page.getByLabel('Tick before').check();
  await page.getByLabel('Tick after').check();
  await page.getByRole('link', { name: 'other 1' }).click();
  await page.getByLabel('Tick elsewhere').check();
  await click(page, 'Delete');
  await page.getByText('Moved 1 run to the trash. Kept 2 ticked outside this list.').waitFor();
  await page.getByRole('button', { name: 'Untick 2' }).waitFor();
  assert.deepEqual(await stored(server), ['before', 'after']);

  await page.getByRole('link', { name: 'demo 2' }).click();
  await click(page, 'Actions for after');
  await page.getByRole('grid').getByRole('button', { name: 'Delete', exact: true }).click();
  await page.getByRole('button', { name: 'Untick 1' }).waitFor();
  assert.equal(queryOf(page).ticked, '1');
});
