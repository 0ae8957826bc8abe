// Every list is searched by one rule.
import assert from 'node:assert/strict';
import test from 'node:test';
import { startServer } from './harness.js';

const place = (file, first, last) => ({ file, first_line: first, last_line: last });
const RUN = {
  name: 'Ünï nightly',
  profiled_s: 10,
  functions: [
    { id: 1, name: 'grid<3>::resid(double*)', module: 'app', coverage: 40, ...place('src/mg.cpp', 880) },
    { id: 2, name: '__wärme_MOD_Größe', module: 'app', coverage: 30, ...place('wärme.f90', 5, 40) },
    { id: 3, name: 'flux._omp_fn.0', module: 'app', coverage: 10, ...place('hydro.c', 208) },
    { id: 4, name: 'PMPI_Bcast', module: 'libmpi.so.40', coverage: 15 },
    { id: 5, name: 'PMPI_Wait', module: 'libmpi.so.40', coverage: 5 },
  ],
  loops: [
    { id: 1, function: 1, number: 12, self_coverage: 20, ...place('src/mg.cpp', 890, 899) },
    { id: 2, function: 1, number: 3, self_coverage: 10, ...place('src/mg.cpp', 912, 920), regions: [place('src/mg.cpp', 912, 914), place('src/mg.cpp', 918, 920), place('vec.h', 7, 9)] },
  ],
};
const file = (run) => JSON.stringify({ format: 'loopscope-run', version: 1, runs: [run] });

test('a search finds what is on screen', async (t) => {
  const server = await startServer(t);
  await server.add('a.json', file(RUN));
  await server.add('b.json', file({ ...RUN, name: 'other', profiled_s: 12 }));
  const rows = async (route, q) => (await server.get(`${route}q=${encodeURIComponent(q)}`)).rows;
  const expect = async (route, field, cases) => {
    for (const [q, wanted] of Object.entries(cases))
      assert.deepEqual((await rows(route, q)).map((row) => row[field]), wanted, `${route} ${q}`);
  };
  const loops = {
    'mg.cpp:894': [890],
    'MG.CPP:890-899': [890],
    '/home/me/src/mg.cpp:894:17:': [890],
    'mg.cpp 894': [890],
    'mg.cpp:91': [912],
    'mg.cpp:905': [],
    'Loop 12': [890],
    'Loop 3 (mg.cpp:912-920)': [912],
    'grid::resid, mg.cpp:912-920': [912],
    'resid at mg.cpp:890–899': [890],
    'Loop 3 mg.cpp:912-920 +2': [912],
    'mg.cpp:916': [912],
    'vec.h:8': [912],
    'vec.h resid': [912],
    'vec.h flux': [],
  };
  await expect('/runs/1/loops?', 'first_line', loops);
  await expect('/compare?runs=1,2&by=loop&', 'first_line', loops);
  await expect('/runs/1/tree?', 'id', { 'mg.cpp:894': [1, 1], 'resid vec.h': [1, 2], resid: [1], ' ': [1, 2, 4, 3, 5] });
  await expect('/runs/1/functions?', 'id', {
    'double GRID': [1],
    'grid<…>::resid(…)': [1],
    'WÄRME::GRÖSSE': [2],
    'wa\u0308rme.f90:20': [2],
    'flux, region at hydro.c:208': [3],
    'flux, parallel region': [3],
  });
  await expect('/compare?runs=1,2&', 'name', { bcast: ['MPI'], 'flux._omp_fn.7': ['flux'], 'bcast wait': [], 'hydro.c:208': ['flux'] });
  await expect('/compare?runs=1,2&', 'time_s', { 'vec.h:8': [[4, 4.8]] });
  await expect('/search?', 'coverage', {
    'resid GRID': [40],
    GRÖßE: [30],
    'mg.cpp:894': [40],
    'Loop 3 (mg.cpp:912-920)': [40],
    'vec.h': [40],
    'mg.cpp:905': [],
  });
  await expect('/runs?', 'id', { 'NIGHTLY üNÏ': [1], 'nightly other': [] });
  await expect('/history?project=default&', 'name', { 'NIGHTLY üNÏ': [RUN.name] });
  assert.equal((await server.request('GET', '/search?q=%20')).status, 400);
});

test('a count of threads or ranks is found as one word', async (t) => {
  const server = await startServer(t);
  const names = ['2 threads', '4 threads, GCC 12', '32 threads', 'gcc-2-threads', '2 ranks, 8 threads'];
  for (const name of names) await server.add('run.json', file({ ...RUN, name }));
  for (const route of ['/runs?', '/history?project=default&']) {
    const found = async (q) => (await server.get(`${route}q=${encodeURIComponent(q)}`)).rows.map((row) => row.name).sort();
    assert.deepEqual(await found('2 Threads'), ['2 threads', 'gcc-2-threads']);
    assert.deepEqual(await found('8 threads 2 ranks'), ['2 ranks, 8 threads']);
    assert.deepEqual(await found('12 gcc'), ['4 threads, GCC 12']);
  }
});
