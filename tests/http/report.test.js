// loopscope report: one run in the terminal.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { loopscope, startServer, temporaryFolder } from './harness.js';
import { FUNCTIONS_ONLY, addWorkedExample } from './insight-run.js';

test("a stored run and its file give the overview's answer, the hottest rows and the findings", async (t) => {
  const server = await startServer(t);
  const { id } = await addWorkedExample(server);
  const { status, stdout } = await server.command('report', id);
  assert.equal(status, 0);
  const { sentence } = await server.get(`/runs/${id}/overview?basis=auto`);
  assert.match(sentence, /^Start here: .* of the 100 s\./);
  assert.ok(stdout.replace(/\s+/g, ' ').includes(sentence), stdout);
  assert.match(stdout, /^worked example: 100 s profiled, 4 threads\n/);
  assert.match(stdout, /\nsetup +app +14\.29% +14\.29\n/);
  assert.match(stdout, /\nLoop .*\n.*solve\.c:11-12 +71\.43% +71\.43 .*\n/);
  assert.match(stdout, /\n1\. [^]*\n {3}Try: /);
  assert.doesNotMatch(stdout, /\d\n *s\b/);
  assert.ok(stdout.split('\n').every((line) => line.length <= 100));

  const file = path.join(temporaryFolder(), 'run.json');
  await server.command('export', id, '-o', file);
  assert.equal((await loopscope(['report', file])).stdout, stdout);
  assert.doesNotMatch((await server.command('report', id, '--limit', '1')).stdout, /\nsetup +app|\n2\. /);
});

test('names stay text, in a terminal and in Markdown', async () => {
  const run = { name: '<b>x</b>', functions: [{ name: 'a|b\x1b[2J*', module: 'app', coverage: 100 }] };
  const file = path.join(temporaryFolder(), 'run.json');
  fs.writeFileSync(file, JSON.stringify({ format: 'loopscope-run', version: 1, runs: [run] }));
  const text = await loopscope(['report', file]);
  assert.match(text.stdout, /a\|b.* takes the most time: 100% of the run\./);
  assert.ok(!text.stdout.includes('\x1b') && !text.stdout.includes('Time (s)'));
  const { stdout } = await loopscope(['report', '--format', 'markdown', file]);
  assert.ok(stdout.startsWith('### \\<b\\>x\\</b\\>\n'), stdout);
  assert.match(stdout, /\n\| a\\\|b.* \| app +\| +100\.00% \|\n/);
});

test("a loop's modelled limit is marked so", async () => {
  const loops = [{ name: 'f', file: 'f.c', first_line: 3, self_coverage: 100, bottlenecks: 'micro-operation queue' }];
  const file = path.join(temporaryFolder(), 'run.json');
  fs.writeFileSync(file, JSON.stringify({ format: 'loopscope-run', version: 1, runs: [{ loops }] }));
  assert.match((await loopscope(['report', file])).stdout, /\nf, f\.c:3 +front end \(if in L1\) +100\.00%\n/);
});

test('of several runs, the first is reported unless another is picked', async () => {
  const folder = temporaryFolder();
  fs.writeFileSync(path.join(folder, 'a.csv'), FUNCTIONS_ONLY);
  fs.writeFileSync(path.join(folder, 'b.csv'), `${FUNCTIONS_ONLY}pack,app,1\n`);
  const first = await loopscope(['report', folder]);
  assert.match(first.stdout, /flux takes the most/);
  assert.match(first.stderr, /holds 2 runs/);
  assert.match((await loopscope(['report', '--run', '2', folder])).stdout, /pack takes the most/);
  for (const [args, status, message] of [
    [['--run', '3', folder], 1, /has no run 3/],
    [['7'], 1, /run 7/i],
    [[], 2, /Name one run/],
    [['--format', 'pdf', folder], 2, /text, markdown/],
  ]) {
    const result = await loopscope(['report', ...args]);
    assert.deepEqual([result.status, result.stdout], [status, '']);
    assert.match(result.stderr, message);
  }
});
