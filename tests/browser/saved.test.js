// A saved HTML file, opened from disk, shows what the server's pages show.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { TIDE, runWithStacks } from '../http/stacks-run.js';
import { assertFits, gridRows, openPage, queryOf, screenshot, settled, startServer, temporaryFolder, typeSlowly } from './harness.js';
import { SAMPLE, runFile } from './sample-run.js';

/** Downloads the file from the menu of the server's page, and returns that page and one with the file. */
async function download(t, address, menu, { withSource = true } = {}) {
  const served = await openPage(t, address);
  await served.getByRole('button', { name: menu }).click();
  await served.getByRole('button', { name: 'Download as HTML…' }).click();
  await served.getByLabel('Include source code').setChecked(withSource);
  const [file] = await Promise.all([served.waitForEvent('download'), served.getByRole('button', { name: 'Download', exact: true }).click()]);
  const place = path.join(temporaryFolder(), 'a report #1.html');
  await file.saveAs(place);
  assert.ok(fs.statSync(place).size < 3e6);
  const home = pathToFileURL(place).href;
  const page = await openPage(t, home);
  page.on('request', (request) => assert.match(request.url(), /^(file|blob|data):/));
  return { served, page, home, name: file.suggestedFilename() };
}

async function show(page, query) {
  await page.evaluate((search) => {
    history.pushState(null, '', `?${search}`);
    dispatchEvent(new Event('popstate'));
  }, query);
  await settled(page);
  const shown = '.answer, .state, .chart text, .card h2, .card td, .code-panel, .grid-count, .grid-window [role="row"]';
  const texts = await page.locator('main').locator(shown).allTextContents();
  return texts.map((text) => text.replace('Split off', ''));
}

async function assertSame({ served, page }, queries) {
  for (const query of queries) {
    const expected = await show(served, query);
    assert.ok(expected.length > 1, query);
    assert.equal((await show(page, query)).join("\n"), expected.join("\n"), query);
  }
}

test('a run and a comparison of the examples', async (t) => {
  const server = await startServer(t, { args: ['--examples'] });
  const { rows: runs } = await server.get('/runs');
  const [id, other] = runs.filter((run) => run.tool === 'perf' && run.threads > 1).map((run) => run.id);

  await t.test('the run', async (step) => {
    const file = await download(step, `${server.url}?run=${id}`, /^Actions for/);
    await screenshot(file.page, 'saved-run');
    const [loop] = (await server.get(`/runs/${id}/loops`)).rows;
    const { root } = await server.get(`/runs/${id}/icicle`);
    await assertSame(file, [
      'overview',
      `overview&zoom=${root.children[0].id}`,
      'functions',
      'functions&open=all&sort=name&min_coverage=1',
      `functions&open=none&selected=${loop.key}`,
      `functions&q=${loop.file.split('/').at(-1)}:${loop.first_line}`,
      `functions&module=${loop.module}&sort=-max_time_s`,
      'loops&level=innermost&sort=-number',
      `loops&module=${loop.module}`,
      'modules&sort=name',
      'threads&kind=loop&sort=-working_s',
      'whatif&kind=balanced',
      `row&key=${loop.key}`,
    ].map((query) => `run=${id}&view=${query}`));
  });

  await t.test('the comparison', async (step) => {
    const file = await download(step, `${server.url}?view=compare&runs=${id},${other}`, /^Repeats, order/);
    await screenshot(file.page, 'saved-comparison');
    assert.match(file.name, / against .*\.html$/);
    const keyBy = async (by) => (await server.get(`/compare?runs=${id},${other}&basis=auto&by=${by}`)).rows[0].key;
    await assertSame(file, [
      'picture=bars',
      'open=all',
      `open=${await keyBy('function')}&sort=name`,
      'only=faster&sort=-name',
      `by=loop&sort=-time_s:${other}&q=energy&columns=time_s,threads`,
      'by=module&q=lib',
      'by=category',
      `key=${await keyBy('function')}`,
      `by=loop&key=${await keyBy('loop')}`,
    ].map((query) => `view=compare&runs=${id},${other}&${query}`));
    assert.match((await show(file.page, `view=overview&run=${other}`)).join(), /Where the time goes/);
    await file.page.getByRole('link', { name: 'Comparison', exact: true }).click();
    await file.page.setViewportSize({ width: 390, height: 800 });
    await assertFits(file.page);
  });
});

test('calls zoom and search, and source can be left out', async (t) => {
  const server = await startServer(t);
  const [id] = await server.add('tide.json', TIDE);
  const file = await download(t, `${server.url}?run=${id}`, /^Actions for/);
  const walk = (await server.get(`/runs/${id}/calls`)).nodes.find(({ name }) => name === 'walk').id;
  const [{ key }] = (await server.get(`/runs/${id}/functions?by=source&q=step`)).rows;
  const views = ['calls', 'calls&open=all&loops=1', `calls&zoom=${walk}`, 'calls&q=flux', 'calls&direction=up&q=walk', 'functions&by=symbol', `row&key=${key}`];
  await assertSame(file, views.map((query) => `run=${id}&view=${query}`));
  assert.match(await file.page.textContent('main'), /u\.at\(i\)/);

  const [other] = await server.add('other.json', runWithStacks([['main:5 +step:21 +flux:31', 2], ['main:8 walk:61', 5]]));
  const compared = `view=compare&runs=${id},${other}`;
  const { nodes } = await server.get(`/compare/calls?runs=${id},${other}`);
  const { id: zoom, row } = nodes.find(({ name }) => name === 'step');
  const pages = ['picture=calls', `picture=calls&zoom=${zoom}`, 'time=total', `key=${row}`];
  await assertSame(await download(t, `${server.url}?${compared}`, /^Repeats, order/), pages.map((query) => `${compared}&${query}`));

  const { page } = await download(t, `${server.url}?run=${id}`, /^Actions for/, { withSource: false });
  const shown = (await show(page, `run=${id}&view=row&key=${key}`)).join();
  assert.match(shown, /left out of this file/);
  assert.doesNotMatch(shown, /u\.at\(i\)/);
});

test('a long run says what was left out, names stay text, and typing, links, Back and reload work', async (t) => {
  const server = await startServer(t);
  const name = '</script><img src=x onerror=alert(1)> UNPACK PACKED_CONTENT';
  const functions = Array.from({ length: 3000 }, (_, at) => ({ name: at ? `f${at}` : name, module: 'app', coverage: at < 100 ? 0.9 : 0.002 }));
  const [id] = await server.add('long.json', runFile({ name, nodes: 2, profiled_s: SAMPLE.profiled_s, functions }));
  const { page } = await download(t, `${server.url}?run=${id}`, /^Actions for/);
  assert.equal(await page.textContent('h1'), name);
  await page.getByRole('button', { name: 'What is left out' }).click();
  assert.match(await page.textContent('.popover-panel'), /functions and loops under 0\.01% of the run/);
  await page.getByRole('link', { name: /^Functions/ }).click();
  await settled(page);
  assert.match(await page.textContent('.answer'), /of 3,000 functions/);
  await page.keyboard.press('/');
  await typeSlowly(page, 'F99');
  await page.reload();
  await settled(page);
  assert.deepEqual((await gridRows(page)).map(([cell]) => cell), ['f99']);
  await page.getByRole('link', { name: 'f99', exact: true }).click();
  await page.getByRole('heading', { name: 'This is not in the file' }).waitFor();
  await page.getByRole('button', { name: 'Back' }).click();
  await page.locator('.grid').waitFor();
  assert.equal(queryOf(page).q, 'F99');
});
