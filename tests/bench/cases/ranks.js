// A large MPI job: importing its ranks' files as one run, and the requests of its Threads page.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { BINARY, startServer, temporaryFolder } from '../../http/harness.js';
import { output, reportUnder, timeRequests, timed } from '../measure.js';

const [RANKS, FUNCTIONS, RANKS_PER_NODE] = [1024, 2000, 64];
const [LOOPS, LISTED_LOOPS, LINES] = [200, 20, 20];
const range = (length) => Array.from({ length }, (_, index) => index);

/** Every rank runs every function. One node is slow in the first, and the others wait for it in the last. */
export function rankFile(rank) {
  const node = Math.floor(rank / RANKS_PER_NODE);
  const seconds = range(FUNCTIONS).map((f) => Math.round((4000 / (f + 1)) * (1 + ((rank * 31 + f * 17) % 20) / 200)) / 1000);
  seconds[node === 5 ? 0 : FUNCTIONS - 1] += 6;
  const total = seconds.reduce((sum, time) => sum + time);
  const mpi = (100 * seconds.at(-1)) / total;
  const named = (f) => (f === FUNCTIONS - 1 ? { name: 'MPI_Allreduce', module: 'libmpi.so.40' }
    : { name: `solver::Field<double, 3>::update_${f}(solver::Mesh const&, double)`, module: 'solver', file: `part${f % 50}.cpp` });
  const figures = (f) => ({ samples: Math.round(1000 * seconds[f]), thread_times: [[0, seconds[f]]], first_line: f + 1, last_line: f + LINES });
  const listing = (f) => range(LINES).map((i) => ({ address: `0x${(4096 * f + i).toString(16)}`, file: named(f).file, line: f + 1 + i, text: 'u[i] += dt * f[i];', samples: i }));
  const run = {
    name: 'solver', stacks: 'source', wall_s: total,
    thread_list: [{ node: `node${node}`, process: String(rank), name: String(rank), time_s: total, categories: { Application: 100 - mpi, MPI: mpi } }],
    functions: range(FUNCTIONS).map((f) => ({ id: f + 1, ...named(f), coverage: (100 * seconds[f]) / total, ...figures(f) })),
    loops: range(LOOPS).map((f) => ({
      number: 1, function: f + 1, nesting: 'known', file: named(f).file, self_coverage: (100 * seconds[f]) / total, ...figures(f),
      ...(f < LISTED_LOOPS && { assembly: listing(f) }),
    })),
    call_stacks: {
      value_s: 1,
      source_functions: range(FUNCTIONS).map(named),
      sites: range(FUNCTIONS).map((f) => ({ source_function: f, function: f + 1, line: f + 1 })),
      nodes: range(FUNCTIONS).map((f) => `${f >> 2} ${f}`),
      values: range(FUNCTIONS).map((f) => `${f + 1} 0 ${seconds[f]}`),
    },
  };
  return JSON.stringify({ format: 'loopscope-run', version: 1, rank: { number: rank, count: RANKS, job: '1.0' }, runs: [run] });
}

export default async function ranks() {
  const [job, data] = [temporaryFolder(), temporaryFolder()];
  for (const rank of range(RANKS)) fs.writeFileSync(path.join(job, `rank-${rank}.loopscope.json`), rankFile(rank));
  const peak = path.join(temporaryFolder(), 'peak');
  const { ms } = await timed(() => output(['time', '-f', '%M %U %S', '-o', peak, BINARY, 'import', '--data', data, job]));
  reportUnder('import of 1,024 ranks of 2,000 functions', ms / 1000, 's', 30);
  const [kilobytes, user, system] = fs.readFileSync(peak, 'utf8').split(' ').map(Number);
  reportUnder('…CPU time', user + system, 's');
  reportUnder('…memory', kilobytes / 1024, 'MB', 1000);

  const server = await startServer(null, { data });
  const run = await server.get('/runs/1');
  assert.deepEqual([run.processes, run.nodes, run.function_count], [RANKS, RANKS / RANKS_PER_NODE, FUNCTIONS]);
  const { first, later } = await timeRequests(range(6).map((page) => `${server.url}api/v1/runs/1/threads?limit=200&offset=${100 * page}`));
  reportUnder('…a page of its threads', later, 'ms');
  reportUnder('…first request', first, 'ms');
  await server.stop();
}
