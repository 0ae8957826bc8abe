// Run files with call stacks, written as lists of frames.

/**
 * `stacks` is [frames, seconds, thread]. A frame is "name:line", with a leading "+" if inlined, "~" if it comes from
 * a header, and "module!" if it is a library's; "@N" is loop N of the frame before it, and "?" the unknown callers.
 */
export function runWithStacks(stacks, fields = {}, texts = {}) {
  const [functions, sites, nodes, values] = [new Map(), new Map(), new Map(), []];
  const indexOf = (map, value) => {
    const key = JSON.stringify(value);
    if (!map.has(key)) map.set(key, map.size);
    return map.get(key);
  };
  const siteOf = (frame, before) => {
    if (frame === '?') return { source_function: indexOf(functions, {}) };
    if (frame[0] === '@') return { source_function: before.source_function, loop: Number(frame.slice(1)) };
    const [, marks, library, name, line] = frame.match(/^([+~]*)(?:(.*)!)?(.*?)(?::(\d+))?$/);
    const borrowed = marks.includes('~');
    const file = library ? null : borrowed ? 'vector.h' : 'tide.c';
    const source_function = indexOf(functions, { name, module: library ?? 'tide', file, borrowed, ...texts[name] });
    return { source_function, file, line: Number(line ?? 0), inlined: marks.includes('+') };
  };
  for (const [frames, seconds, thread = -1] of stacks) {
    let [node, site] = [0, null];
    for (const frame of frames.split(' ')) {
      site = siteOf(frame, site);
      node = indexOf(nodes, [node, indexOf(sites, site)]) + 1;
    }
    values.push(`${node} ${thread} ${seconds}`);
  }
  const listed = (map) => [...map.keys()].map((key) => JSON.parse(key));
  const call_stacks = {
    value_s: 1, source_functions: listed(functions), sites: listed(sites), nodes: [listed(nodes).flat().join(' ')], values,
  };
  return JSON.stringify({ format: 'loopscope-run', version: 1, runs: [{ name: 'tide', stacks: 'source', call_stacks, ...fields }] });
}

/** Ten seconds on two threads, with inlining, a loop, a header, a library, recursion and a stack that ends early. */
export const TIDE = runWithStacks([
  ['main:5 +step:21 @1 +flux:31', 3, 0],
  ['main:5 +step:22 @1', 1, 0],
  ['main:5 +step:22 @1 +~at:900 +~data:950', 0.5, 0],
  ['main:6 halo:41 libc.so.6!memcpy', 1.5, 0],
  ['main:7 save:51 libc.so.6!memcpy', 0.5, 1],
  ['main:8 walk:61 walk:61 walk:62', 1, 1],
  ['main:8 walk:61 walk:63 flux:31', 2, 1],
  ['? flux:32', 0.5, 1],
], {
  thread_list: [{ name: '1' }, { name: '2' }],
  functions: [
    { id: 1, name: 'main', module: 'tide', coverage: 45, thread_times: [[0, 4.5]] },
    { name: 'flux', module: 'tide', coverage: 25, thread_times: [[1, 2.5]] },
    { name: 'memcpy', module: 'libc.so.6', coverage: 20, thread_times: [[0, 1.5], [1, 0.5]] },
    { name: 'walk', module: 'tide', coverage: 10, thread_times: [[1, 1]] },
  ],
  loops: [{
    number: 1, function: 1, nesting: 'known', file: 'tide.c', first_line: 20, last_line: 22, self_coverage: 45,
    thread_times: [[0, 4.5]],
  }],
}, { step: { line: 19, text_line: 20, text: 'for (i = 0; i < n; i++) {\n  f = flux(i);\n  u.at(i) += f;\n}' } });

/** An edit above `halo` moves it, and one in it adds a copy. `check` goes and `damp` comes. */
export const BEFORE_EDIT = runWithStacks([
  ['main:5 step:21', 4], ['main:5 step:22 check:71', 1], ['main:6 halo:41 libc.so.6!memcpy', 1], ['main:7 save:51 libc.so.6!memcpy', 2],
], { name: 'before' }, { halo: { line: 40, text_line: 40, text: 'void halo(void) {\nmemcpy(edge, u, n);\nlog_it();\n}' } });
export const AFTER_EDIT = runWithStacks([
  ['main:5 step:21', 4], ['main:5 step:22 damp:81', 1.5], ['main:6 halo:43 libc.so.6!memcpy', 1], ['main:6 halo:44 libc.so.6!memcpy', 3],
  ['main:7 save:54 libc.so.6!memcpy', 2],
], { name: 'after' }, { halo: { line: 42, text_line: 42, text: 'void halo(void) {\nmemcpy(edge, u, n);\nmemcpy(spare, u, n);\n}' } });

/** Cachegrind's file for functions that ran these many instructions. */
export function cachegrind(counts, event = 'Ir') {
  const lines = Object.entries(counts).flatMap(([name, count]) => [`fn=${name}`, `1 ${count}`]);
  return ['cmd: ./tide', `events: ${event}`, 'fl=tide.c', ...lines, `summary: ${Object.values(counts).reduce((a, b) => a + b)}`, ''].join('\n');
}
