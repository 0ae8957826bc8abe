// Pages that cannot show what was asked for say why, and offer the way on.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gridRows, openPage, queryOf, settled, startServer } from './harness.js';
import { SAMPLE, addSample } from './sample-run.js';

test('a link with a setting that the server refuses can be reset', async (t) => {
  const server = await startServer(t);
  await addSample(server);
  const page = await openPage(t, `${server.url}?view=functions&run=1&sort=height`, { allowErrors: /400/ });
  assert.match(await page.getByRole('alert').textContent(), /height/);
  await page.getByRole('link', { name: 'Reset this view' }).click();
  await settled(page);
  assert.deepEqual(queryOf(page), { view: 'functions', run: '1' });
  assert.equal((await gridRows(page))[0][0], 'flux');
});

test('a stopped server is named as the cause, also for a view that has not loaded yet', async (t) => {
  const server = await startServer(t);
  await addSample(server);
  const page = await openPage(t, server.url);
  await server.stop();
  await page.getByRole('link', { name: 'Import', exact: true }).click();
  assert.match(await page.getByRole('alert').textContent(), /Cannot reach loopscope/);
});

test('a flat list of loops has no tree, and leads to its loops', async (t) => {
  const server = await startServer(t);
  const loops = SAMPLE.loops.map(({ id, number, coverage }) => ({
    id,
    number,
    self_coverage: coverage / 2,
    nesting: 'unknown',
  }));
  await addSample(server, { functions: [], loops });
  const page = await openPage(t, `${server.url}?view=functions&run=1`);
  assert.equal(await page.getByRole('treegrid').count(), 0);
  await page.getByRole('link', { name: 'See the loops' }).click();
  await settled(page);
  assert.equal((await gridRows(page)).length, loops.length);
});

test('a link to a deleted run leads to the trash, where it can be restored', async (t) => {
  const server = await startServer(t);
  await server.request('DELETE', `/runs/${await addSample(server)}`);
  const page = await openPage(t, `${server.url}?view=loops&run=1`, { allowErrors: /404/ });
  await page.getByRole('link', { name: 'Open the trash' }).click();
  await settled(page);
  assert.equal(await page.getByRole('link', { name: 'sample' }).count(), 0);
  await page.getByRole('button', { name: 'Restore' }).click();
  await page.getByText('The trash is empty').waitFor();
  await page.goBack();
  await settled(page);
  assert.equal((await gridRows(page)).length, SAMPLE.loops.length);
});
