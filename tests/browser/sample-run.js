// A small run with nested loops, and a way to store runs like it.

export const LONG_NAME = `void mesh::Solver<${'std::vector<double>, '.repeat(8)}int>::relax(mesh::Grid const&, double*)`;

export const SAMPLE = {
  name: 'sample',
  profiled_s: 10,
  threads: 4,
  discarded_loops: 7,
  functions: [
    { id: 1, name: 'flux', module: 'app', coverage: 50 },
    { id: 2, name: LONG_NAME, module: 'app', coverage: 30 },
    { id: 3, name: 'exp', module: 'libm.so', coverage: 19.5 },
    { id: 4, name: 'setup', module: 'app', coverage: 0.5 },
  ],
  loops: [
    { id: 1, number: 10, function: 1, level: 'Outermost', file: 'flux.c', first_line: 5, coverage: 45 },
    { id: 2, number: 11, function: 1, parent: 1, level: 'Innermost', file: 'flux.c', first_line: 8, coverage: 40 },
    { id: 3, number: 20, function: 2, level: 'Outermost', file: 'relax.cpp', first_line: 3, coverage: 28 },
    { id: 4, number: 21, function: 2, parent: 3, level: 'Innermost', file: 'stencil.h', first_line: 7, coverage: 25 },
  ].map((loop) => ({ module: 'app', nesting: 'known', ...loop })),
};

export const runFile = (...runs) => JSON.stringify({ format: 'loopscope-run', version: 1, runs });

/** Stores SAMPLE, with `changes`, and gives its id. */
export async function addSample(server, changes = {}, project = 'demo') {
  const [id] = await server.add('sample.json', runFile({ ...SAMPLE, ...changes }), { project });
  return id;
}
