// What recording costs a program, and what reading a recording costs beside perf's own tools.
import path from 'node:path';
import { BINARY, ROOT, temporaryFolder } from '../../http/harness.js';
import { cpuTime, median, output, reportSkipped, reportWithin } from '../measure.js';
import { findProgram } from '../peers/programs.js';

const REPEATS = 15;
const PYTHON_WORK = `
import json, re, sys, time
while time.process_time() < float(sys.argv[1]):
    table = {str(i): [i * i, i / 3] for i in range(20000)}
    re.findall(r"\\d+\\.\\d", json.dumps(table))
    sorted(table, key=lambda key: key[::-1])`;

/** The program is timed from inside the recording, so that the analysis afterwards does not count. */
async function overhead() {
  const program = path.join(temporaryFolder(), 'sensors');
  await output(['gcc', '-O2', '-g', '-fopenmp-simd', path.join(ROOT, 'examples/sensors/sensors.c'), '-o', program]);
  const timedProgram = ['bash', '-c', 'TIMEFORMAT="took %R %U %S"; { time "$0" 150; } 2>&1', program];
  const measure = async (...before) => {
    const [elapsed, user, system] = /took (.*)/.exec(await output([...before, ...timedProgram]))[1].split(' ').map((seconds) => 1000 * seconds);
    return { elapsed, CPU: user + system };
  };
  const [alone, recorded] = [[], []];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    alone.push(await measure());
    recorded.push(await measure(BINARY, 'record', '-o', `${program}.json`, '--'));
  }
  for (const kind of ['elapsed', 'CPU']) {
    // The machine's speed drifts, so each recording is held against the run just before it.
    const theirs = median(alone.map((run) => run[kind]));
    const ours = theirs * median(recorded.map((run, at) => run[kind] / alone[at][kind]));
    reportWithin(`a program under \`record\`: ${kind}`, ours, 'ms', 'alone', theirs, 1.05);
  }
}

async function analysis(work, seconds, options, peer) {
  const file = path.join(temporaryFolder(), 'perf.data');
  const python = (await output(['python3', '-c', 'import sys; print(sys.executable)'])).trim();
  await output(['perf', 'record', '--quiet', '--no-buildid-cache', '-e', 'cpu-clock', '-o', file, ...options, '--', python, '-c', PYTHON_WORK, seconds]);
  const theirs = await cpuTime(['perf', ...peer, '-i', file]);
  const ours = await cpuTime([BINARY, 'import', '--data', temporaryFolder(), file]);
  reportWithin(`${work}: CPU`, ours, 'ms', `\`perf ${peer[0]}\``, theirs, 2);
}

export default async function recording() {
  const missing = ['perf', 'gcc', 'python3'].find((name) => !findProgram(name));
  if (missing) return reportSkipped('recordings', `${missing} is not installed`);
  await overhead();
  await analysis('import of 20,000 stacks of python3', '10', ['-F', '1999', '--call-graph', 'dwarf', '-z'], ['report', '--stdio', '--children', '--no-inline']);
  return analysis('import of a million samples', '26', ['-F', '40000'], ['script']);
}
