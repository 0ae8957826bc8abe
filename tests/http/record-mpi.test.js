// Jobs of a real Open MPI, on loopback and shared memory, and ranks that only have a launcher's variables.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';

import { BINARY, ROOT, launch, loopscope, startServer, temporaryFolder } from './harness.js';
import { compile, findsLoops, needsPerf } from './recording.js';

const plate = compile('plate', 'mpicc -O2 -g -Wl,--no-as-needed -lm', path.join(ROOT, 'examples/plate/plate.c'));
const MPIRUN = ('mpirun --allow-run-as-root --host localhost:3 --oversubscribe --bind-to none --mca pml ob1 --mca btl self,vader ' +
  '--mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1 -n 3').split(' ');
const SPIN = 'i=0; while [ $i -lt 60000 ]; do i=$((i + 1)); done';
const sum = (values) => values.reduce((total, value) => total + value, 0);
const ranksOf = (threads) => [...new Set(threads.map((thread) => thread.rank))];
const readRun = (file) => JSON.parse(fs.readFileSync(file, 'utf8')).runs[0];

async function importRuns(server, folder) {
  const { status, stdout, stderr } = await loopscope(['import', '--json', '--data', server.data, folder]);
  assert.equal(status, 0, stderr);
  return Promise.all(JSON.parse(stdout).runs.map(({ id }) => server.get(`/runs/${id}`)));
}

test('under mpirun each rank writes a file, and the folder is one run that adds them up', needsPerf, async (t) => {
  const job = path.join(temporaryFolder(), 'job');
  const ran = await launch([...MPIRUN, BINARY, 'record', '-o', `${job}/`, '--', plate, '300']).finished;
  assert.equal(ran.status, 0, ran.stderr);
  assert.match(ran.stdout, /^The hottest point is at [\d.]+ K\.\n$/);
  const parts = fs.readdirSync(job).sort().map((name) => readRun(path.join(job, name)));
  assert.deepEqual(parts.map((part) => part.processes), [1, 1, 1]);

  const server = await startServer(t);
  const [run, ...others] = await importRuns(server, job);
  assert.deepEqual([others, run.name, run.processes, run.nodes], [[], 'plate', 3, 1]);
  assert.equal(run.samples, sum(parts.map((part) => part.samples)));
  assert.doesNotMatch(run.warnings.join(), /missing/);
  assert.deepEqual(ranksOf((await server.get(`/runs/${run.id}/threads`)).rows), [0, 1, 2]);
  if (!findsLoops(t, run)) return;
  const functions = (await server.get(`/runs/${run.id}/functions?by=source&limit=5000`)).rows;
  const named = (name) => functions.filter((row) => row.name === name);
  assert.deepEqual([named('conduct').map((row) => row.threads), named('radiate').map((row) => row.threads)], [[3], [1]]);
  const loop = (await server.get(`/runs/${run.id}/loops?module=plate&sort=-self_coverage`)).rows[0];
  const { assembly } = await server.get(`/runs/${run.id}/rows/${loop.key}`);
  assert.equal(sum(assembly.map((line) => line.samples)), loop.samples);
  assert.equal(loop.samples, sum(parts.flatMap((part) => part.loops
    .filter((own) => own.number === loop.number && part.functions[own.function - 1].name === loop.name).map((own) => own.samples))));
});

test('a recording of mpirun knows its ranks, and leaves the launcher out', needsPerf, async () => {
  const file = path.join(temporaryFolder(), 'job.json');
  const { status, stderr } = await loopscope(['record', '-o', file, '--', ...MPIRUN, plate, '300']);
  assert.equal(status, 0, stderr);
  const run = readRun(file);
  assert.deepEqual([run.name, run.processes, ranksOf(run.thread_list).sort()], ['plate', 3, [0, 1, 2]]);
});

test('ranks that a launcher starts elsewhere are named, and a script may launch twice', needsPerf, async () => {
  const file = path.join(temporaryFolder(), 'job.json');
  const pair = `PMI_RANK=0 sh -c '${SPIN}; sleep 0.5' & PMI_RANK=1 sh -c '${SPIN}; sleep 0.7'; wait`;
  const { status, stderr } = await loopscope(['record', '--stacks', 'none', '-o', file, '--', 'sh', '-c', `${pair}; ${pair}`], { env: { PMI_SIZE: 4 } });
  assert.equal(status, 0, stderr);
  const busy = readRun(file).thread_list.filter((thread) => thread.time_s > 0.03);
  assert.deepEqual(busy.map((thread) => thread.rank).sort(), [0, 1]);
  assert.match(stderr, /ranks 2-3 of 4 are not on this machine/);
});

/** Records a shell script with a launcher's variables. */
const asRank = (env, output, script) => loopscope(['record', '--stacks', 'none', '-o', output, '--', 'sh', '-c', script], { env });

test('a rank exits as its program does, and is in the run even if it failed or did nothing', needsPerf, async (t) => {
  const job = `${temporaryFolder()}/`;
  const ran = await Promise.all([`${SPIN}; exit 7`, 'true', 'kill -KILL $$'].map((script, rank) =>
    asRank({ PMI_RANK: rank, PMI_SIZE: 5 }, job, script)));
  assert.deepEqual(ran.map(({ status }) => status), [7, 0, 137]);
  const server = await startServer(t);
  const [run] = await importRuns(server, job);
  assert.deepEqual(ranksOf((await server.get(`/runs/${run.id}/threads`)).rows), [0, 1, 2]);
  assert.match(run.warnings.join(' '), /Rank 0: The program failed with exit status 7\..*ranks 3-4 of 5 are missing/);
});

test('ranks that are given one file, or a job that runs again, replace nothing', needsPerf, async (t) => {
  const folder = temporaryFolder();
  for (let again = 0; again < 2; again++)
    await Promise.all([0, 1].map((rank) => asRank({ SLURM_PROCID: rank, SLURM_NTASKS: 2 }, path.join(folder, 'out.json'), SPIN)));
  assert.equal(fs.readdirSync(folder).length, 4);
  const runs = await importRuns(await startServer(t), folder);
  assert.deepEqual(runs.map((run) => run.processes), [2, 2]);
  const refused = await loopscope(['record', '--repeat', '2', '-o', `${folder}/`, '--', 'true'], { env: { PMIX_RANK: 1 } });
  assert.match(refused.stderr, /A rank cannot repeat its job/);
});
