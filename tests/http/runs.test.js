import assert from 'node:assert/strict';
import test from 'node:test';
import { startServer } from './harness.js';

const table = (seconds) => `Name,Module,Time (s)\nsolve,app,${seconds}\nwait,libomp.so,1\n`;
const names = (list) => list.rows.map((row) => row.name);

test('runs are listed latest first, and by project, tag, search and sort', async (t) => {
  const server = await startServer(t);
  const [first] = await server.add('a.csv', table(3), { name: 'Gcc', project: 'solver' });
  await server.add('b.csv', table(9), { name: 'clang', project: 'solver' });
  await server.add('c.csv', table(5), { name: '100% other' });
  await server.request('PATCH', `/runs/${first}`, { json: { tags: ['nightly'], notes: 'Before the fix' } });

  assert.deepEqual(names(await server.get('/runs')), ['100% other', 'clang', 'Gcc']);
  assert.deepEqual(names(await server.get('/runs?project=solver&sort=name')), ['clang', 'Gcc']);
  assert.deepEqual(names(await server.get('/runs?sort=-profiled_s&offset=1&limit=1')), ['100% other']);
  assert.deepEqual(names(await server.get('/runs?tag=nightly')), ['Gcc']);
  assert.deepEqual(names(await server.get('/runs?q=THE%20FIX')), ['Gcc']);
  assert.deepEqual(names(await server.get('/runs?q=%25')), ['100% other']);
  assert.deepEqual((await server.get('/projects')).rows, [{ name: 'default', runs: 1 }, { name: 'solver', runs: 2 }]);
  assert.equal((await server.request('GET', '/runs?sort=name;drop')).status, 400);
});

test('an edit changes what it names, and a bad one changes nothing', async (t) => {
  const server = await startServer(t);
  const [id] = await server.add('a.csv', table(3), { name: 'old', branch: 'main' });
  const patch = (json) => server.request('PATCH', `/runs/${id}`, { json });
  await patch({ name: ' new ', tags: ['a', 'a', ' b'], date: '2026/03/01' });
  for (const bad of [{ name: '' }, { notes: 'x', profiled_s: 1 }, { tags: 'a' }, { date: 'soon' }]) {
    assert.equal((await patch(bad)).status, 400, JSON.stringify(bad));
  }
  assert.equal((await patch({ name: 'n'.repeat(2000) })).status, 413);
  const { name, tags, branch, date, notes } = await server.get(`/runs/${id}`);
  assert.deepEqual([name, tags, branch, date.slice(0, 10), notes], ['new', ['a', 'b'], 'main', '2026-03-01', null]);
});

test('a deleted run waits in the trash, and its id is never reused', async (t) => {
  const server = await startServer(t);
  const [id] = await server.add('a.csv', table(3));
  await server.get(`/runs/${id}/functions`);
  await server.request('DELETE', `/runs/${id}`);
  assert.match((await server.request('GET', `/runs/${id}/functions`)).json.error.message, /in the trash/);
  assert.equal((await server.get('/runs')).total, 0);
  assert.equal((await server.get('/runs?trash=1')).total, 1);
  await server.request('POST', `/runs/${id}/restore`);
  assert.equal((await server.get(`/runs/${id}/functions`)).total, 2);

  await server.request('DELETE', `/runs/${id}`);
  assert.deepEqual((await server.request('DELETE', '/trash')).json, { removed: 1 });
  assert.equal((await server.request('POST', `/runs/${id}/restore`)).status, 404);
  assert.ok((await server.add('a.csv', table(3)))[0] > id);
});

test('the trash is emptied of the runs that are named, and an empty list is no list of all', async (t) => {
  const server = await startServer(t);
  for (const seconds of [1, 2, 3]) await server.add('a.csv', table(seconds));
  for (const id of [1, 2]) await server.request('DELETE', `/runs/${id}`);
  for (const runs of ['', ',', '1,x', '0']) assert.equal((await server.request('DELETE', `/trash?runs=${runs}`)).status, 400);
  assert.deepEqual((await server.request('DELETE', '/trash?runs=2,3,9')).json, { removed: 1 });
  assert.deepEqual((await server.get('/runs?trash=1')).rows.map((run) => run.id), [1]);
  assert.deepEqual((await server.get('/runs')).rows.map((run) => run.id), [3]);
});

test('a report can be imported where one of its runs has moved, and again where it came from', async (t) => {
  const server = await startServer(t);
  const report = 'Name,Time a (s),Time b (s)\nsolve,1,2\n';
  const [, moved] = await server.add('a.csv', report);
  await server.request('PATCH', `/runs/${moved}`, { json: { project: 'other' } });
  const outcomes = async (project) =>
    (await server.upload({ 'a.csv': report }, { project })).json.runs.map((run) => [run.id, run.project, run.status]);
  assert.deepEqual(await outcomes('other'), [[3, 'other', 'new'], [2, 'other', 'stored']]);
  assert.deepEqual(await outcomes('default'), [[1, 'default', 'stored'], [4, 'default', 'new']]);
  assert.deepEqual(await outcomes('other'), [[3, 'other', 'stored'], [2, 'other', 'stored']]);
});

test('the commands list, export and delete act on a running server', async (t) => {
  const server = await startServer(t);
  const [id] = await server.add('a.csv', table(3), { name: 'baseline' });
  assert.match((await server.command('list')).stdout, new RegExp(`${id} +4\\.00 .* baseline`));
  assert.deepEqual(JSON.parse((await server.command('list', '--json')).stdout).rows, (await server.get('/runs')).rows);

  const exported = (await server.command('export', String(id))).stdout;
  assert.equal(exported, (await server.request('GET', `/runs/${id}/export`)).text);
  const [copy] = await server.add('copy', exported);
  assert.deepEqual(await server.get(`/runs/${copy}/tree`), await server.get(`/runs/${id}/tree`));

  assert.equal((await server.command('delete', String(id), '999')).status, 1);
  assert.equal((await server.get('/runs')).total, 2);
  await server.command('delete', String(id), String(copy));
  await server.command('delete', '--undo', String(id));
  assert.match((await server.command('delete', '--empty-trash')).stdout, /Removed 1 run /);
  assert.deepEqual(names(await server.get('/runs')), ['baseline']);
});

test('edits made at once are all kept', async (t) => {
  const server = await startServer(t);
  const [id] = await server.add('a.csv', table(3));
  const changes = { name: 'n', notes: 'o', branch: 'b', commit_id: 'c' };
  await Promise.all(
    Object.entries(changes).map(([key, value]) => server.request('PATCH', `/runs/${id}`, { json: { [key]: value } })),
  );
  const { name, notes, branch, commit_id } = await server.get(`/runs/${id}`);
  assert.deepEqual({ name, notes, branch, commit_id }, changes);
});
