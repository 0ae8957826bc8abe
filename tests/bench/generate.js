// Seeded profiles that look like a large C++ code's: long names, a few hot functions, compilers' suffixes.

/** Numbers in [0, 1) from a linear congruential sequence. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 2654435761);
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

const SCOPES = ['mesh', 'solver::krylov', 'physics::hydro', 'linalg::sparse', 'io::checkpoint', 'comm::halo'];
const CLASSES = ['Operator', 'Block', 'Patch', 'Stencil', 'Preconditioner', 'FieldView', 'Scheduler'];
const VERBS = ['apply', 'assemble', 'exchange', 'update', 'reduce', 'interpolate', 'pack', 'smooth'];
const TYPES = ['double', 'int', 'unsigned long', 'std::complex<double>', 'std::vector<double, std::allocator<double> >'];
const MODULES = ['app', 'app', 'app', 'libsolver.so.3', 'libmesh.so.1', 'libphysics.so.2', 'libio.so.1'];

/** The source functions of one program, each with its usual cost in microseconds. */
export function program(size, seed = 1) {
  const random = seeded(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  return Array.from({ length: size }, (_, index) => {
    const owner = `${pick(SCOPES)}::${pick(CLASSES)}<${pick(TYPES)}, ${1 + Math.floor(random() * 3)}>`;
    return {
      source: `${owner}::${pick(VERBS)}_${index}(${pick(TYPES)} const&, ${pick(TYPES)}*)`,
      module: pick(MODULES),
      file: `unit_${index % 997}.cpp`,
      line: 10 + 40 * Math.floor(index / 997),
      cost: 2e7 / (1 + Math.floor(random() * size)) ** 0.9,
      isCloned: random() < 0.15,
    };
  });
}

/** One run of a program: about 1% of its functions go unsampled, and even and odd seeds differ in compiler. */
export function profile(functions, seed) {
  const random = seeded(seed * 7919);
  const suffix = seed % 2 ? ' [clone .constprop.0] [clone .isra.0]' : ' [clone .specialized.1]';
  const rows = functions
    .filter(() => random() > 0.01)
    .map((each) => {
      const micros = Math.ceil(each.cost * (0.7 + 0.6 * random()));
      const name = each.isCloned ? each.source + suffix : each.source;
      return { ...each, name, micros, time_s: micros / 1e6, max_time_s: Math.ceil(micros * (1 + random())) / 1e6 };
    });
  const total = rows.reduce((sum, row) => sum + row.micros, 0);
  for (const row of rows) row.coverage = (100 * row.micros) / total;
  return { name: `run ${seed}`, profiled_s: total / 1e6, rows };
}

export function profiles(count, size) {
  const functions = program(size);
  return Array.from({ length: count }, (_, index) => profile(functions, index + 1));
}

/** A nest of one to three loops in every `every`th function. */
function loopsOf(rows, every) {
  const loops = [];
  for (let index = 0; index < rows.length; index += every) {
    const { file, line, coverage } = rows[index];
    const depth = 1 + (index % 3);
    for (let level = 0; level < depth; level++) {
      const id = loops.length + 1;
      loops.push({
        id, number: id, function: index + 1, parent: level ? id - 1 : undefined, nesting: 'known',
        file, first_line: line + 2 + level, last_line: line + 20 - level,
        self_coverage: coverage * (level === depth - 1 ? 0.7 : 0.1), vectorization_ratio: (index * 37) % 101,
      });
    }
  }
  return loops;
}

export function runFile({ name, profiled_s, rows }, { loopsEvery = 10, ...fields } = {}) {
  const functions = rows.map((row, index) => ({
    id: index + 1, name: row.name, module: row.module, file: row.file, first_line: row.line, last_line: row.line + 30,
    coverage: row.coverage, time_s: row.time_s, max_time_s: row.max_time_s, threads: 52,
  }));
  const run = { name, profiled_s, ...fields, functions, loops: loopsOf(rows, loopsEvery) };
  return JSON.stringify({ format: 'loopscope-run', version: 1, runs: [run] });
}

/** `column` is "name", or "source" for peers, which cannot pair clones and so are given names that match. */
export function csv({ rows }, column = 'name') {
  const lines = rows.map((row) => `"${row[column]}",${row.module},${row.coverage.toPrecision(9)},${row.time_s},${row.max_time_s},52\n`);
  return `name,module,coverage,time_s,max_time_s,threads\n${lines.join('')}`;
}

/** Gives {names, nodes}. Each node has its `parent`, an earlier node or -1, a `name` unlike its siblings', and `micros`. */
export function callTree(size) {
  const random = seeded(3);
  const names = program(10_000).map((row) => row.source);
  const nodes = [{ parent: -1, name: 0, micros: 1, children: 0 }];
  while (nodes.length < size) {
    const parent = Math.floor(nodes.length * random() ** 0.8);
    const name = (7 * parent + ++nodes[parent].children) % names.length;
    nodes.push({ parent, name, micros: Math.ceil(1 / (random() + 1e-5)), children: 0 });
  }
  return { names, nodes };
}
