import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';

import { BINARY, ROOT, fixture, launch, loopscope, startServer, temporaryFolder } from './harness.js';
import { compile, findsLoops, folder, inFolder, needsPerf, perf, perfRecord } from './recording.js';

const busy = compile('busy [1]', 'gcc -O1 -g');

async function recordToFile(command, options = []) {
  const file = path.join(temporaryFolder(), 'run.json');
  const result = await loopscope(['record', '-o', file, ...options, '--', ...command]);
  assert.equal(result.status, 0, result.stderr);
  return { ...result, file, run: JSON.parse(fs.readFileSync(file, 'utf8')).runs[0] };
}

async function assertRefused(args, message, options) {
  const { status, stderr } = await loopscope(['record', ...args], options);
  assert.notEqual(status, 0);
  assert.match(stderr, message);
  return stderr;
}

/** Holds a run's functions against what `perf report` says of the same recording. */
async function assertAgreesWithPerf(server, id, file) {
  const { rows } = await server.get(`/runs/${id}/functions?limit=1000`);
  const options = '--stdio -q --no-children --no-demangle -g none -F period,dso,sym -t ;'.split(' ');
  // perf's own demangling drops the arguments, which we keep.
  const input = perf('report', '-i', inFolder(file), ...options);
  const report = execFileSync('c++filt', ['--no-verbose'], { input, encoding: 'utf8' });
  const lines = [...report.matchAll(/^ *(\d+) *;(.*?) *;\[.\] (.*?) *$/gm)];
  const total = lines.reduce((sum, [, period]) => sum + Number(period), 0);
  const shares = new Map();
  const add = (module, name, share) => shares.set(`${module} ${name}`, (shares.get(`${module} ${name}`) ?? 0) + share);
  // perf report lists code without a name by its addresses.
  for (const [, period, module, name] of lines) {
    add(module, /^(0x|0{16})/.test(name) ? '[unknown]' : name, (100 * Number(period)) / total);
  }
  assert.ok(shares.size >= 3);
  for (const row of rows) add(row.module, row.name, -row.coverage);
  for (const [name, difference] of shares) assert.ok(Math.abs(difference) < 0.1, `${name} differs by ${difference}`);
}

test('record follows threads and children, stores the run and prints its address', needsPerf, async (t) => {
  const server = await startServer(t);
  const result = await loopscope(['record', '--data', server.data, '--project', 'p', '--', busy]);
  assert.equal(result.stdout, `${server.url}?view=overview&run=1\n`, result.stderr);
  assert.match(result.stderr, /Recorded .*\n(Start here: |.* takes the most time)/);
  const run = await server.get('/runs/1');
  assert.deepEqual([run.name, run.project, run.threads, run.processes], ['busy [1]', 'p', 3, 2]);
  assert.ok(run.cpu && run.host && run.wall_s > 0);
  if (!findsLoops(t, run)) return;
  assert.match(run.flags, /-O1/);
  const { rows } = await server.get('/runs/1/loops?level=innermost&q=in_');
  assert.deepEqual(
    rows.map((loop) => [loop.name, loop.threads, loop.vectorization_ratio, loop.speedup_fully_vectorized]),
    ['in_main', 'in_thread', 'in_child'].map((name) => [name, 1, 0, 1]),
  );
  assert.equal((await server.command('reimport', '1')).status, 0);
  assert.deepEqual((await server.get('/runs/1/loops?level=innermost&q=in_')).rows, rows);
});

test('reimport analyses the kept samples again, without perf, the binary or its source', needsPerf, async (t) => {
  fs.writeFileSync(inFolder('gone.c'), fixture('perf/busy.c'));
  const server = await startServer(t);
  await server.command('record', '--', compile('gone', 'gcc -O1 -g', inFolder('gone.c')));
  const stored = () => Promise.all(['export', 'functions?by=source'].map((route) => server.get(`/runs/1/${route}`)));
  const before = await stored();
  if (!findsLoops(t, before[0].runs[0])) return;
  assert.match(before[0].runs[0].functions[0].source[0].text, /in_main/);
  for (const name of ['gone', 'gone.c']) fs.rmSync(inFolder(name));
  const { status, stderr } = await loopscope(['reimport', '--data', server.data, '1'], { env: { PATH: temporaryFolder() } });
  assert.equal(status, 0, stderr);
  assert.deepEqual(await stored(), before);
});

test('record -o writes a run file that can be uploaded, without what it was told to leave out', needsPerf, async (t) => {
  const { file, run } = await recordToFile([busy], ['--no-host', '--listings', 'none']);
  assert.doesNotMatch(fs.readFileSync(file, 'utf8'), /"(host|node|source|assembly)":/);
  const server = await startServer(t);
  const [id] = await server.add('run.json', fs.readFileSync(file));
  assert.equal((await server.get(`/runs/${id}`)).samples, run.samples);
});

test('the command gets its arguments untouched, and may start another program', needsPerf, async () => {
  const words = ['$HOME; *', '--', '--help', ''];
  const { stdout, file, run } = await recordToFile(['sh', '-c', 'printf "<%s>" "$@"; "$0"', busy, ...words]);
  assert.equal(stdout, `${words.map((word) => `<${word}>`).join('')}${file}\n`);
  assert.equal(run.functions[0].name, 'in_main');
});

test('a recording and its text agree with perf report', needsPerf, async (t) => {
  perfRecord('chains.data', '-g', '--', busy);
  const server = await startServer(t);
  assert.equal((await server.command('import', inFolder('chains.data'))).status, 0);
  await assertAgreesWithPerf(server, 1, 'chains.data');
  const [id] = await server.add('out.txt', perf('script', '-i', inFolder('chains.data')));
  await assertAgreesWithPerf(server, id, 'chains.data');
  const upload = await server.upload({ 'perf.data': fs.readFileSync(inFolder('chains.data')) });
  assert.match(upload.json.error.message, /loopscope import/);
});

test('a real program agrees with perf report', needsPerf, async (t) => {
  const table = path.join(temporaryFolder(), 'table.csv');
  fs.writeFileSync(table, `Name,Time (s)\n${Array.from({ length: 20000 }, (_, i) => `f${i},1\n`).join('')}`);
  perfRecord('real.data', '--', BINARY, 'import', '--data', temporaryFolder(), table);
  const server = await startServer(t);
  assert.equal((await server.command('import', inFolder('real.data'))).status, 0);
  await assertAgreesWithPerf(server, 1, 'real.data');
});

test('a binary that was rebuilt since the recording gives functions only', needsPerf, async (t) => {
  perfRecord('old.data', '--', compile('rebuilt', 'gcc -O1 -g'));
  compile('rebuilt', 'gcc -O2 -g');
  const server = await startServer(t);
  await loopscope(['import', '--data', server.data, inFolder('old.data')]);
  const run = await server.get('/runs/1');
  assert.equal((await server.get('/runs/1/functions')).rows[0].name, 'in_main');
  assert.equal((await server.get('/runs/1/loops?module=rebuilt')).total, 0);
  if (findsLoops(t, run)) assert.match(run.warnings.join(), /rebuilt has functions only: its build id has changed/);
});

test('a stripped binary, and one without debug data, get advice', needsPerf, async (t) => {
  const stripped = await recordToFile([compile('stripped', 'gcc -O1 -s')]);
  if (!findsLoops(t, stripped.run)) return;
  assert.match(stripped.stderr, /stripped is stripped.*install its debug symbols/);
  const bare = await recordToFile([compile('bare', 'gcc -O1')]);
  assert.match(bare.stderr, /bare has no debug data.*Compile it with -g/);
  assert.ok(bare.run.loops.length >= 3);
});

test('C++ overloads keep their arguments, and so stay apart', needsPerf, async () => {
  const spin = 'for (volatile int i = 0; i < 30000000; i = i + 1);';
  fs.writeFileSync(inFolder('overloads.cc'), `void f(int) { ${spin} } void f(char) { ${spin} } int main() { f(1); f('a'); }`);
  const { run } = await recordToFile([compile('overloads', 'g++ -g', inFolder('overloads.cc'))]);
  const names = run.functions.slice(0, 2).map((row) => `${row.name} ${row.link_name}`);
  assert.deepEqual(names.sort(), ['f(char) _Z1fc', 'f(int) _Z1fi']);
});

test('a source file that was edited after the build is not shown', needsPerf, async (t) => {
  fs.writeFileSync(inFolder('edited.c'), fixture('perf/busy.c'));
  const program = compile('edited', 'gcc -O1 -g', inFolder('edited.c'));
  fs.utimesSync(inFolder('edited.c'), new Date(), new Date(Date.now() + 5000));
  const { run, stderr } = await recordToFile([program]);
  if (!findsLoops(t, run)) return;
  assert.match(stderr, /edited\.c is newer than edited/);
  assert.ok(run.functions[0].source.every((line) => !line.text));
});

test('GCC and Clang recordings of the example pair', needsPerf, async (t) => {
  const server = await startServer(t);
  for (const compiler of ['gcc', 'clang']) {
    const program = compile(`sensors-${compiler}`, `${compiler} -O2 -g -fopenmp`, path.join(ROOT, 'examples/sensors/sensors.c'));
    const options = { env: { OMP_NUM_THREADS: '1' } };
    assert.equal((await loopscope(['record', '--data', server.data, '--', program, '60'], options)).status, 0);
  }
  if (!findsLoops(t, await server.get('/runs/1'))) return;
  for (const by of ['function', 'loop']) {
    // On a busy machine, the kernel's samples scatter over functions that one run has and the other lacks.
    const own = (await server.get(`/compare?runs=1,2&by=${by}`)).rows.filter((row) => row.module === 'executable');
    const paired = own.filter((row) => !row.coverage.includes(null));
    for (const run of [0, 1]) {
      const sum = (rows) => rows.reduce((total, row) => total + row.coverage[run], 0);
      assert.ok(sum(paired) > 0.95 * sum(own), `${sum(paired)} of ${sum(own)}% paired by ${by}`);
    }
  }
});

test('a failing command makes no run, and its samples are not lost', needsPerf, async () => {
  const stderr = await assertRefused(['--', busy, '3'], /failed with exit status 3/, { env: { TMPDIR: folder } });
  const [, kept] = stderr.match(/`loopscope import (.*)`/);
  assert.equal((await loopscope(['import', kept])).status, 0);
  await assertRefused(['--', 'sh', '-c', 'kill -SEGV $$'], /failed with signal 11/, { env: { TMPDIR: folder } });
});

test('a script that cannot start leaves no recording', needsPerf, async () => {
  const TMPDIR = temporaryFolder();
  fs.writeFileSync(inFolder('orphan'), '#!/no/such/interpreter\n', { mode: 0o755 });
  assert.doesNotMatch(await assertRefused(['--', inFolder('orphan')], /failed with/, { env: { TMPDIR } }), /are kept/);
  assert.deepEqual(fs.readdirSync(TMPDIR), []);
});

test('the commands of a script add up, in a run named after the busiest', needsPerf, async () => {
  const { run } = await recordToFile(['sh', '-c', '"$0"; "$0"; "$0"; true', busy]);
  assert.equal(run.name, 'busy [1]');
  const mainSeconds = run.functions[0].thread_times.map(([, seconds]) => seconds);
  assert.deepEqual([run.functions[0].name, mainSeconds.length], ['in_main', 1]);
});

test('a command that ends at once has too few samples, and leaves nothing behind', needsPerf, async () => {
  const TMPDIR = temporaryFolder();
  await assertRefused(['-F', '10', '--', 'true'], /too few samples.*more of work/, { env: { TMPDIR } });
  assert.deepEqual(fs.readdirSync(TMPDIR), []);
});

test('a missing or forbidden perf gets advice', async () => {
  const PATH = temporaryFolder();
  await assertRefused(['--', busy], /perf is not installed. Install linux-perf/, { env: { PATH } });
  const refusal = '#!/bin/sh\necho "Consider adjusting /proc/sys/kernel/perf_event_paranoid" >&2\nexit 255\n';
  fs.writeFileSync(path.join(PATH, 'perf'), refusal, { mode: 0o755 });
  await assertRefused(['--', busy], /sysctl kernel.perf_event_paranoid=2/, { env: { PATH } });
});

test('mistakes are refused before anything runs', async () => {
  await assertRefused([], /Put the command after "--"/);
  await assertRefused(['--', 'echo hello'], /no shell is involved/);
  await assertRefused(['--listings', 'some', '--', busy], /all, program or none/);
  await assertRefused(['-o', inFolder('absent/run.json'), '--', busy], /cannot be written/);
});

test('the server needs no perf for an upload, and opens no path that it names', async (t) => {
  // Opening a pipe that nobody writes to would never return.
  execFileSync('mkfifo', [inFolder('pipe')]);
  const server = await startServer(t, { env: { PATH: temporaryFolder() } });
  const mapping = `app 7/7 1.0: PERF_RECORD_MMAP2 7/7: [0x1000(0x1000) @ 0x1000 fe:00 1 0]: r-xp ${inFolder('pipe')}`;
  const [id] = await server.add('out.perf', `${mapping}\napp 7/7 1.1: 1000 cpu-clock: 1010 f+0x10 (${inFolder('pipe')})\n`);
  const { rows } = await server.get(`/runs/${id}/functions`);
  assert.deepEqual(rows.map((row) => [row.name, row.module, row.coverage]), [['f', 'pipe', 100]]);
});

test('SIGTERM ends the command and keeps the run so far', needsPerf, async () => {
  const file = inFolder('stopped.json');
  const { child, finished } = launch([BINARY, 'record', '-o', file, '--', 'sh', '-c', '"$0"; echo idle; exec sleep 600', busy]);
  child.stdout.once('data', () => child.kill('SIGTERM'));
  const { status, stderr } = await finished;
  assert.equal(status, 0, stderr);
  const [run] = JSON.parse(fs.readFileSync(file, 'utf8')).runs;
  assert.equal(run.functions[0].name, 'in_main');
  assert.match(run.warnings.join(), /interrupted/);
});

test('repeats are stored as one report, which can be read again', needsPerf, async (t) => {
  const server = await startServer(t);
  const { status, stderr } = await server.command('record', '--repeat', '2', '--name', 'twice', '--', busy);
  assert.equal(status, 0, stderr);
  assert.match(stderr, /these repeats are 1:2/);
  const stored = async () =>
    (await server.get('/runs?sort=id')).rows.map((run) => [run.name, run.repeat, run.repeat_group, run.samples]);
  const before = await stored();
  assert.deepEqual(before.map((run) => run.slice(0, 3)), [['twice repeat 1', 1, 1], ['twice repeat 2', 2, 1]]);
  assert.equal((await server.command('reimport')).status, 0);
  assert.deepEqual(await stored(), before);
});

test('repeats join those in a folder, and one that fails loses none before it', needsPerf, async () => {
  const into = path.join(temporaryFolder(), 'main/');
  const failsSecondTime = ['sh', '-c', '"$1" && mkdir "$2"', 'sh', busy, inFolder('once')];
  await assertRefused(['--repeat', '3', '-o', into, '--', ...failsSecondTime], /exit status 1/);
  assert.deepEqual(fs.readdirSync(into), ['repeat-1.loopscope.json']);
  assert.equal((await loopscope(['record', '--repeat', '2', '-o', into, '--', busy])).status, 0);
  assert.deepEqual(fs.readdirSync(into).sort(), [1, 2, 3].map((number) => `repeat-${number}.loopscope.json`));
  await assertRefused(['--repeat', '2', '-o', inFolder('one.json'), '--', busy], /Name a folder/);
  await assertRefused(['--repeat', '0', '--', busy], /from 1 to 100/);
});

for (const option of ['--threads', '--per-thread']) {
  test(`a recording made with ${option} is read`, needsPerf, async (t) => {
    if (!spawnSync('perf', ['record', '-h'], { encoding: 'utf8' }).stderr.includes(`${option}`)) return t.skip('this perf is too old');
    perfRecord(`data${option}`, option, '--', busy);
    const server = await startServer(t);
    const { status, stderr } = await server.command('import', inFolder(`data${option}`));
    assert.equal(status, 0, stderr);
    assert.equal((await server.get('/runs/1/functions')).rows[0].name, 'in_main');
  });
}

test('loops are numbered within their function, so two recordings give the same keys', needsPerf, async (t) => {
  const server = await startServer(t);
  await server.command('record', '--', busy);
  await server.command('record', '--stacks', 'none', '--', busy);
  if (!findsLoops(t, await server.get('/runs/1'))) return;
  const loopsOf = async (id) => (await server.get(`/runs/${id}/loops?level=innermost&q=in_`)).rows;
  const [first, second] = [await loopsOf(1), await loopsOf(2)];
  assert.deepEqual(first.map((loop) => loop.number), [2, 2, 2]);
  assert.deepEqual(first.map((loop) => loop.key), second.map((loop) => loop.key));
});
