// The comparison: its answer, its runs, its rows, and corrections to the pairing.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { AFTER_EDIT, BEFORE_EDIT, cachegrind } from '../http/stacks-run.js';
import { assertFits, clickTwice, gridRows, openPage, queryOf, screenshot, settled, startServer } from './harness.js';
import { runFile } from './sample-run.js';

/** A run of functions with these times. The first has a loop, which takes half of its time. */
function runOf(name, times, vectorized = 0) {
  const total = Object.values(times).reduce((sum, time) => sum + time);
  const functions = Object.entries(times).map(([symbol, time], index) => ({
    id: index + 1,
    name: symbol,
    module: 'app',
    coverage: (100 * time) / total,
  }));
  const coverage = functions[0].coverage / 2;
  const loop = {
    id: 1,
    number: 7,
    function: 1,
    module: 'app',
    level: 'Single',
    nesting: 'known',
    file: 'flux.c',
    first_line: 5,
    last_line: 9,
    coverage,
    self_coverage: coverage,
    vectorization_ratio: vectorized,
  };
  return {
    name,
    profiled_s: total,
    compiler: `${name} 1.0`,
    flags: vectorized ? '-O3 -g' : '-O2 -g',
    functions,
    loops: [loop],
  };
}

const GCC = runOf('gcc', { 'flux._omp_fn.0': 4, relax: 3, pack: 2, setup: 1 });
const ICX = runOf('icx', { 'flux.extracted': 8, relax: 1.5, gather: 1, setup: 1 }, 100);
const ARM = runOf('arm', { flux: 2, relax: 3, pack: 2, setup: 1 });

async function openComparison(t, query = 'runs=1,2', runs = [GCC, ICX, ARM]) {
  const server = await startServer(t);
  for (const run of runs) await server.add('run.json', runFile(run), { project: 'demo' });
  return { server, page: await openPage(t, `${server.url}?view=compare&${query}`) };
}

async function click(page, name, role = 'button') {
  await page.getByRole(role, { name, exact: true }).first().click();
  await settled(page);
}

async function names(page) {
  await settled(page);
  return (await gridRows(page)).map(([name]) => name);
}

const cellsOf = (page, table) =>
  page
    .getByRole('table', { name: table })
    .locator('tbody tr')
    .evaluateAll((rows) =>
      rows.map((row) => [...row.children].map((cell) => cell.textContent.replaceAll('\u00a0', ' '))),
    );

const runNames = async (page) => (await settled(page), page.locator('.compared-name a').allTextContents());

test('an upload of two runs leads to their comparison, with the answer first', async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, `${server.url}?view=import`);
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: 'Choose files' }).click(),
  ]);
  await chooser.setFiles({ name: 'runs.json', mimeType: 'text/plain', buffer: Buffer.from(runFile(GCC, ICX)) });
  await page.locator('.drop-zone.chosen').waitFor();
  await click(page, 'Import');
  await click(page, 'Compare the 2 runs', 'link');

  assert.match(await page.textContent('.answer'), /icx takes 11\.5\ss, 15% longer than gcc.*loses time in flux/);
  const [, icx] = await cellsOf(page, 'Compared runs');
  assert.deepEqual(icx.slice(0, 5), ['icx', '11.5 s', '+15%', '0.87×', '91.3%']);
  assert.deepEqual(
    (await gridRows(page)).map((cells) => cells.slice(0, 5)),
    [
      ['flux', '4.00', '8.00', '+4.00', '2.00×'],
      ['pack', '2.00', '–', '−2.00', 'gone'],
      ['relax', '3.00', '1.50', '−1.50', '0.50×'],
      ['gather', '–', '1.00', '+1.00', 'new'],
      ['setup', '1.00', '1.00', '0.00', '1.00×'],
    ],
  );
  assert.equal(await page.locator('.change.faint').count(), 1);
  assert.match(await page.getByRole('img', { name: 'From gcc to icx' }).textContent(), /flux\+4\.00/);
  assert.match(await page.textContent('.brief-differences'), /gcc 1\.0→icx 1\.0.*added -O3removed -O2/);
  assert.match(await page.textContent('.compare-notes'), /run-to-run noise is unknown/);
  await screenshot(page, 'compare-two');
});

test('runs are added, made the baseline, moved and removed', async (t) => {
  const { page } = await openComparison(t);
  await click(page, 'Add runs…');
  await page.getByRole('checkbox', { name: /^arm/ }).check();
  await click(page, 'Add');
  await page.locator('.stacked').first().waitFor();
  assert.equal(await page.textContent('.fastest a'), 'arm');
  await screenshot(page, 'compare-many');

  await click(page, 'Baseline: arm', 'radio');
  assert.deepEqual(
    (await cellsOf(page, 'Compared runs')).map((cells) => cells[4]),
    ['0.80×', '0.70×', ''],
  );
  await click(page, 'Actions for arm');
  await click(page, 'Move up');
  assert.deepEqual(await runNames(page), ['gcc', 'arm', 'icx']);
  assert.deepEqual(queryOf(page), { view: 'compare', runs: '1,3,2', baseline: '3' });
  await click(page, 'Actions for arm');
  await click(page, 'Remove from the comparison');
  assert.deepEqual(queryOf(page), { view: 'compare', runs: '1,2' });
  await page.goBack();
  assert.deepEqual(await runNames(page), ['gcc', 'arm', 'icx']);
});

test('repeats become columns, which settles the verdict', async (t) => {
  const repeats = (name, times) =>
    times.map((flux, at) => ({ ...runOf(`${name} #${at + 1}`, { flux }), repeat: at + 1 }));
  const server = await startServer(t);
  await server.add('old.json', runFile(...repeats('old', [10, 10.1, 9.9])));
  await server.add('new.json', runFile(...repeats('new', [8, 8.1, 7.9])));
  const page = await openPage(t, `${server.url}?view=compare&runs=1,4`);
  await click(page, 'Use all the repeats');
  await page.waitForURL(/runs=1:2:3,4:5:6/);
  await settled(page);
  assert.deepEqual((await cellsOf(page, 'Compared runs'))[1].slice(1, 5), ['8.00 s', '−20%', '1.25×', 'faster']);
  assert.equal((await gridRows(page))[0][5], '−2.23 to −1.77');

  await click(page, 'Repeats, order, pairing and margin');
  await click(page, 'Group repeats…');
  await page.getByLabel('Column of old #3').fill('3');
  await click(page, 'Group');
  assert.equal(queryOf(page).runs, '1:2,4:5:6,3');
});

test('the keyboard opens a row, then its loop side by side, and comes back', async (t) => {
  const { page } = await openComparison(t);
  await page.getByRole('treegrid').focus();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await page.getByText('outlined parallel regions').waitFor();
  assert.deepEqual(
    (await cellsOf(page, 'Members')).map((cells) => cells.slice(0, 2)),
    [
      ['gcc', '4.00 s'],
      ['flux._omp_fn.0app', '4.00 s'],
      ['icx', '8.00 s'],
      ['flux.extractedapp', '8.00 s'],
    ],
  );
  assert.match(await page.getByRole('link', { name: 'flux.extracted' }).getAttribute('href'), /view=row&run=2&key=/);

  await page.getByRole('link', { name: /^flux\.c:5-9/ }).click();
  await page.locator('.sides').waitFor();
  assert.deepEqual(await page.locator('.side-facts .differs').allTextContents(), [
    'Vectorized0.0%',
    'Vectorized100.0%',
  ]);
  await screenshot(page, 'compare-loop');
  for (let level = 0; level < 2; level++) {
    await page.keyboard.press('Escape');
    await settled(page);
  }
  assert.match(await page.textContent('.grid-row[aria-selected="true"]'), /^flux/);
});

test('rows are joined and split, and both are undone', async (t) => {
  const { page } = await openComparison(t);
  const rowCount = (rows) => page.locator('.grid-count', { hasText: `${rows} rows` }).waitFor();
  await click(page, 'Tick pack', 'checkbox');
  await click(page, 'Tick gather', 'checkbox');
  await click(page, 'Join 2 rows');
  await rowCount(4);
  assert.deepEqual((await gridRows(page))[2].slice(1, 4), ['2.00', '1.00', '−1.00']);
  await page.locator('.toast').getByRole('button', { name: 'Undo' }).click();
  await rowCount(5);

  await click(page, 'flux', 'link');
  await click(page, 'Split off');
  await rowCount(6);
  await click(page, 'Joins and splits (1)');
  await page.locator('.correction').getByRole('button', { name: 'Undo' }).click();
  await rowCount(5);
});

test('a viewer can neither join nor split', async (t) => {
  const { page } = await openComparison(t);
  await page.route('**/api/v1/session', async (route) => {
    const session = await (await route.fetch()).json();
    await route.fulfill({ json: { ...session, can_edit: false } });
  });
  await page.reload();
  assert.equal((await names(page)).length, 5);
  assert.equal(await page.getByRole('checkbox').count(), 0);
  await click(page, 'flux', 'link');
  assert.equal((await cellsOf(page, 'Members')).length, 4);
  assert.equal(await page.getByRole('button', { name: /Join|Split/ }).count(), 0);
});

test('a copied link opens the same view in a fresh browser, and the CSV has its rows', async (t) => {
  const { page } = await openComparison(t);
  await click(page, 'Baseline: icx', 'radio');
  await click(page, 'Repeats, order, pairing and margin');
  await click(page, 'Exact');
  await click(page, 'Slower');
  await page.getByLabel('Search rows').fill('x');
  await page.waitForURL(/q=x/);
  await click(page, 'Columns');
  await click(page, 'Coverage', 'checkbox');
  assert.deepEqual(await names(page), ['flux._omp_fn.0', 'relax']);
  await click(page, 'Copy link');

  const fresh = await openPage(t, await page.evaluate(() => navigator.clipboard.readText()));
  assert.deepEqual(await gridRows(fresh), await gridRows(page));
  assert.deepEqual((await gridRows(fresh))[1].slice(1, 8), [
    '1.50',
    '3.00',
    '+1.50',
    '2.00×',
    '13.04',
    '30.00',
    '+16.96',
  ]);
  const [download] = await Promise.all([fresh.waitForEvent('download'), click(fresh, 'CSV', 'link')]);
  const lines = fs
    .readFileSync(await download.path(), 'utf8')
    .trim()
    .split(/\r?\n/);
  assert.deepEqual(
    lines.slice(1).map((line) => line.split(',')[0]),
    ['flux._omp_fn.0', 'relax'],
  );
  assert.match(lines[0], /time_s gcc.*delta_coverage gcc/);
});

test('runs without times or without loops never show NaN, and names stay text', async (t) => {
  const shares = { name: '<i>(shares', functions: [{ id: 1, name: '<b>*flux', module: '', coverage: 90 }] };
  const { page } = await openComparison(t, 'runs=1,2,3', [GCC, ICX, shares]);
  assert.ok((await names(page)).some((name) => name.startsWith('<b>*flux')));
  for (const choice of ['Waterfall', 'Loops', 'Modules', 'Bars', 'Categories']) {
    await click(page, choice);
    assert.doesNotMatch(await page.innerHTML('main'), /NaN|undefined|Infinity|null/, choice);
    assert.deepEqual(await runNames(page), ['gcc', 'icx', '<i>(shares']);
  }
});

test('a change that the maximum over threads belies is flagged, and the maxima are one click away', async (t) => {
  const threaded = (name, times, maxima) => {
    const run = runOf(name, times);
    return {
      ...run,
      threads: 8,
      loops: [],
      functions: run.functions.map((row, at) => ({ ...row, max_time_s: maxima[at] })),
    };
  };
  const runs = [threaded('old', { flux: 9, seed: 1 }, [9, 1]), threaded('new', { flux: 13, seed: 2 }, [9, 6])];
  const { page } = await openComparison(t, 'runs=1,2', runs);
  assert.deepEqual(await names(page), ['flux', 'seed']);
  assert.equal(await page.getByRole('img', { name: /maximum over threads, it changes by \+5\.00/ }).count(), 1);
  await click(page, 'Maximum');
  assert.deepEqual((await gridRows(page))[0].slice(0, 4), ['seed', '1.00', '6.00', '+5.00']);
});

test('the table can have the whole page', async (t) => {
  const { page } = await openComparison(t);
  const height = async () => (await page.getByRole('treegrid').boundingBox()).height;
  const before = await height();
  await page.getByRole('button', { name: 'Table', exact: true }).click();
  await settled(page);
  assert.equal(queryOf(page).picture, 'none');
  assert.ok((await height()) > before + 150);
});

test('flags that differ only in how they are written are not spelt out', async (t) => {
  const [gcc, icx] = [
    { ...GCC, flags: '-O3 -ffast-math' },
    { ...ICX, flags: '-ffast-math -O3 -Wall' },
  ];
  const { page } = await openComparison(t, 'runs=1,2', [gcc, icx]);
  assert.doesNotMatch(await page.textContent('.brief-differences'), /-ffast-math/);
});

test('a function opens into its loops, and the address keeps it open', async (t) => {
  const { page } = await openComparison(t);
  await page.locator('.toggles').first().click();
  assert.deepEqual((await names(page)).slice(0, 2), ['flux', 'flux.c:5-9loop 7']);
  await page.reload();
  await settled(page);
  assert.deepEqual((await gridRows(page))[1].slice(1, 4), ['2.00', '4.00', '+2.00']);
  await click(page, 'flux.c:5-9', 'link');
  assert.equal(await page.locator('h1').textContent(), 'flux.c:5-9 in flux');
  await click(page, 'Comparison', 'link');
  assert.match(await page.locator('[role="row"][aria-selected="true"]').textContent(), /^flux\.c:5-9/);
  await click(page, 'Collapse');
  assert.equal((await names(page)).length, 5);
  assert.equal(queryOf(page).open, undefined);
});

test('a double click saves one split or join', async (t) => {
  const { server, page } = await openComparison(t);
  await page.route('**/compare/joins?*', (route) => setTimeout(() => route.continue(), 400));
  const saved = async () => (await server.get('/compare/joins?project=demo')).total;
  await click(page, 'flux', 'link');
  await clickTwice(page.getByRole('button', { name: 'Split all' }));
  await page.getByRole('button', { name: 'Joins and splits (1)' }).waitFor();
  assert.equal(await saved(), 1);
  for (const name of ['pack', 'gather']) await click(page, `Tick ${name}`, 'checkbox');
  await clickTwice(page.getByRole('button', { name: 'Join 2 rows' }));
  await page.getByRole('button', { name: 'Joins and splits (2)' }).waitFor();
  assert.equal(await saved(), 2);
});

test('the order by ratio follows a new baseline', async (t) => {
  const { page } = await openComparison(t, 'runs=1,2&sort=-ratio:2');
  assert.deepEqual((await names(page)).slice(0, 3), ['flux', 'setup', 'relax']);
  await click(page, 'Baseline: icx', 'radio');
  assert.deepEqual((await names(page)).slice(0, 3), ['relax', 'setup', 'flux']);
  assert.equal(queryOf(page).sort, '-ratio:1');
});

test('a link names its deleted runs, and goes on without them', async (t) => {
  const server = await startServer(t);
  for (const run of [GCC, ICX, ARM]) await server.add('run.json', runFile(run));
  await server.request('DELETE', '/runs/2');
  const page = await openPage(t, `${server.url}?view=compare&runs=1,2,3:9&baseline=2&by=loop`, { allowErrors: /404/ });
  await page.getByText('“icx” is in the trash. This server has no run 9.').waitFor();
  await click(page, 'Go on without them', 'link');
  assert.deepEqual(queryOf(page), { view: 'compare', runs: '1,3', by: 'loop' });
  await page.goto(`${server.url}?view=scaling&runs=1,2,3&threads=1,2,4`);
  await click(page, 'Go on without it', 'link');
  assert.deepEqual(queryOf(page), { view: 'scaling', runs: '1,3', threads: '1,4' });
  await page.goto(`${server.url}?view=compare&runs=1,2`);
  await click(page, 'Restore it');
  await page.locator('.compared-name').first().waitFor();
  assert.deepEqual(await runNames(page), ['gcc', 'icx']);
});

test('a long answer keeps to two lines, and the page fits every width with its names in sight', async (t) => {
  const named = (name, shift) =>
    runOf(name, Object.fromEntries([0, 1, 2, 3, 4, 5].map((at) => [`nnp_compute_neighbors_${at}`, 10 + shift * (at % 2 ? 2 : -3)])));
  const runs = [named('2026-cp2k-master-html', 0), named('2026-cp2k-spline-html', 1), ARM];
  const { server, page } = await openComparison(t, 'runs=1,2', runs);
  assert.ok((await page.locator('.answer').boundingBox()).height < 50);
  for (const query of ['runs=1,2&open=all', 'runs=1,2,3']) {
    await page.goto(`${server.url}?view=compare&${query}`);
    for (const width of [390, 1280, 1920]) {
      await page.setViewportSize({ width, height: 900 });
      await assertFits(page);
      assert.ok((await page.locator('.compared-name a').first().boundingBox()).width > 70);
    }
  }
});

async function openEdit(t, query = '') {
  const server = await startServer(t);
  const runs = [await server.add('before.json', BEFORE_EDIT), await server.add('after.json', AFTER_EDIT)];
  return openPage(t, `${server.url}?view=compare&runs=${runs}${query}`);
}

test('the flame graph shows what is new and what is gone, and its zoom is in the address', async (t) => {
  const page = await openEdit(t);
  await page.getByRole('group', { name: 'Picture' }).getByText('Calls').click();
  const frame = (name) => page.locator('.flame svg text').getByText(name, { exact: true });
  await frame('damp').waitFor();
  await frame('check').waitFor();
  await frame('halo').click({ force: true });
  await page.getByRole('link', { name: 'Zoom out' }).waitFor();
  await page.reload();
  await click(page, 'Open halo', 'link');
  assert.match(await page.locator('.answer').innerText(), /^It takes 0\ss in before and 0\ss in after/);
});

test('a library’s row leads to its caller, whose source has the edit marked', async (t) => {
  const page = await openEdit(t);
  await page.locator('.answer').getByRole('link', { name: 'memcpy' }).click();
  await page.getByText('Where its change comes from').waitFor();
  await click(page, 'halo', 'link');
  const added = page.locator('.compared-source tr.added');
  assert.deepEqual(await added.locator('td').allInnerTexts(), ['', '3.00\u00a0s', '+3.00\u00a0s', '', '44', '+', 'memcpy(spare, u, n);']);
  await page.setViewportSize({ width: 390, height: 800 });
  await assertFits(page);
});

test('counts are compared in their unit, here and in History', async (t) => {
  const server = await startServer(t);
  for (const steps of [8e6, 4e6]) await server.add(`${steps / 1e6}.out`, cachegrind({ step: steps, setup: 2e6 }));
  const page = await openPage(t, `${server.url}?view=compare&runs=1,2`);
  assert.match(await page.locator('.answer').innerText(), /takes 6\sM\sinstructions, 40% fewer than/);
  assert.match(await page.locator('.grid-row', { hasText: 'step' }).innerText(), /step\s+8\.00\sM\s+4\.00\sM\s+−4\.00\sM/);
  assert.doesNotMatch(await page.locator('main').innerText(), /NaN|undefined|\d\ss\b|\(s\)/);
  await page.goto(`${server.url}?view=history&project=default`);
  await page.getByText(/takes 6\.00\sM\sinstructions.*40% fewer instructions/).waitFor();
});

test('bars whose long names differ late keep labels of their own', async (t) => {
  const stem = 'nonbonded_kernel_ElecEwald_VdwCombined_';
  const runs = [[4, 2], [2, 3]].map(([forces, energies], at) => runOf(`run ${at}`, { [`${stem}F`]: forces, [`${stem}VF`]: energies }));
  const { page } = await openComparison(t, 'runs=1,2', runs);
  const labels = await page.locator('.compare-cards svg text', { hasText: /^nonbonded/ }).allTextContents();
  assert.equal(new Set(labels).size, 2, labels.join());
});
