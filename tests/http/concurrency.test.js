import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { exchange, loopscope, startServer, temporaryFolder } from './harness.js';
import { assertHoldsSample, sampleTable } from './samples.js';

const ROWS = 200;
const times = (count, task) => Promise.all(Array.from({ length: count }, (_, index) => task(index)));

test('64 readers get no error during uploads and edits', async (t) => {
  const server = await startServer(t, { args: ['--examples', '--log', path.join(temporaryFolder(), 'log')] });
  const { rows } = await server.get('/runs');
  const { id } = rows.find((run) => run.loop_count > 0);
  const pair = rows.slice(0, 2).map((run) => run.id);
  const routes = (await server.get('/routes')).rows
    .filter((route) => route.method === 'GET' && !route.path.replace('{id}', '').includes('{'))
    .map((route) => `${route.path.replace('{id}', id)}?runs=${pair}&limit=20&q=a`);
  let writing = true;

  // The statuses are compared afterwards, so that the readers meet every cache cold.
  const seen = [];
  const readers = times(64, async (reader) => {
    for (let turn = reader; writing || turn < reader + 3; turn++) {
      const route = routes[turn % routes.length];
      seen.push([route, (await server.request('GET', route, { headers: { 'Accept-Encoding': 'gzip' } })).status]);
    }
    assert.equal((await exchange(server.url)).status, 200);
  });
  const writers = times(2, async (writer) => {
    for (let seed = writer * 10; seed < writer * 10 + 3; seed++) {
      const [added] = await server.add('a.csv', sampleTable(seed, ROWS));
      await assertHoldsSample(server, added, seed, ROWS);
      assert.equal((await server.request('PATCH', `/runs/${id}`, { json: { notes: `${seed}` } })).status, 200);
    }
  }).finally(() => (writing = false));
  await Promise.all([readers, writers]);

  const alone = new Map();
  for (const route of routes) alone.set(route, (await server.request('GET', route)).status);
  assert.deepEqual(seen.filter(([route, status]) => status >= 500 || status !== alone.get(route)), []);
  assert.ok([...alone.values()].filter((status) => status === 200).length > routes.length / 2);
});

test('uploads, deletes and command-line imports at once keep every acknowledged run', async (t) => {
  const server = await startServer(t);
  const folder = temporaryFolder();
  const kept = new Map();
  const upload = async (seed) => (await server.add('a.csv', sampleTable(seed, ROWS)))[0];
  const jobs = [
    async (seed) => kept.set(await upload(seed), seed),
    async (seed) => {
      assert.ok((await server.request('DELETE', `/runs/${await upload(seed)}`)).status < 300);
      assert.ok((await server.request('DELETE', '/trash')).status < 300);
    },
    async (seed) => {
      const file = path.join(folder, `${seed}.csv`);
      fs.writeFileSync(file, sampleTable(seed, ROWS));
      const result = await server.command('import', '--json', file);
      assert.equal(result.status, 0, result.stderr);
      kept.set(JSON.parse(result.stdout).runs[0].id, seed);
    },
  ];
  await times(9, async (worker) => {
    for (let turn = 0; turn < 4; turn++) await jobs[worker % jobs.length](worker * 10 + turn);
  });

  assert.equal(kept.size, 24);
  assert.deepEqual(new Set((await server.get('/runs')).rows.map((run) => run.id)), new Set(kept.keys()));
  for (const [id, seed] of kept) await assertHoldsSample(server, id, seed, ROWS);
});

test('the same content sent eight times at once is stored once', async (t) => {
  const server = await startServer(t);
  const replies = await times(8, () => server.upload({ 'a.csv': sampleTable(1, ROWS) }));
  assert.deepEqual(replies.map((reply) => reply.status).sort(), [200, 200, 200, 200, 200, 200, 200, 201]);
  assert.equal(new Set(replies.map((reply) => reply.json.runs[0].id)).size, 1);
});

test('imports that start together on a new folder all succeed', async (t) => {
  const [data, folder] = [path.join(temporaryFolder(), 'new'), temporaryFolder()];
  const results = await times(6, (seed) => {
    fs.writeFileSync(path.join(folder, `${seed}.csv`), sampleTable(seed));
    return loopscope(['import', '--data', data, path.join(folder, `${seed}.csv`)]);
  });
  for (const result of results) assert.equal(result.status, 0, result.stderr);
  assert.equal((await (await startServer(t, { data })).get('/runs')).total, 6);
});
