// Imports a 100 MB file of each other profiler's format, two of them beside their own tools.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { cubex, protobuf } from '../../http/foreign-profiles.js';
import { BINARY, temporaryFolder } from '../../http/harness.js';
import { seeded } from '../generate.js';
import { costOf, output, reportAgainst, reportSkipped, reportUnder } from '../measure.js';
import { go } from '../peers/pprof.js';
import { findProgram } from '../peers/programs.js';

const BYTES = 100e6;
const FUNCTIONS = 20_000;
const ALL = [...Array(FUNCTIONS).keys()];
const nameOf = (number) => `solver::kernel_${number}`;

/** Gives stacks of function numbers, outermost first. Each leaves the one before within its last eight frames. */
function stackMaker() {
  const random = seeded(1);
  const below = (count) => Math.floor(random() * count);
  const stack = [0];
  return () => {
    stack.length = Math.max(1, Math.min(stack.length - below(8), 40));
    for (let added = 1 + below(6); added > 0; added--) stack.push((stack.at(-1) * 7 + 1 + below(4)) % FUNCTIONS);
    return stack;
  };
}

/** Gives what `make(stack, index)` gives for one stack after another, until there are enough bytes. */
function piecesOf(make) {
  const [pieces, nextStack] = [[], stackMaker()];
  for (let size = 0; size < BYTES; size += pieces.at(-1).length) pieces.push(make(nextStack(), pieces.length));
  return pieces;
}

const FILES = {
  folded: () => piecesOf((stack, i) => `${stack.map(nameOf).join(';')} ${1 + (i % 9)}\n`).join(''),
  speedscope() {
    const samples = piecesOf((stack) => `[${stack}]`);
    const frames = JSON.stringify(ALL.map((number) => ({ name: nameOf(number), file: 'solver.py', line: number })));
    return `{"shared":{"frames":${frames}},"profiles":[{"type":"sampled","unit":"milliseconds","weights":[${samples.map(() => 1)}],"samples":[${samples}]}]}`;
  },
  callgrind() {
    const names = ALL.map((number) => `fn=(${number}) ${nameOf(number)}\n`).join('');
    const lines = (stack) => stack.slice(-8).map((number) => `${1 + (number % 60)} ${1 + (number % 97)}\n`).join('');
    const costs = piecesOf((stack) => `fn=(${stack.at(-2)})\n${lines(stack)}cfn=(${stack.at(-1)})\ncalls=1 1\n7 0\n`);
    return `# callgrind format\nevents: Ir\nfl=solver.c\n${names}${costs.join('')}`;
  },
  pprof: () => Buffer.concat([
    protobuf({
      1: { 1: 1, 2: 2 },
      4: ALL.map((number) => ({ 1: number + 1, 4: { 1: number + 1, 2: 7 } })),
      5: ALL.map((number) => ({ 1: number + 1, 2: number + 3 })),
      6: ['', 'cpu', 'nanoseconds', ...ALL.map(nameOf)],
    }),
    ...piecesOf((stack) => protobuf({ 2: { 1: Uint32Array.from(stack, (number) => number + 1).reverse(), 2: 1e7 } })),
  ]),
  Cube() {
    const [nodes, locations] = [3000, 2084];
    const visits = Array(locations).fill(10);
    const node = (number) => ({
      name: nameOf(number),
      visits,
      own: visits.map((_, location) => 1 + ((number + location) % 7)),
      calls: [1, 2, 3, 4].map((child) => 4 * number + child).filter((child) => child < nodes).map(node),
    });
    return cubex(node(0));
  },
};

const PEERS = {
  callgrind: ['`callgrind_annotate`', findProgram('callgrind_annotate') && (async (file) => ['callgrind_annotate', '--auto=no', file])],
  pprof: ['`pprof -top`', go && (async (file) => [(await output([go, 'tool', '-n', 'pprof'])).trim(), '-top', '-symbolize=none', file])],
};

export default async function formats() {
  for (const [format, make] of Object.entries(FILES)) {
    const data = temporaryFolder();
    const file = path.join(data, 'profile');
    fs.writeFileSync(file, make());
    assert.ok(fs.statSync(file).size >= BYTES);
    const ours = await costOf([BINARY, 'import', '--data', data, file]);
    reportUnder(`import of 100 MB of ${format}: CPU`, ours.ms / 1000, 's', 10);
    reportUnder('…memory', ours.megabytes, 'MB', 500);
    const [peer, commandFor] = PEERS[format] ?? [];
    if (commandFor) reportAgainst('…beside its own tool', ours.ms, peer, (await costOf(await commandFor(file))).ms);
    else if (peer) reportSkipped('…beside its own tool', `${peer} is not installed`);
    fs.rmSync(data, { recursive: true });
  }
}
