// Writers of other profilers' binary formats, for tests, fixtures and benchmarks.
import zlib from 'node:zlib';

function varints(numbers) {
  const bytes = [];
  for (let rest of numbers) {
    for (; rest > 127; rest = Math.floor(rest / 128)) bytes.push(128 + (rest % 128));
    bytes.push(...(rest === -1 ? [...Array(9).fill(255), 1] : [rest]));
  }
  return Buffer.from(bytes);
}

/**
 * A protocol buffer from fields by number. A value is a whole number from -1, a text, a message, a list of those, or
 * a Uint32Array to pack.
 */
export function protobuf(fields) {
  return Buffer.concat(Object.entries(fields).flatMap(([field, values]) => [values].flat().flatMap((value) => {
    if (typeof value === 'number') return varints([field * 8, value]);
    const bytes = typeof value === 'string' ? Buffer.from(value) : (value instanceof Uint32Array ? varints : protobuf)(value);
    return [varints([field * 8 + 2, bytes.length]), bytes];
  })));
}

/** A heap profile in which `grow` was inlined into `load`. The field numbers are those of profile.proto. */
export function heapProfile(values = [[3, 3000], [1, 1000]]) {
  const strings = ['', 'alloc_objects', 'count', 'alloc_space', 'bytes', 'main', 'load', 'grow', 'app.go', '/opt/app'];
  const text = (name) => strings.indexOf(name);
  return protobuf({
    1: [{ 1: text('alloc_objects'), 2: text('count') }, { 1: text('alloc_space'), 2: text('bytes') }],
    2: [{ 1: [2, 1], 2: values[0] }, { 1: 1, 2: values[1] }],
    3: { 1: 1, 5: text('/opt/app') },
    4: [{ 1: 1, 2: 1, 4: { 1: 1, 2: 31 } }, { 1: 2, 2: 1, 4: [{ 1: 3, 2: 5 }, { 1: 2, 2: 12 }] }],
    5: [['main', 30], ['load', 10], ['grow', 4]].map(([name, line], i) => ({ 1: i + 1, 2: text(name), 4: text('app.go'), 5: line })),
    6: strings,
  });
}

function tar(files, hasWrongChecksums) {
  return Buffer.concat([...Object.entries(files).flatMap(([name, content]) => {
    const header = Buffer.alloc(512);
    const octal = (value, at, digits) => header.write(value.toString(8).padStart(digits, '0'), at);
    header.write(name);
    octal(0o644, 100, 7);
    octal(content.length, 124, 11);
    header.write('        0', 148);
    header.write('ustar\x0000', 257);
    octal(header.reduce((sum, byte) => sum + byte) + (hasWrongChecksums ? 32 : 0), 148, 7);
    return [header, content, Buffer.alloc(-content.length & 511)];
  }), Buffer.alloc(1024)]);
}

function numbers(type, values, isBigEndian) {
  const bytes = Buffer.from(type.from(values, type === BigUint64Array ? BigInt : Number).buffer);
  return isBigEndian ? bytes[`swap${8 * type.BYTES_PER_ELEMENT}`]() : bytes;
}

function metricFiles(id, type, rows, { isBigEndian, isCompressed }) {
  const words = (values) => numbers(Uint32Array, values, isBigEndian);
  const plain = rows.map((row) => numbers(type, row, isBigEndian));
  const packed = isCompressed && plain.map((row) => zlib.deflateSync(row));
  const table = packed && numbers(BigUint64Array, [rows.length, ...packed.flatMap((row) => [0, 0, row.length])], isBigEndian);
  return {
    [`${id}.data`]: Buffer.concat(packed ? [Buffer.from('ZCUBEX.DATA'), table, ...packed] : [Buffer.from('CUBEX.DATA'), ...plain]),
    [`${id}.index`]: Buffer.concat([Buffer.from('CUBEX.INDEX'), words([1]), Buffer.from([0, 0, 1]), words([rows.length, ...rows.keys()])]),
  };
}

/** A node has its own seconds by location, and its visits on each. */
export const HEAT_TREE = {
  name: 'main', file: 'heat.f90', line: 3, paradigm: 'mpi', role: 'artificial', own: [1, 0, 1, 0], visits: [1, 0, 1, 0],
  calls: [
    { name: 'relax', file: 'heat.f90', line: 40, own: [4, 3, 2, 2], visits: [10, 10, 10, 10],
      calls: [{ name: '!$omp implicit barrier @heat.f90:52', paradigm: 'openmp', role: 'implicit barrier', own: [0, 1, 0, 0], visits: [10, 10, 10, 10] }] },
    { name: 'MPI_Allreduce', file: 'MPI', paradigm: 'mpi', own: [2, 0, 4, 0], visits: [5, 0, 5, 0] },
  ],
};

/** A Cube 4 file with visits and time, whose locations are ranks of two threads. */
export function cubex(root, layout = {}) {
  const depthFirst = (node) => [node, ...(node.calls ?? []).flatMap(depthFirst)];
  const inclusive = (node) => (node.calls ?? []).map(inclusive).reduce((sum, row) => sum.map((value, i) => value + row[i]), node.own);
  const nodes = depthFirst(root);
  const ids = new Map(nodes.map((node, id) => [node, id]));
  const metric = (id, type, name, dtype, unit) => `<metric id="${id}" type="${type}"><uniq_name>${name}</uniq_name><dtype>${dtype}</dtype><uom>${unit}</uom></metric>`;
  const region = (node, id) => `<region id="${id}" mod="${node.file ?? ''}" begin="${node.line ?? -1}"><name>${node.name}</name>` +
    `<paradigm>${node.paradigm ?? 'compiler'}</paradigm><role>${node.role ?? 'function'}</role></region>`;
  const cnode = (node) => `<cnode id="${ids.get(node)}" calleeId="${ids.get(node)}">${(node.calls ?? []).map(cnode).join('')}</cnode>`;
  const thread = (id) => `<location Id="${id}"><name>Thread</name><rank>${id % 2}</rank><type>thread</type></location>`;
  const ranks = Array.from({ length: root.own.length / 2 }, (_, rank) =>
    `<locationgroup Id="${rank}"><name>MPI Rank ${rank}</name><rank>${rank}</rank>${thread(2 * rank)}${thread(2 * rank + 1)}</locationgroup>`);
  const anchor = Buffer.from(`<?xml version="1.0"?>\n<cube version="4.4"><attr key="Creator" value="Score-P 8.1"/>
<metrics>${metric(0, 'EXCLUSIVE', 'visits', 'UINT64', 'occ')}${metric(1, 'INCLUSIVE', 'time', 'DOUBLE', 'sec')}</metrics>
<program>${nodes.map(region).join('\n')}\n${cnode(root)}</program>
<system><systemtreenode Id="0"><name>node n01</name>${ranks.join('\n')}</systemtreenode></system></cube>\n`);
  return tar({
    ...metricFiles(0, BigUint64Array, nodes.map((node) => node.visits), layout),
    ...metricFiles(1, Float64Array, [root, ...nodes.flatMap((node) => node.calls ?? [])].map(inclusive), layout),
    'anchor.xml': layout.isCompressed ? zlib.gzipSync(anchor) : anchor,
  }, layout.hasWrongChecksums);
}
