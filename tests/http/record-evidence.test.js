// The evidence of real recordings. Only what holds on any processor is asserted.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import test from 'node:test';

import { fixturePath, loopscope, startServer } from './harness.js';
import { findsLoops, folder, inFolder, needsPerf } from './recording.js';

const WITHOUT_MODEL = { env: { LOOPSCOPE_LLVM_MCA: '' } };

/** Gives null where loops cannot be found. */
async function recorded(t, build, source, { options = [], settings } = {}) {
  const [compiler, ...flags] = build.split(' ');
  execFileSync(compiler, [...flags, '-g', fixturePath(source), '-o', inFolder('causes'), '-lm'], { cwd: folder });
  const server = await startServer(t);
  const { status, stderr } = await loopscope(['record', '--data', server.data, ...options, '--', inFolder('causes')], settings);
  assert.equal(status, 0, stderr);
  const hottest = async (name, run = 1) => {
    const { rows } = await server.get(`/runs/${run}/loops`);
    return server.get(`/runs/${run}/rows/${rows.find((loop) => loop.name.includes(name)).key}`);
  };
  return findsLoops(t, await server.get('/runs/1')) ? { server, stderr, hottest } : null;
}

const assertAbout = (value, wanted) => assert.ok(Math.abs(value / wanted - 1) < 0.25, `${value}, wanted ${wanted}`);

for (const build of ['gcc -O2', 'clang -O3']) {
  test(`each kernel gets its cause: ${build}`, needsPerf, async (t) => {
    const found = await recorded(t, build, 'perf/causes.c');
    if (!found) return;
    const names = ['total', 'smooth', 'invert', 'logarithms', 'shuffle'];
    const pages = await Promise.all(names.map((name) => found.hottest(name)));
    assert.deepEqual(pages.map((page) => page.row.limit), ['dependency', 'dependency', 'divider', 'call', 'memory']);
    const [total, smooth, invert, logarithms, shuffle] = pages;
    assert.deepEqual(
      [total, smooth].map(({ evidence }) => [evidence.chain_kind, evidence.chain_variable, evidence.chain_line]),
      [['reduction', 'running', 14], ['recurrence', 'out[i]', 20]],
    );
    assert.equal(logarithms.evidence.callee, 'log');
    assert.equal(invert.source.reduce((most, line) => (line.samples > most.samples ? line : most)).line, 25);
    assertAbout(invert.row.working_set_bytes, 2 * 8 * 2000);
    assert.ok(shuffle.row.working_set_bytes > 48 << 20);
    assert.equal(invert.row.gflops, null);
  });
}

test('a Fortran array gets the stride that only the run knows, without stacks too', needsPerf, async (t) => {
  const found = await recorded(t, 'gfortran -O1 -fno-inline', 'perf/causes.f90', { options: ['--stacks', 'none'] });
  if (!found) return;
  const { row, evidence } = await found.hottest('across');
  assert.deepEqual([row.limit, row.stride_n, evidence.streams[0].stride_bytes], ['memory', 1, 16000]);
  assertAbout(row.working_set_bytes, 32e6);
});

test('a loop that takes turns with others on chunks is not given their time', needsPerf, async (t) => {
  const found = await recorded(t, 'gcc -O2 -fno-strict-aliasing', 'perf/chunks.c');
  if (!found) return;
  const { row, evidence } = await found.hottest('correct');
  assert.deepEqual([row.iterations_per_s, evidence.measured_cycles, evidence.trip_count], [null, null, null]);
});

test('without llvm-mca the rest works, record says how to get it, and reimport adds it', needsPerf, async (t) => {
  const found = await recorded(t, 'gcc -O2', 'perf/causes.c', { settings: WITHOUT_MODEL });
  if (!found) return;
  const { server, stderr, hottest } = found;
  assert.match(stderr, /install a recent llvm-mca.*`loopscope reimport 1`/);
  const rough = await hottest('total');
  assert.deepEqual([rough.row.limit, rough.row.cycles, rough.evidence.model], ['dependency', null, null]);

  const reimport = async (settings) => {
    assert.equal((await loopscope(['reimport', '--data', server.data, '1'], settings)).status, 0);
    return hottest('total');
  };
  fs.writeFileSync(inFolder('garbled'), '#!/bin/sh\necho \'{"CodeRegions": [3]}\'\n', { mode: 0o755 });
  assert.deepEqual((await reimport({ env: { LOOPSCOPE_LLVM_MCA: inFolder('garbled') } })).evidence, rough.evidence);

  const modelled = await reimport();
  if (!modelled.evidence.model) return t.skip('no llvm-mca here knows this processor');
  assert.ok(modelled.row.cycles >= 2 && modelled.row.cycles <= 6, `${modelled.row.cycles} cycles for one addition`);
  assert.equal(modelled.row.working_set_bytes, rough.row.working_set_bytes);
  const [copy] = await server.add('copy.json', (await server.request('GET', '/runs/1/export')).text);
  assert.deepEqual((await hottest('total', copy)).evidence, modelled.evidence);
});
