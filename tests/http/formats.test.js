import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import zlib from 'node:zlib';
import { cubex, heapProfile, HEAT_TREE } from './foreign-profiles.js';
import { fixture, fixturePath, startServer, temporaryFolder } from './harness.js';
import { TIDE } from './stacks-run.js';

async function shares(server, id) {
  const { rows } = await server.get(`/runs/${id}/functions?by=source`);
  return Object.fromEntries(rows.map((row) => [row.name, [row.coverage, row.total_coverage].map((share) => Number(share.toFixed(4)))]));
}

async function refusal(server, name, content, fields) {
  const reply = await server.upload({ [name]: content }, fields);
  assert.ok(reply.status >= 400 && reply.status < 500, reply.text);
  return reply.json.error.message;
}

test('a Cube file reads the same in either byte order, compressed, and with wrong checksums', async (t) => {
  const server = await startServer(t);
  assert.deepEqual(cubex(HEAT_TREE), fixture('formats/heat.cubex'));
  const layouts = [{}, { isBigEndian: true }, { isCompressed: true }, { isBigEndian: true, isCompressed: true }, { hasWrongChecksums: true }];
  const files = [...layouts.map((layout) => cubex(HEAT_TREE, layout)), zlib.gzipSync(cubex(HEAT_TREE))];
  for (const [i, file] of files.entries()) {
    const [id] = await server.add('nameless', file, { project: `p${i}` });
    assert.deepEqual(await shares(server, id), {
      main: [10, 100], relax: [55, 60], MPI_Allreduce: [30, 30], '!$omp implicit barrier @heat.f90:52': [5, 5],
    });
    const run = await server.get(`/runs/${id}`);
    assert.deepEqual([run.name, run.threads, run.processes, run.profiled_s], ['nameless', 4, 2, 7]);
    assert.deepEqual(run.categories, { Application: 65, MPI: 30, OpenMP: 5 });
  }
  const { rows } = await server.get('/runs/1/functions?by=source&q=MPI_Allreduce');
  const { callers } = await server.get(`/runs/1/calls/${rows[0].key}`);
  assert.deepEqual(callers.map((call) => [call.name, call.calls, call.total_coverage]), [['main', 10, 30]]);
  assert.match(await refusal(server, 'profile.cubex', cubex(HEAT_TREE).subarray(0, 4500)), /cut off/);
});

test('a file gives its default measure, names the others, and keeps the chosen one through reimport', async (t) => {
  const server = await startServer(t);
  assert.deepEqual(heapProfile(), fixture('formats/heap.pprof'));
  const facts = async (id) => {
    const run = await server.get(`/runs/${id}`);
    return [run.measure, run.unit, run.amount, run.profiled_s];
  };
  const [bytes] = await server.add('heap.pb.gz', zlib.gzipSync(heapProfile()));
  assert.deepEqual(await facts(bytes), ['alloc_space', 'bytes', 4000, null]);
  assert.match((await server.get(`/runs/${bytes}`)).warnings.join(), /also has alloc_objects/);
  const { rows } = await server.get(`/runs/${bytes}/functions?by=source&sort=-total_amount`);
  assert.deepEqual(rows.map((row) => [row.name, row.amount, row.total_amount])[0], ['main', 1000, 4000]);

  const { stdout } = await server.command('import', '--json', '--measure', 'ALLOC_OBJECTS', fixturePath('formats/heap.pprof'));
  const [objects] = JSON.parse(stdout).runs;
  assert.equal(objects.status, 'new');
  assert.equal((await server.command('reimport')).status, 0);
  assert.deepEqual(await facts(objects.id), ['alloc_objects', 'alloc_objects', 4, null]);

  assert.match(await refusal(server, 'a', heapProfile(), { measure: 'cpu' }), /no measure "cpu". It has: alloc_objects, alloc_space/);
  assert.match(await refusal(server, 'a', 'main;step 3\n', { measure: 'cpu' }), /no measures to choose from/);
  assert.match(await refusal(server, 'a', heapProfile([[1, -1], [1, 5]])), /negative values/);
});

test('an exported pprof profile reads back with its stacks, inlining and seconds', async (t) => {
  const server = await startServer(t);
  const [id] = await server.add('run.loopscope.json', TIDE);
  const file = path.join(temporaryFolder(), 'tide.pb.gz');
  assert.equal((await server.command('export', String(id), '--format', 'pprof', '-o', file)).status, 0);
  assert.deepEqual((await server.request('GET', `/runs/${id}/export?format=pprof`)).bytes, fs.readFileSync(file));
  const [again] = await server.add('tide.pb.gz', fs.readFileSync(file));
  const folded = async (run) => (await server.command('export', String(run), '--format', 'folded')).stdout.split('\n').sort();
  assert.deepEqual(await folded(again), await folded(id));
  assert.ok((await folded(id)).length > 5);
  const run = await server.get(`/runs/${again}`);
  assert.deepEqual([run.name, run.cut_stacks_percent], ['tide', 5]);
});

test('reimport leaves a table to the reader of tables, though a newer reader would take it', async (t) => {
  const server = await startServer(t);
  const [id] = await server.add('times.csv', 'name,time\nsolve,3\n');
  await server.stop();
  execFileSync('sqlite3', [path.join(server.data, 'loopscope.db'), "UPDATE originals SET path = 'times.folded'"]);
  const { status, stdout } = await server.command('reimport', String(id));
  assert.deepEqual([status, stdout], [0, 'Rebuilt 1 of 1 report.\n']);
});
