// A job's files, one for each rank, become one run.
import assert from 'node:assert/strict';
import test from 'node:test';

import { loopscope, startServer } from './harness.js';
import { folderOf, rankFile } from './rank-files.js';

const round = (value) => Math.round(value * 1e6) / 1e6;

async function imported(server, files) {
  const { stdout, stderr } = await loopscope(['import', '--json', '--data', server.data, folderOf(files)]);
  assert.ok(stdout, stderr);
  const result = JSON.parse(stdout);
  const ranks = await Promise.all(result.runs.map(async ({ id }) => (await server.get(`/runs/${id}/threads`)).rows.map((row) => row.rank)));
  return { ...result, ranks };
}

test('times, samples, listings and stacks add up, and a loop is described by its slowest rank', async (t) => {
  const server = await startServer(t);
  const rank = (number) => ({ number, count: 3, job: '7.0' });
  const { runs: [{ id }], ranks, warnings } = await imported(server, {
    b: rankFile(rank(0), { work: 2, wait: 6, lines: [21], warnings: ['Said by all.', 'It lost 5 events.'] }),
    a: rankFile(rank(1), { work: 8, wait: 0.5, lines: [20, 21], warnings: ['Said by all.'] }),
    c: rankFile(rank(2), { work: 2, wait: 1.5, lines: [22], warnings: ['Said by all.', 'It lost 12 events.'] }),
  });
  assert.deepEqual([ranks, warnings], [[[0, 1, 2]], ['Said by all.', 'Rank 0, and 1 more alike: It lost 5 events.']]);
  const check = async () => {
    const run = await server.get(`/runs/${id}`);
    assert.deepEqual([run.profiled_s, run.wall_s, run.nodes, run.processes, run.threads], [8.5, 8.5, 2, 3, 3]);
    const { rows } = await server.get(`/runs/${id}/functions`);
    assert.deepEqual(rows.map((row) => [row.name, round(row.coverage), row.max_time_s, row.samples]), [['solve', 60, 8, 12], ['MPI_Wait', 40, 6, 8]]);
    const [loop, ...others] = (await server.get(`/runs/${id}/loops`)).rows;
    assert.deepEqual([others, loop.name, round(loop.self_coverage), loop.speedup_balanced, loop.working_set_bytes, loop.gflops], [[], 'solve', 60, 2, 8000, 12]);
    const { source } = await server.get(`/runs/${id}/rows/${loop.key}`);
    assert.deepEqual(source.map(({ line, samples }) => [line, samples]), [[20, 4], [21, 6], [22, 2]]);
    const sources = (await server.get(`/runs/${id}/functions?by=source&sort=-total_coverage`)).rows;
    assert.deepEqual(sources.map((row) => [row.name, round(row.total_coverage)]), [['main', 100], ['solve', 60], ['MPI_Wait', 40]]);
    assert.deepEqual([round(sources[1].max_time_s), round(sources[1].self_coverage)], [8, 0]);
  };
  await check();
  assert.equal((await loopscope(['reimport', '--data', server.data, String(id)])).status, 0);
  await check();
});

test('what MPI calls is in its category, and a function’s categories are weighted by the ranks’ time', async (t) => {
  const server = await startServer(t);
  const [copy, send, main] = ['memcpy+0x4 (/lib/libc.so.6)', 'PMPI_Send+0x4 (/lib/libmpi.so.40)', 'main+0x4 (/opt/sim)'];
  const samples = [[copy, send, main], [copy, send, main], [copy, send, main], [copy, main], [main]].map((frames, i) =>
    `sim 100 10.00${i}000: 1000000 cpu-clock:\n${frames.map((frame) => `\t${frame.length}0 ${frame}\n`).join('')}\n`);
  const [sampled] = await server.add('sim.txt', samples.join(''));
  assert.deepEqual((await server.get(`/runs/${sampled}`)).categories, { MPI: 60, String: 20, Application: 20 });
  assert.deepEqual((await server.get(`/runs/${sampled}/functions`)).rows[0].categories, { MPI: 75, String: 25 });

  const copying = (number, work, categories) => rankFile({ number }, {
    work, wait: 0, loops: [], call_stacks: null, stacks: null, functions: [{ name: 'memcpy', coverage: 100, thread_times: [[0, work]], categories }],
  });
  const { runs } = await imported(server, { a: copying(0, 1, { String: 100 }), b: copying(1, 3, { MPI: 100 }) });
  assert.deepEqual((await server.get(`/runs/${runs[0].id}/functions`)).rows[0].categories, { MPI: 75, String: 25 });
});

test('jobs stay apart by id, by size, or else by when they started; a copied file counts once', async (t) => {
  const server = await startServer(t);
  const files = (...ranks) => Object.fromEntries(ranks.map(([name, number, started_s, job, count = 3]) => [name, rankFile({ number, count, job, started_s })]));
  const ranksOf = async (...ranks) => (await imported(server, files(...ranks))).ranks;
  assert.deepEqual(await ranksOf(['a', 0, 1, '7'], ['b', 1, 1, '8'], ['c', 2, 1, '7'], ['d', 1, 1, '7', 2]), [[0, 2], [1], [1]]);
  assert.deepEqual(await ranksOf(['a', 0, 10], ['b', 1, 11], ['c', 2, 60], ['d', 1, 61], ['e', 0, 62]), [[0, 1], [0, 1, 2]]);
  assert.deepEqual(await ranksOf(['x/a', 0, 20], ['x/b', 1, 23], ['y/a', 0, 21], ['y/b', 1, 22]), [[0, 1], [0, 1]]);
  assert.deepEqual(await ranksOf(['node1/a', 0, 30, '9'], ['node2/a', 1, 31, '9'], ['copy', 1, 31, '9']), [[0, 1]]);
});

test('a damaged file is named, and so is its rank; ranks with and without stacks give none', async (t) => {
  const server = await startServer(t);
  const rank = (number) => ({ number, count: 7 });
  const { ranks, warnings, failures, runs } = await imported(server, {
    a: rankFile(rank(0)), b: rankFile(rank(1)).slice(0, -40), c: rankFile(rank(3), { call_stacks: null, stacks: null }),
  });
  assert.deepEqual(ranks, [[0, 3]]);
  assert.match(failures[0].message, /b\.loopscope\.json.*cut off/);
  assert.match(warnings.join(' '), /same --stacks.*ranks 1-2, 4-6 of 7 are missing/);
  assert.equal((await server.get(`/runs/${runs[0].id}`)).stacks, null);
});
