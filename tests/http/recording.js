// What the tests that run perf share.
import { execFileSync, spawnSync } from 'node:child_process';
import path from 'node:path';

import { fixturePath, temporaryFolder } from './harness.js';

export const folder = temporaryFolder();
export const inFolder = (name) => path.join(folder, name);
// perf keeps copies of sampled binaries, the vDSO among them, under the home folder.
process.env.HOME = folder;
const perfOptions = { encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 28 };
export const perf = (...args) => execFileSync('perf', args, perfOptions);
export const perfRecord = (file, ...args) => perf('record', '--no-bpf-event', '-e', 'cpu-clock', '-o', inFolder(file), ...args);

const probe = spawnSync('perf', ['stat', '-e', 'cpu-clock', 'true'], perfOptions);
const isForbidden = probe.status !== 0 && /perf_event_paranoid|No permission|not permitted/.test(probe.stderr);
export const needsPerf = { skip: isForbidden && 'the kernel forbids perf: see kernel.perf_event_paranoid' };

export function compile(name, flags, source = fixturePath('perf/busy.c')) {
  const [compiler, ...options] = flags.split(' ');
  execFileSync(compiler, [...options, '-pthread', '-Wl,--build-id', source, '-o', inFolder(name)]);
  return inFolder(name);
}

/** Whether this build and machine can find loops. If not, the test is marked as skipped. */
export function findsLoops(t, run) {
  const reason = run.warnings?.find((warning) => /without binary analysis|x86-64 code alone/.test(warning));
  if (reason) t.skip(reason);
  return !reason;
}
