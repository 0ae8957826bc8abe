// The files that the ranks of an MPI job write.
import fs from 'node:fs';
import path from 'node:path';

import { temporaryFolder } from './harness.js';
import { runWithStacks } from './stacks-run.js';

/** A rank with `work` seconds in a loop of solve, which it lists as far as `lines`, and `wait` seconds in MPI. */
export function rankFile(rank, { work = 3, wait = 1, lines = [20], ...fields } = {}) {
  const total = work + wait;
  const solve = { id: 1, name: 'solve', module: 'tide', coverage: (100 * work) / total, samples: work, thread_times: [[0, work]] };
  const mpi = { id: 2, name: 'MPI_Wait', module: 'libmpi.so', coverage: (100 * wait) / total, samples: wait, thread_times: [[0, wait]] };
  const { runs, ...head } = JSON.parse(runWithStacks([['main:5 solve:21 @1', work, 0], ['main:6 libmpi.so!MPI_Wait', wait, 0]], {
    thread_list: [{ node: `node${rank.number >> 1}`, process: `${100 + (rank.number & 1)}`, name: '1', time_s: total }],
    functions: rank.number % 2 ? [mpi, solve] : [solve, mpi],
    loops: [{
      number: 1, function: 1, nesting: 'known', file: 'tide.c', first_line: 20, last_line: 22, self_coverage: solve.coverage,
      samples: work, thread_times: [[0, work]], working_set_bytes: 1000 * work, gflops: work, evidence: { trip_count: work },
      source: lines.map((line) => ({ file: 'tide.c', line, text: `line ${line}`, samples: work / lines.length })),
    }],
    wall_s: total,
    ...fields,
  }));
  return JSON.stringify({ ...head, rank, runs });
}

export function folderOf(files) {
  const folder = temporaryFolder();
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, `${name}.loopscope.json`), text);
  }
  return folder;
}
