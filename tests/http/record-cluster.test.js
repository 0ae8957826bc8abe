// Recording as on a cluster: without root, with an old perf, and without a network.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import test from 'node:test';

import { BINARY, fixturePath, loopscope, startServer, temporaryFolder } from './harness.js';
import { compile, folder, inFolder, needsPerf } from './recording.js';

const NOBODY = 65534;
const paranoia = Number(fs.readFileSync('/proc/sys/kernel/perf_event_paranoid', 'utf8'));
const faults = compile('faults', 'gcc -O1 -g', fixturePath('perf/faults.c'));

/** Returns the run file, recorded by a user other than root. */
function recordAsUser(program) {
  const output = inFolder('user.json');
  fs.chmodSync(folder, 0o777);
  fs.copyFileSync(BINARY, inFolder('loopscope'));
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  const { status, stderr } = spawnSync(inFolder('loopscope'), ['record', '-o', output, '--', program], { ...user, cwd: folder, encoding: 'utf8' });
  assert.equal(status, 0, stderr);
  return { stderr, content: fs.readFileSync(output) };
}

test('time in a kernel that may not be sampled is measured', { skip: paranoia !== 2 && 'needs kernel.perf_event_paranoid=2' }, async (t) => {
  const { content, stderr } = recordAsUser(faults);
  const server = await startServer(t);
  const [id] = await server.add('run.json', content);
  const run = await server.get(`/runs/${id}`);
  assert.ok(run.page_faults > 100_000 && run.page_faults < 101_000, `${run.page_faults} page faults`);
  assert.ok(run.unsampled_system_s > 0 && run.unsampled_system_s < run.wall_s + 0.02, `${run.unsampled_system_s} s`);
  assert.match(stderr, /The kernel adds .* to the run/);
});

test('a perf that lacks the newer options still records callers', needsPerf, async () => {
  const REAL_PERF = execFileSync('sh', ['-c', 'command -v perf'], { encoding: 'utf8' }).trim();
  const env = { REAL_PERF, PATH: `${fixturePath('perf/rhel8')}:${process.env.PATH}` };
  const file = path.join(temporaryFolder(), 'run.json');
  const { status, stderr } = await loopscope(['record', '-o', file, '--', faults], { env });
  assert.equal(status, 0, stderr);
  assert.match(JSON.parse(fs.readFileSync(file, 'utf8')).runs[0].stacks, /source|symbols/);
});

test('no debuginfod server is asked', needsPerf, async (t) => {
  let calls = 0;
  const debuginfod = net.createServer((socket) => socket.destroy(void calls++)).listen(0, '127.0.0.1');
  t.after(() => debuginfod.close());
  await once(debuginfod, 'listening');
  const env = { DEBUGINFOD_URLS: `http://127.0.0.1:${debuginfod.address().port}` };
  const { status, stderr } = await loopscope(['record', '--', compile('stripped', 'gcc -O1 -s')], { env });
  assert.deepEqual([status, calls], [0, 0], stderr);
});
