// Holds each example's findings to their promise: its fix, applied alone, must gain at most the saving that the
// finding gave, and at least a third of it. A patch names its finding in a line "Finding: RULE in FUNCTION".
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { BINARY, ROOT, startServer, temporaryFolder } from '../../http/harness.js';
import { median, output, reportBetween } from '../measure.js';

const EXAMPLES = path.join(ROOT, 'examples');
const REPEATS = Number(process.env.REPEATS ?? 3);
const THREADS = ['OMP_NUM_THREADS=2', 'OMP_WAIT_POLICY=passive'];

const MPIRUN = 'mpirun --allow-run-as-root --host localhost --mca pml ob1 --mca btl self --mca oob_tcp_if_include lo -n 1';

const usesMpi = (program) => fs.readFileSync(`${program}.c`, 'utf8').includes('<mpi.h>');

async function build(example, patch) {
  const folder = temporaryFolder();
  fs.cpSync(path.join(EXAMPLES, example), folder, { recursive: true });
  if (patch) await output(['patch', '-p0', '-d', folder], patch);
  const program = path.join(folder, example);
  await output([usesMpi(program) ? 'mpicc' : 'gcc', `@${folder}/cflags`, `${program}.c`, '-o', program, '-lm']);
  return program;
}

async function record(server, program) {
  const command = usesMpi(program) ? [...MPIRUN.split(' '), program] : [program];
  await output(['env', ...THREADS, BINARY, 'record', '-o', `${program}.json`, '--', ...command]);
  const [run] = await server.add('run.json', fs.readFileSync(`${program}.json`));
  fs.rmSync(`${program}.json`);
  return run;
}

/** The function's seconds, callees included, on its busiest thread; and what the rule promises for it. */
async function inspect(server, run, name, rule) {
  const { rows } = await server.get(`/runs/${run}/functions?by=source&q=${name}`);
  const row = rows.find((each) => each.name === name);
  const { findings } = await server.get(`/runs/${run}/rows/${row.key}`);
  const seconds = row.threads > 1 ? row.max_time_s : row.total_time_s;
  return { seconds, promised: findings.find((finding) => finding.rule === rule)?.saving_s };
}

export default async function fixes() {
  const server = await startServer();
  const hasFixes = (example) => fs.existsSync(path.join(EXAMPLES, example, 'fixes'));
  for (const example of fs.readdirSync(EXAMPLES).filter(hasFixes)) {
    const original = await build(example);
    const baselines = [];
    for (let repeat = 0; repeat < REPEATS; repeat++) baselines.push(await record(server, original));
    for (const file of fs.readdirSync(path.join(EXAMPLES, example, 'fixes'))) {
      const patch = fs.readFileSync(path.join(EXAMPLES, example, 'fixes', file), 'utf8');
      const [, rule, name] = /^Finding: (\w+) in (\w+)$/m.exec(patch);
      const mended = await build(example, patch);
      const [before, after] = [[], []];
      for (const baseline of baselines) {
        before.push(await inspect(server, baseline, name, rule));
        after.push(await inspect(server, await record(server, mended), name, rule));
      }
      assert.ok(before.every(({ promised }) => promised > 0), `${name} has no finding of the rule ${rule}`);
      const middle = (list, key) => 1000 * median(list.map((each) => each[key]));
      const gain = middle(before, 'seconds') - middle(after, 'seconds');
      reportBetween(`gain of fixing \`${name}\` (${rule})`, gain, 'ms', 'promised', middle(before, 'promised'), 1 / 3, 1);
    }
  }
  await server.stop();
}
