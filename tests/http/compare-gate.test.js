// The gate for CI, wall time, and runs that count something other than seconds.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { loopscope, startServer, temporaryFolder } from './harness.js';
import { cachegrind } from './stacks-run.js';

const runFile = (fields) => JSON.stringify({
  format: 'loopscope-run', version: 1,
  runs: [{ name: 'tide', command: './tide', functions: [{ name: 'step', module: 'tide', coverage: 100 }], ...fields }],
});
const timed = (times, waiting = 0) => times.map((time) => runFile({ profiled_s: time, wall_s: time + waiting }));
const STEADY = [2, 2.02, 1.98];

/** Gives `loopscope compare` in a folder that has main/ and branch/ with these files. */
function withFolders(main, branch) {
  const cwd = temporaryFolder();
  for (const [folder, files] of Object.entries({ main, branch })) {
    fs.mkdirSync(path.join(cwd, folder));
    files.forEach((text, at) => fs.writeFileSync(path.join(cwd, folder, `${at}.json`), text));
  }
  return (...args) => loopscope(['compare', ...args], { cwd });
}

const gate = (main, branch, ...options) => withFolders(main, branch)('--fail-if-slower', '5%', ...options, 'main/', 'branch');
const namesOf = ({ stdout }) => JSON.parse(stdout).runs.map((run) => run.name);

test('a folder’s repeats are one column, and its different runs are not', async () => {
  const passed = await gate(timed([2, 2.4, 2.2]), timed([2.2, 2, 2.4]), '--fail-if-unsure', '--format', 'json');
  assert.deepEqual([passed.status, namesOf(passed)], [0, ['main (3 runs)', 'branch (3 runs)']]);
  const unlike = [{ threads: 1, name: 'O2' }, { threads: 2, name: 'O2' }, { threads: 1, name: 'O3' }].map((fields) => runFile({ profiled_s: 2, ...fields }));
  const compare = withFolders(timed(STEADY), unlike);
  assert.equal(namesOf(await compare('--format', 'json', 'main', 'branch')).length, 4);
  assert.equal(namesOf(await compare('--format', 'json', 'main')).length, 3, 'a folder alone is compared with itself');
  const stated = [4, 5].map((threads, at) => runFile({ profiled_s: 2, threads, repeat: at + 1 }));
  assert.equal(namesOf(await withFolders(timed(STEADY), stated)('--format', 'json', 'main', 'branch')).length, 2);
});

test('blocking fails the gate, and leads the answer', async () => {
  const { status, stdout, stderr } = await gate(timed(STEADY), timed(STEADY, 2));
  assert.equal(status, 3);
  assert.match(stdout, /^branch \(3 runs\) takes 4 s of wall time, 2\.00 times as long as main \(3 runs\) \(2 s\)\. Waiting.* \+2 s\./);
  assert.match(stdout, /slower by wall time .* 4\.00 +\+2\.00$/m);
  assert.match(stderr, /100\.0% slower by wall time/);
  assert.equal((await gate(timed(STEADY, 2), timed(STEADY))).status, 0);
  assert.equal((await gate(timed(STEADY), STEADY.map((time) => runFile({ profiled_s: time })))).status, 0, 'one side has no wall time');
});

test('a slowdown that noise could explain is inconclusive, and the repeats that it asks for settle it', async () => {
  const noisy = [2.2, 2.4, 4.4];
  const unsure = await gate(timed(STEADY), timed(noisy));
  assert.equal(unsure.status, 0);
  // The deviation is 1.22 and the change 1: (2.160 + 0.842)² × 1.48 is 13.3 runs.
  assert.match(unsure.stdout, /50% longer than .*, which is inconclusive: 14 repeats of each would settle it\./);
  assert.match(unsure.stderr, /^Inconclusive: .* 14 repeats of each/);
  assert.equal((await gate(timed(STEADY), timed(noisy), '--fail-if-unsure')).status, 4);
  const more = (times) => timed([0, 1, 2, 3, 4].flatMap((round) => times.map((time) => time + round / 1000)));
  assert.equal((await gate(more(STEADY), more(noisy), '--fail-if-unsure')).status, 3);
  assert.match((await gate(timed([1, 3]), timed([1.1, 3.2]))).stderr, /even with 100 repeats/);
  assert.equal((await withFolders(timed(STEADY), timed(noisy))('--fail-if-unsure', 'main', 'branch')).status, 2);
});

test('the route gives wall time, and the kernel’s time where it was not sampled', async (t) => {
  const server = await startServer(t);
  await server.add('a.json', runFile({ name: 'a', profiled_s: 2, wall_s: 3, unsampled_system_s: 1, page_faults: 400000 }));
  await server.add('b.json', runFile({ name: 'b', profiled_s: 2, wall_s: 2.1, unsampled_system_s: 0.1, page_faults: 3000 }));
  await server.add('c.json', runFile({ name: 'c', profiled_s: 3 }));
  const { runs, sentence, differences } = await server.get('/compare?runs=1,2');
  assert.deepEqual([runs[1].wall.time_s, Math.round(runs[1].wall.change_percent), runs[1].change_percent], [2.1, -30, 0]);
  assert.match(sentence, /30% less .* kernel, which was not sampled, changes by −0\.9 s, with 3 k page faults in place of 400 k\./);
  assert.deepEqual(differences.map(({ values }) => values), [['1 s', '0.1 s'], ['400 k', '3 k']]);
  const mixed = await server.get('/compare?runs=1,3');
  assert.equal(mixed.runs[1].wall, null);
  assert.match(mixed.notes.join(), /leave out the kernel/);
});

test('halving every count halves the run, and exact counts need no repeats', async (t) => {
  const server = await startServer(t);
  await server.add('whole.out', cachegrind({ step: 6e6, setup: 2e6 }));
  await server.add('half.out', cachegrind({ step: 3e6, setup: 1e6 }));
  const { unit, noise, runs, rows, sentence, waterfall } = await server.get('/compare?runs=1,2');
  assert.deepEqual([unit, noise, runs[1].change_percent, runs[1].verdict], ['instructions', 'none', -50, 'faster']);
  assert.deepEqual([runs[1].amount, runs[1].delta_amount, runs[1].profiled_s, waterfall.to], [4e6, -4e6, null, 4e6]);
  assert.deepEqual([rows[0].amount, rows[0].delta_amount, rows[0].time_s, rows[0].verdict[1]], [[6e6, 3e6], [0, -3e6], [null, null], 'faster']);
  assert.match(sentence, /takes 4 M instructions, 50% fewer than .* \(8 M\)\. It spends less in step \(−3 M\) and setup \(−1 M\)\.$/);
  assert.equal((await server.command('compare', '--fail-if-slower', '99%', '2', '1')).status, 3);
  assert.equal((await server.command('compare', '--fail-if-slower', '100%', '2', '1')).status, 0);
});

test('a count that stays the same has no change, whatever its share', async (t) => {
  const server = await startServer(t);
  for (const step of [7000003, 3100007]) await server.add(`${step}.out`, cachegrind({ step, setup: 5271, tidy: 23297, tell: 393 }));
  const { rows } = await server.get('/compare?runs=1,2&margin=0');
  assert.deepEqual(rows.map((row) => [row.delta_amount[1], row.verdict[1]]), [[-3899996, 'faster'], ...Array(3).fill([0, 'same'])]);
});

test('different units compare as shares, with a note, and cannot be gated', async (t) => {
  const server = await startServer(t);
  await server.add('a.out', cachegrind({ step: 6e6, setup: 2e6 }));
  await server.add('b.out', cachegrind({ step: 50, setup: 50 }, 'D1mr'));
  await server.add('c.csv', 'Name,Time (s)\nstep,1\nsetup,1\n');
  for (const other of ['2', '3']) {
    const { unit, notes, runs, rows } = await server.get(`/compare?runs=1,${other}&sort=name`);
    assert.deepEqual([unit, runs[1].change_percent, rows.at(-1).amount], ['%', null, undefined]);
    assert.match(notes.join(), /count different things/);
    assert.equal((await server.command('compare', '--fail-if-slower', '5%', '1', other)).status, 1);
  }
  assert.deepEqual((await server.get('/compare?runs=1,2&q=step')).rows[0].delta_coverage, [0, -25]);
});

test('a history of counts has its steps in that unit, apart from the project’s times', async (t) => {
  const server = await startServer(t);
  for (const [at, step] of [1000, 1001, 1030].entries()) await server.add(`${at}.out`, cachegrind({ step, setup: 100 }));
  const url = '/history?project=default&sort=date';
  const counted = await server.get(url);
  assert.equal(counted.unit, 'instructions');
  assert.deepEqual(counted.rows.map((row) => [row.amount, row.time_s, row.step]), [[1100, null, null], [1101, null, null], [1130, null, 'slower']]);
  const [{ key }] = (await server.get('/runs/1/functions')).rows;
  await server.add('timed.csv', 'Name,Time (s)\nstep,2\n');
  const mixed = await server.get(url);
  assert.deepEqual([mixed.units, mixed.rows.map((row) => row.time_s)], [['s', 'instructions'], [null, null, null, 2]]);
  assert.deepEqual((await server.get(`${url}&unit=instructions&function=1:${key}`)).rows.map((row) => row.amount), [1000, 1001, 1030, null]);
});
