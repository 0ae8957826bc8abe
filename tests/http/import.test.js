import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { fixturePath, startServer, temporaryFolder } from './harness.js';

const EXPERIMENTS = fixturePath('experiment');
const archiveOf = (...names) => execFileSync('tar', ['-czf', '-', '-C', EXPERIMENTS, ...names]);
const idsOf = (reply) => reply.runs.map((run) => run.id);

function filesOf(folder) {
  return fs.readdirSync(path.join(EXPERIMENTS, folder), { withFileTypes: true }).flatMap((entry) => {
    const name = `${folder}/${entry.name}`;
    return entry.isDirectory() ? filesOf(name) : [[name, fs.readFileSync(path.join(EXPERIMENTS, name))]];
  });
}

test('an upload takes its labels, and the same content again makes no copy', async (t) => {
  const server = await startServer(t);
  const fields = { project: 'heat', name: 'night', commit: 'abc1', branch: 'main', date: '2 Mar 2026 14:05' };
  const first = await server.upload({ 'a.tar.gz': archiveOf('2.15-scaling') }, fields);
  assert.equal(first.status, 201);
  assert.deepEqual(first.json.runs.map((run) => run.name), ['night 1T', 'night 2T']);
  const run = await server.get(`/runs/${first.json.runs[1].id}`);
  assert.deepEqual([run.project, run.commit_id, run.branch, run.date], ['heat', 'abc1', 'main', '2026-03-02T14:05:00']);

  const again = await server.upload(filesOf('2.15-scaling'), { project: 'heat' });
  assert.equal(again.status, 200);
  assert.deepEqual(idsOf(again.json), idsOf(first.json));
});

test('an ambiguous date is refused, and nothing is stored', async (t) => {
  const server = await startServer(t);
  const reply = await server.upload({ 'a.tar.gz': archiveOf('2.16-serial') }, { date: '01/03/2026' });
  assert.equal(reply.status, 400);
  assert.match(reply.json.error.message, /day or the month first/);
  assert.equal((await server.get('/runs')).total, 0);
});

test('a batch lists what failed', async (t) => {
  const server = await startServer(t);
  const { status, json } = await server.upload({ 'all.tgz': archiveOf('failed', '2.16-serial') });
  assert.equal(status, 201);
  assert.equal(json.runs.length, 1);
  assert.deepEqual(json.failures.map((failure) => failure.path), ['all.tgz/failed/logs/log.txt']);
  assert.match(json.failures[0].message, /ERROR 1/);
});

test('an archive inside an archive is opened', async (t) => {
  const server = await startServer(t);
  const folder = temporaryFolder();
  fs.writeFileSync(path.join(folder, 'inner.tar.gz'), archiveOf('2.16-serial'));
  const { json } = await server.upload({ artifact: execFileSync('tar', ['-cf', '-', '-C', folder, '.']) });
  assert.deepEqual(json.runs.map((run) => run.name), ['2.16-serial']);
});

test('the wanted files of a folder hold no configuration, and give the same run', async (t) => {
  const server = await startServer(t);
  const { patterns, experiment } = await server.get('/imports/wanted');
  const wanted = filesOf('2026-mpi').filter(([name]) => patterns.some((p) => new RegExp(p, 'i').test(name)));
  assert.deepEqual(wanted.filter(([name]) => /env_|config/.test(name)), []);
  assert.deepEqual(wanted.flatMap(([name]) => new RegExp(experiment).exec(name)?.[1] ?? []), ['2026-mpi/']);
  const ids = await server.add('xp.tar.gz', archiveOf('2026-mpi'));
  assert.deepEqual(idsOf((await server.upload(wanted)).json), ids);
});

test('the originals hold no environment value, and import as the same run', async (t) => {
  const server = await startServer(t);
  const ids = await server.add('xp.tar.gz', archiveOf('2026-mpi'));
  const { bytes } = await server.request('GET', `/runs/${ids[0]}/originals`);
  const text = execFileSync('tar', ['-xzOf', '-'], { input: bytes }).toString();
  assert.match(text, /function_id;module/);
  assert.doesNotMatch(text, /hunter2/);
  assert.deepEqual(await server.add('originals.tar.gz', bytes), ids);
});

test('a token with no import under way is waiting', async (t) => {
  const server = await startServer(t);
  await server.add('xp.tar.gz', archiveOf('2.16-serial'), { progress: 'abc' });
  assert.deepEqual(await server.get('/imports/progress/abc'), { phase: 'waiting', done: 0, total: 0 });
});

test('the examples load once', async (t) => {
  const server = await startServer(t);
  const first = await server.request('POST', '/examples');
  const again = await server.request('POST', '/examples');
  assert.deepEqual([first.status, again.status, first.json.failures], [201, 200, []]);
  assert.deepEqual(idsOf(again.json), idsOf(first.json));
});

test('the command imports beside a running server, and fails if any path does', async (t) => {
  const server = await startServer(t);
  const paths = ['2.18-serial', '2.16-serial', 'absent'].map((name) => path.join(EXPERIMENTS, name));
  const { status, stdout } = await server.command('import', '--json', ...paths);
  const reply = JSON.parse(stdout);
  assert.equal(status, 1);
  assert.deepEqual(reply.runs.map((run) => run.name), ['baseline', '2.16-serial']);
  assert.match(reply.failures[0].message, /absent: No such file/);
  assert.equal((await server.get('/runs')).total, 2);
});

test('reimport keeps ids, keys, names and notes', async (t) => {
  const server = await startServer(t);
  const [, id] = await server.add('xp.tar.gz', archiveOf('2.15-scaling'));
  await server.request('PATCH', `/runs/${id}`, { json: { name: 'two threads', notes: 'pinned' } });
  const before = await server.get(`/runs/${id}/loops`);
  const { status, stdout } = await server.command('reimport');
  assert.deepEqual([status, stdout], [0, 'Rebuilt 1 of 1 report.\n']);
  assert.deepEqual(await server.get(`/runs/${id}/loops`), before);
  const run = await server.get(`/runs/${id}`);
  assert.deepEqual([run.name, run.notes, run.command], ['two threads', 'pinned', 'heat 512']);
});
