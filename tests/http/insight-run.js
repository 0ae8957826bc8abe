// A run of 100 s on four threads, whose figures are easy to work out by hand:
//   setup  40 s on the first thread alone, all in one scalar loop
//   solve  60 s on every thread: loop 1 (own 10 s) holds loop 2 (50 s, half the vector width)
const THREADS = [0, 1, 2, 3];
const everywhere = (seconds) => THREADS.map((thread) => [thread, seconds]);
const percentOf = (threadSeconds) => (100 * threadSeconds) / 280;

export const SOLVE = 'solve<b>(int)';

const innerLoop = {
  id: 2, number: 2, function: 1, parent: 1, nesting: 'known', file: 'solve.c', first_line: 11, last_line: 12,
  self_coverage: percentOf(200), thread_times: everywhere(50), bottlenecks: 'divide unit',
  vectorization_ratio: 100, vector_length_use: 50, speedup_fully_vectorized: 2, speedup_no_scalar_integer: 1,
  stride_0: 0, stride_1: 3, stride_n: 1, stride_unknown: 0, stride_indirect: 0,
  source: [
    { file: 'src/solve.c', line: 11, text: 'for (i = 0; i < n; i++)', samples: 10 },
    { file: 'src/solve.c', line: 12, text: '  a[i] /= b[i];', samples: 90 },
  ],
  assembly: [
    { address: '0x10', file: 'solve.c', line: 12, text: `vdivpd ${'zmm0, '.repeat(30)}`, samples: 90 },
    { address: '0x14', file: 'solve.c', line: 11, text: 'jne 0x10', samples: 10 },
  ],
  advice: [{ kind: 'gain', title: 'Division', text: 'Multiply by the inverse.' }],
  callers: [{ percent: 100, frames: [{ name: 'main', module: 'app', file: 'main.c', line: 7 }] }],
};

const run = {
  name: 'worked example',
  profiled_s: 100,
  cpu: 'Test CPU',
  thread_list: THREADS.map((index) => ({
    name: String(500 + index),
    time_s: index ? 60 : 100,
    categories: { Application: 100 },
  })),
  categories: { Application: 100 },
  functions: [
    { id: 1, name: SOLVE, module: 'app', coverage: percentOf(240), thread_times: everywhere(60) },
    { id: 2, name: 'setup', module: 'app', coverage: percentOf(40), thread_times: [[0, 40]] },
  ],
  loops: [
    {
      id: 1, number: 1, function: 1, nesting: 'known', file: 'solve.c', first_line: 10, last_line: 13,
      self_coverage: percentOf(40), thread_times: everywhere(10),
    },
    innerLoop,
    {
      id: 3, number: 3, function: 2, nesting: 'known', file: 'setup.c', first_line: 4, last_line: 5,
      self_coverage: percentOf(40), thread_times: [[0, 40]], vectorization_ratio: 0, speedup_fully_vectorized: 8,
    },
  ],
};

/** Uploads the run, and returns its id and its loops' keys by number. */
export async function addWorkedExample(server) {
  const file = JSON.stringify({ format: 'loopscope-run', version: 1, runs: [run] });
  const [id] = await server.add('worked.loopscope.json', file);
  const { rows } = await server.get(`/runs/${id}/loops`);
  return { id, keys: Object.fromEntries(rows.map((loop) => [loop.number, loop.key])) };
}

export const FUNCTIONS_ONLY = 'Name,Module,Time (s)\nflux,app,0.3\nlimit,app,0.1\n';
