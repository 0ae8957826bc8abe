import assert from 'node:assert/strict';
import test from 'node:test';
import { startServer } from './harness.js';

const TREE = [
  'Name\tModule\tCoverage (%)\tTime w.r.t. Wall Time (s)',
  '►solve+\tapp\t60\t6',
  '►Loop 1 - solve.c:10-20 - app+\t\t5\t0.5',
  '○Loop 2 - solve.c:12-14 - app\t\t50\t5',
  '○wait\tlibomp.so\t40\t4',
].join('\n');

test('the tree opens, searches and locates', async (t) => {
  const server = await startServer(t);
  const [id] = await server.add('tree', TREE);
  const outline = async (query) =>
    (await server.get(`/runs/${id}/tree?${query}`)).rows.map((row) => `${row.depth} ${row.kind} ${row.coverage}`);
  assert.deepEqual(await outline(''), ['0 function 60', '0 function 40']);
  assert.deepEqual(await outline('q=solve.c:12'), ['0 function 60', '1 loop 55', '2 loop 50']);
  assert.deepEqual(await outline('module=libomp.so'), ['0 function 40']);

  const [inner, outer] = (await server.get(`/runs/${id}/loops`)).rows;
  assert.deepEqual([inner.parent, inner.parent_key, inner.nesting], [outer.id, outer.key, 'inferred']);
  assert.equal((await server.get(`/runs/${id}/tree?locate=${inner.key}&limit=1`)).located, 2);
  assert.equal((await server.get(`/runs/${id}/loops?level=innermost`)).total, 1);
  assert.deepEqual((await server.get(`/runs/${id}/modules`)).rows[0],
    { name: 'app', coverage: 60, time_s: 6, functions: 1, loops: 2 });
});

test('pages of tied rows neither overlap nor leave gaps', async (t) => {
  const server = await startServer(t);
  const rows = Array.from({ length: 700 }, (_, i) => `f${i},${1 + (i % 3)}`);
  const [id] = await server.add('a.csv', `Name,Time (s)\n${rows.join('\n')}`);
  for (const sort of ['-time_s', 'time_s', 'module', 'gflops']) {
    const whole = (await server.get(`/runs/${id}/functions?sort=${sort}&limit=1000`)).rows;
    const paged = [];
    while (paged.length < whole.length) {
      paged.push(...(await server.get(`/runs/${id}/functions?sort=${sort}&limit=64&offset=${paged.length}`)).rows);
    }
    assert.deepEqual(paged.map((row) => row.key), whole.map((row) => row.key));
  }
});

test('CSV holds the chosen columns of every row, as text', async (t) => {
  const server = await startServer(t);
  const [id] = await server.add('a.csv', 'Name,Time (s)\n=1+1,3\n"f(int, ""x"")",1\n');
  const { text } = await server.request('GET', `/runs/${id}/functions?format=csv&columns=time_s,name,gflops`);
  assert.equal(text, 'time_s,name,gflops\r\n3,\'=1+1,\r\n1,"f(int, ""x"")",\r\n');
});

test('a bad parameter is refused by name', async (t) => {
  const server = await startServer(t);
  const [id] = await server.add('tree', TREE);
  for (const [query, cause] of [['limit=-1', /limit/], ['sort=heat', /sorted by "heat"/], ['min_coverage=nan', /min_coverage/]]) {
    const reply = await server.request('GET', `/runs/${id}/tree?${query}`);
    assert.equal(reply.status, 400);
    assert.match(reply.json.error.message, cause);
  }
  assert.equal((await server.request('GET', '/runs/abc/tree')).status, 404);
});
