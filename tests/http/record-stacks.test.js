import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';

import { fixturePath, loopscope, startServer, temporaryFolder } from './harness.js';
import { compile, findsLoops, inFolder, needsPerf, perf, perfRecord } from './recording.js';

const source = fixturePath('perf/paths.cc');
const program = compile('paths', 'g++ -O1 -g -fopenmp', source);
const lineOf = (text) => fs.readFileSync(source, 'utf8').split('\n').findIndex((line) => line.includes(text)) + 1;

/** Runs a command that stores run 1. `under` gives the percentage of its stacks that match a pattern. */
async function stored(t, ...words) {
  const server = await startServer(t);
  const { status, stderr } = await server.command(...words);
  assert.equal(status, 0, stderr);
  const folded = await (await fetch(`${server.url}api/v1/runs/1/export?format=folded`)).text();
  const stacks = [...folded.matchAll(/^(.*) (\S+)$/gm)].map(([, frames, value]) => [frames, Number(value)]);
  const sum = (pattern) => stacks.reduce((total, [frames, value]) => total + (pattern.test(frames) ? value : 0), 0);
  return { server, run: await server.get('/runs/1'), under: (pattern) => (100 * sum(pattern)) / sum(/^/) };
}

test('totals agree with perf report --children', needsPerf, async (t) => {
  perfRecord('dwarf.data', '--call-graph', 'dwarf', '-F', '999', '--', program, 'all');
  const { server } = await stored(t, 'import', inFolder('dwarf.data'));
  const { rows } = await server.get('/runs/1/functions?by=source&limit=1000');
  const report = perf('report', '-i', inFolder('dwarf.data'), ...'--stdio -q --children --no-inline -g none --sort sym'.split(' '));
  for (const name of ['main', 'heavy', 'descend', 'leaf', 'pack', 'relax']) {
    const wanted = Number(report.match(new RegExp(`([\\d.]+)% +[\\d.]+% +\\[\\.\\] ${name}\\b`))[1]);
    const total = rows.find((row) => row.name.split('(')[0] === name).total_coverage;
    assert.ok(Math.abs(total - wanted) < 0.5, `${name} has ${total}%, and in perf ${wanted}%`);
  }
});

test('stacks that do not compress are read, also under a shell', needsPerf, async (t) => {
  const noisy = compile('noisy', 'gcc -O1 -g', fixturePath('perf/noisy.c'));
  perfRecord('noisy.data', '--call-graph', 'dwarf', '-F', '999', '-z', '--buildid-mmap', '--', noisy);
  for (const words of [['record', '--', 'sh', '-c', '"$0"; true', noisy], ['import', inFolder('noisy.data')]]) {
    const { run, under } = await stored(t, ...words);
    assert.ok(run.samples > 300, `${run.samples} samples`);
    assert.ok(under(/^main;churn/) > 70, `${under(/^main;churn/)}% under main`);
  }
});

test('the slower rates are switched off once the program runs', needsPerf, async () => {
  const spin = 'while [ $SECONDS -lt 4 ]; do :; done; exit 1'; // a failure keeps the recording
  const { stderr } = await loopscope(['record', '--', 'bash', '-c', spin], { env: { TMPDIR: temporaryFolder() } });
  const [, kept] = stderr.match(/`loopscope import (.*)`/);
  const events = perf('script', '-i', kept, '-G', '-F', 'event').trim().split(/\s+/).slice(-100);
  assert.equal(new Set(events).size, 1);
});

test('a program that others exec has callers in the C library', needsPerf, async (t) => {
  const { under } = await stored(t, 'record', '--', ...Array(12).fill('env'), program, 'all');
  assert.ok(under(/^main;pack[^;]*;[^;]*mem(cpy|move)/) > 0.9 * under(/mem(cpy|move)/));
});

test('a loop of a template lies at the statement that uses it, within the loop around that', needsPerf, async (t) => {
  const { server, run } = await stored(t, 'record', '--', program, 'all');
  if (!findsLoops(t, run)) return;
  const [loop] = (await server.get('/runs/1/loops?q=scale')).rows;
  assert.deepEqual([loop.file, loop.first_line, loop.source_function], [source, lineOf('the statement'), 'relax()']);
  const { assembly } = await server.get(`/runs/1/rows/${loop.key}`);
  assert.deepEqual(assembly[0].inlined_at, [`paths.cc:${loop.first_line}`]);
  const inSource = (await server.get('/runs/1/loops?by=source&q=relax')).rows;
  assert.deepEqual(inSource.map((row) => row.coverage >= loop.coverage - 1e-6), [true, true]);
});

test('an OpenMP worker is under the function that opened its region', needsPerf, async (t) => {
  const { run, under } = await stored(t, 'record', '--', program, 'team');
  if (findsLoops(t, run)) assert.ok(run.threads === 2 && under(/^main;sweep\(\);leaf/) > 0.99 * under(/leaf/));
});

test('a sample whose stack cannot be copied keeps its function', needsPerf, async (t) => {
  const { under } = await stored(t, 'record', '--', program, 'roomy');
  assert.ok(under(/roomy/) > 50);
});

test('stacks that end early are set apart, with advice', needsPerf, async (t) => {
  const short = await stored(t, 'record', '--', program, 'deep');
  assert.ok(short.run.cut_stacks_percent > 50 && short.under(/^descend/) === 0);
  assert.match(short.run.warnings.join(), /ends early.*--stack-bytes 65528/);
});
