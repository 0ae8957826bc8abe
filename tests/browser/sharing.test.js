import assert from 'node:assert/strict';
import test from 'node:test';
import { withTokens } from '../http/samples.js';
import { openPage, queryOf, settled, startServer } from './harness.js';

const selectedRow = (page) => page.locator('.grid-window [role="row"][aria-selected="true"]').getByRole('gridcell').first().textContent();

test('a copied link shows a fresh browser the same selected loop, and lets it change nothing', async (t) => {
  const server = await withTokens(await startServer(t, { args: ['--auth', '--examples', '--base-path', '/team'] }));
  const run = (await server.get('/runs')).rows.find((each) => each.loop_count > 5);
  const loop = (await server.get(`/runs/${run.id}/loops`)).rows[3];
  const actions = (page) => page.getByRole('button', { name: `Actions for ${run.name}` });
  const deleteButton = (page) => page.getByRole('button', { name: 'Delete' });

  const owner = await openPage(t, `${server.url}?view=loops&run=${run.id}&token=${server.tokens.edit}`);
  await owner.locator('.grid-window [role="row"]').nth(3).getByRole('gridcell').last().click();
  await owner.waitForURL((url) => url.searchParams.get('selected') === loop.key);
  await owner.getByRole('button', { name: 'Copy link' }).click();
  const link = await owner.evaluate(() => navigator.clipboard.readText());
  assert.equal(new URL(link).searchParams.get('token'), server.tokens.view);
  await actions(owner).click();
  await deleteButton(owner).waitFor();

  const teammate = await openPage(t, link, { allowErrors: /403/ });
  await settled(teammate);
  assert.deepEqual(queryOf(teammate), queryOf(owner));
  assert.equal(queryOf(teammate).token, undefined);
  assert.equal(await selectedRow(teammate), await selectedRow(owner));
  assert.equal(await teammate.evaluate(() => document.cookie), '');

  await actions(teammate).click();
  await teammate.getByRole('link', { name: 'Export run file' }).waitFor();
  assert.equal(await deleteButton(teammate).count(), 0);
  assert.equal(await teammate.getByRole('link', { name: 'Import' }).count(), 0);
  const status = await teammate.evaluate(async (id) => (await fetch(`api/v1/runs/${id}`, { method: 'DELETE' })).status, run.id);
  assert.equal(status, 403);
  assert.equal((await server.get(`/runs/${run.id}`)).deleted_at, null);
});
