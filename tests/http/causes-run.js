// A recording of three loops with evidence, as written and with the first two mended.
const BUSY = { path_percent: 100, elements: 1, calls: 0, divides: 0, load_store_cycles: 1, model: 'a model', streams: [] };
const SUM = { chain_kind: 'reduction', chain_operator: '+', chain_is_float: true, chain_variable: '<b>sum', chain_line: 19, dependency_cycles: 4 };
const STREAM = { memory_cycles: 10, streams: [{ kind: 'contiguous', percent: 90 }] };

const loop = (id, line, seconds, total, evidence, vectorized) => ({
  number: id, function: id, nesting: 'known', level: 'Single', file: 'mill.c', first_line: line, last_line: line + 1,
  self_coverage: (100 * seconds) / total, vectorization_ratio: vectorized, vector_length_use: vectorized || 25,
  working_set_bytes: evidence.memory_cycles ? 2 ** 30 : 4096, evidence: { ...BUSY, ...evidence },
  assembly: [
    { address: '0x10', file: 'mill.c', line, text: 'vmovsd xmm1, [rax]', samples: 1, roles: ['stream'] },
    { address: '0x14', file: 'mill.c', line: line + 1, text: 'vaddsd xmm0, xmm0, xmm1', samples: 9, roles: ['chain'] },
  ],
});

export function millRun(isMended) {
  const [seconds, total] = isMended ? [[1, 1, 2], 4] : [[5, 3, 2], 10];
  const functions = ['total', 'copy', 'scale'].map((name, i) => ({ id: i + 1, name, module: 'mill', coverage: (100 * seconds[i]) / total }));
  const loops = [
    loop(1, 18, seconds[0], total, isMended ? {} : SUM, isMended ? 100 : 0),
    loop(2, 30, seconds[1], total, isMended ? {} : STREAM, 100),
    loop(3, 40, seconds[2], total, STREAM, 100),
  ];
  const run = { name: isMended ? 'mended' : 'mill', tool: 'perf', threads: 1, profiled_s: total, functions, loops };
  return JSON.stringify({ format: 'loopscope-run', version: 1, runs: [run] });
}
