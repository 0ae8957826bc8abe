// What is kept only for speed never changes an answer.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { profiles, runFile } from '../bench/generate.js';
import { launch, startServer } from './harness.js';

async function sql(server, statement) {
  const { stdout, stderr } = await launch(['sqlite3', path.join(server.data, 'loopscope.db'), statement]).finished;
  assert.equal(stderr, '');
  return stdout.trim();
}

test('a large run is the same from its packed copy, its tables, or a damaged copy', async (t) => {
  const server = await startServer(t);
  const [id] = await server.add('large.json', runFile(profiles(1, 2500)[0]));
  const exported = async () => (await server.command('export', String(id))).stdout;
  const blocks = () => sql(server, 'SELECT count(*) FROM packed_rows WHERE layout != 1 AND length(zstd) > 1');
  const [whole, packed] = [await exported(), await blocks()];
  assert.ok(parseInt(packed) > 2);
  for (const damage of [
    'DELETE FROM packed_rows',
    'DELETE FROM packed_rows WHERE block = 1',
    'UPDATE packed_rows SET layout = 1',
    "UPDATE packed_rows SET zstd = x'00' WHERE block = 1",
  ]) {
    await sql(server, damage);
    assert.equal(await exported(), whole, damage);
    assert.equal(await blocks(), packed, damage);
  }
  await sql(server, 'UPDATE functions SET threads = 7 WHERE id = 1');
  assert.equal(JSON.parse(await exported()).runs[0].functions[0].threads, 7);
  await server.request('DELETE', `/runs/${id}`);
  await server.request('DELETE', '/trash');
  assert.equal(await blocks(), '0');
});

test('a comparison that was just made follows a rename, a join, its undoing and each setting', async (t) => {
  const server = await startServer(t);
  for (const rows of ['solve,4\npack,1', 'solve,6\ncopy,2']) await server.add('a.csv', `Name,Time (s)\n${rows}\n`);
  const compare = (more = '') => server.get(`/compare?runs=1,2${more}`);
  const { rows } = await compare();
  await server.request('PATCH', '/runs/2', { json: { name: 'renamed' } });
  assert.equal((await compare()).runs[1].name, 'renamed');
  const apart = rows.filter((row) => !row.paired).map((row) => row.key);
  const { json: join } = await server.request('POST', '/compare/joins?runs=1,2', { json: { action: 'join', rows: apart } });
  assert.equal((await compare()).total, 2);
  await server.request('DELETE', `/compare/joins/${join.id}`);
  assert.equal((await compare()).total, 3);
  for (const [name, value, shown] of [['baseline', 2, 1], ['margin', 9, 9], ['pairing', 'exact', 'exact']]) {
    await compare();
    assert.equal((await compare(`&${name}=${value}`))[name], shown);
  }
  assert.equal((await server.get('/compare?runs=1:2')).runs.length, 1);
});
