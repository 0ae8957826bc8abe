// What a comparison makes of threads and noise, and its functions' loops.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import zlib from 'node:zlib';
import { runFile } from '../browser/sample-run.js';
import { fixture, launch, startServer, temporaryFolder } from './harness.js';

async function serve(t, ...runs) {
  const server = await startServer(t);
  for (const [at, run] of runs.entries()) await server.add('run.json', runFile({ name: `run ${at + 1}`, ...run }));
  return server;
}

const timesOf = ({ rows }) => Object.fromEntries(rows.map((row) => [row.name, row.time_s]));

/** The second thread runs `setup` while the first spins. */
const spinning = (first, second, [name, module] = ['gomp_barrier_wait', 'libgomp.so.1']) => ({
  thread_list: [{ name: '1', time_s: first }, { name: '2', time_s: second }],
  functions: [
    { name: 'setup', module: 'app', coverage: 25, thread_times: [[1, 5]], longest_time_s: first > second ? 0 : 5 },
    { name: 'solve', module: 'app', coverage: 50, thread_times: [[0, 5], [1, 5]] },
    { name, module, coverage: 25, thread_times: [[0, 5]] },
  ],
});

test('among threads that nearly tie, the one that works longest stands for the run', async (t) => {
  const mpi = ['MPI_Barrier', 'libmpi.so.40'];
  const server = await serve(t, spinning(10.1, 10), spinning(10, 10.1), spinning(10.2, 10, mpi), spinning(12, 10));
  assert.deepEqual(timesOf(await server.get('/compare?runs=1,2,3,4&basis=longest')).setup, [5, 5, 5, 0]);
  assert.equal((await server.get('/runs/1')).profiled_s, 10.1);
});

test('threads that work alike do not take turns', async (t) => {
  const sections = (...times) => ({
    functions: ['left', 'right'].map((name, at) => ({ name, coverage: 50, thread_times: [[at, times[at]]] })),
    thread_list: [{ name: '1' }, { name: '2' }],
  });
  const server = await serve(t, sections(10.01, 10), sections(10, 10.01));
  assert.deepEqual(timesOf(await server.get('/compare?runs=1,2&basis=longest')), { left: [10.01, 10], right: [0, 0] });
});

test('the longest thread of a run that version 1 stored is chosen again', async (t) => {
  const data = temporaryFolder();
  const file = path.join(data, 'loopscope.db');
  fs.writeFileSync(file, zlib.gunzipSync(fixture('version-1/loopscope.db.gz')));
  const tie = `
    INSERT INTO threads (run_id, position, name, time_s, categories)
      VALUES (2, 0, '1', 50.1, '{"MPI": 60}'), (2, 1, '2', 50, NULL);
    INSERT INTO thread_times SELECT 2, key, '[[0, 3], [1, 7]]' FROM functions WHERE run_id = 2;
    UPDATE functions SET longest_time_s = 3 WHERE run_id = 2;`;
  const { status, stderr } = await launch(['sqlite3', file, tie]).finished;
  assert.equal(status, 0, stderr);
  const server = await startServer(t, { data });
  assert.equal((await server.get('/runs/2/functions')).rows[0].longest_time_s, 7);
  assert.equal((await server.get('/compare?runs=2&basis=longest&pairing=exact')).rows[0].time_s[0], 7);
});

test('maxima are never added', async (t) => {
  const run = (...maxima) => ({
    profiled_s: 10,
    threads: 2,
    functions: ['f._omp_fn.0', 'f._omp_fn.1', 'g', 'g.cold'].map((name, at) => ({
      name,
      module: 'app',
      coverage: [25, 25, 49.5, 0.5][at],
      max_time_s: maxima[at],
    })),
  });
  const server = await serve(t, run(4, 4, 9, 0.1), run(5, 4, 8, 0.1));
  const url = '/compare?runs=1,2&basis=longest';
  assert.deepEqual((await server.get(`${url}&metrics=max_time_s`)).rows.map((row) => [row.name, row.basis, row.time_s, row.max_time_s]), [
    ['g', 'maximum', [9, 8], [9, 8]],
    ['f', 'share', [5, 5], [null, null]],
  ]);
  for (const by of ['module', 'category']) {
    const { rows, basis } = await server.get(`${url}&by=${by}`);
    assert.deepEqual([basis, rows[0].time_s], ['share', [10, 10]]);
  }
});

const timed = (time, more) => ({ profiled_s: time, functions: [{ name: 'f', coverage: 100 }], ...more });

test('a change that repeats prove, but that is near the margin, is real but small', async (t) => {
  const server = await serve(t, ...[100, 100.1, 99.9, 101.9, 102, 101.8].map((time) => timed(time)));
  const { runs, rows, sentence } = await server.get('/compare?runs=1:2:3,4:5:6');
  assert.deepEqual([runs[1].verdict, runs[1].real_but_small, rows[0].real_but_small], ['unsure', true, [false, true]]);
  assert.match(sentence, /: real, but small\./);
  assert.match((await server.command('compare', '1:2:3', '4:5:6')).stdout, / real, but small +101\.90/);
});

test('a verdict on single runs rests on the samples of one thread, and says so', async (t) => {
  const sampled = (time) => timed(time, { threads: 16, samples: 16 * 100 * time });
  const server = await serve(t, sampled(10), sampled(9.5), sampled(8));
  const near = (await server.get('/compare?runs=1,2')).runs;
  assert.deepEqual([near[0].thread_samples, near[1].verdict], [1000, 'unsure']);
  const { sentence, sentence_parts: parts } = await server.get('/compare?runs=1,3');
  assert.match(sentence, /more than sampling error, but these are single runs/);
  assert.equal(parts.map((part) => part.text).join(''), sentence);
  assert.match((await server.command('compare', '1', '3')).stdout, /faster, by sampling error alone/);
});

const nested = (outer, inner, other) => ({
  profiled_s: 100,
  functions: [{ id: 1, name: 'flux', coverage: outer + other + 1 }, { id: 2, name: 'pack', coverage: 10 }],
  loops: [
    { id: 1, first_line: 5, last_line: 20, coverage: outer },
    { id: 2, first_line: 10, last_line: 12, coverage: inner, parent: 1 },
    { id: 3, first_line: 50, last_line: 52, coverage: other },
  ].map((loop) => ({ ...loop, number: loop.id, function: 1, nesting: 'known', file: 'flux.c' })),
});

test('a function opens into its paired loops, nested, each with its inner loops', async (t) => {
  const server = await serve(t, nested(40, 30, 5), nested(38, 29, 25));
  const list = (query) => server.get(`/compare?runs=1,2&${query}`);
  const lines = async (query) =>
    (await list(query)).rows.map((row) => `${row.depth} ${row.first_line ?? row.name} ${row.time_s}${row.open ? ' -' : row.children ? ' +' : ''}`);
  assert.deepEqual(await lines('open=none'), ['0 flux 46,64 +', '0 pack 10,10']);
  assert.deepEqual(await lines('open=all'), ['0 flux 46,64 -', '1 50 5,25', '1 5 40,38 -', '2 10 30,29', '0 pack 10,10']);
  const [flux, , outer, inner] = (await list('open=all')).rows;
  assert.deepEqual(await lines(`open=${flux.key}&sort=-time_s:1`), ['0 flux 46,64 -', '1 5 40,38 +', '1 50 5,25', '0 pack 10,10']);
  assert.deepEqual(await lines(`open=all,-${outer.key}&offset=2&limit=2`), ['1 5 40,38 +', '0 pack 10,10']);
  assert.deepEqual(await lines('open=all&offset=9'), []);
  const { located, total } = await list(`open=all&limit=1&locate=${inner.key}`);
  assert.deepEqual([located, total, inner.function], [3, 5, flux.key]);
  assert.equal((await server.get(`/compare/rows/${inner.loop}?runs=1,2&by=loop`)).first_line, 10);
});

test('runs are listed by their ids', async (t) => {
  const server = await serve(t, timed(1), timed(2), timed(3));
  assert.deepEqual((await server.get('/runs?ids=1,3,9&sort=id')).rows.map((run) => run.id), [1, 3]);
  for (const ids of ['1,,2', 'x', '1]']) assert.equal((await server.request('GET', `/runs?ids=${ids}`)).status, 400);
});
