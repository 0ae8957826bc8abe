// What sampled registers and llvm-mca add to a program's time and to the analysis.
import fs from 'node:fs';
import path from 'node:path';
import { BINARY, temporaryFolder } from '../../http/harness.js';
import { cpuTime, output, reportSkipped, reportUnder, reportWithin } from '../measure.js';
import { findProgram } from '../peers/programs.js';

const [LOOPS, ARRAYS, REPEATS] = [40, 24, 9];
const times = (count, text) => Array.from({ length: count }, (_, i) => text(i));

/** More hot loops than llvm-mca is asked about, each long and with many streams. It prints its own CPU time. */
const SOURCE = `
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
double *a[${ARRAYS}];
${times(LOOPS, (loop) => `__attribute__((noinline)) void step${loop}(int n) { for (int i = 0; i < n; i++) {
  ${times(ARRAYS, (k) => `a[${k}][i] = a[${(k + 1) % ARRAYS}][i] * 0.25 + a[${(k + 7) % ARRAYS}][i] * 0.5 + ${loop + 1};`).join('\n')} } }`).join('\n')}
int main(int argc, char **argv) {
  for (int k = 0; k < ${ARRAYS}; k++) a[k] = calloc(1000, sizeof(double));
  for (int round = atoi(argv[1]); round > 0; round--) { ${times(LOOPS, (loop) => `step${loop}(1000);`).join(' ')} }
  printf("%f", 1000.0 * clock() / CLOCKS_PER_SEC);
}`;

export default async function evidence() {
  const missing = ['perf', 'gcc', 'llvm-mca'].find((name) => !findProgram(name));
  if (missing) return reportSkipped('evidence', `${missing} is not installed`);
  const program = path.join(temporaryFolder(), 'steps');
  fs.writeFileSync(`${program}.c`, SOURCE);
  await output(['gcc', '-O2', '-g', `${program}.c`, '-o', program]);
  const record = async (name, options, rounds) =>
    Number(await output(['perf', 'record', '--quiet', '--no-buildid-cache', '-e', 'cpu-clock', '-g', '-o', `${program}.${name}`, ...options, '--', program, rounds]));

  // DWARF's stacks need the registers anyway, so they cost something only with frame pointers or no stacks.
  // Ten times the usual rate lifts that cost above the noise, so a tenth of the difference counts.
  const [without, withRegisters] = [[], []];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    without.push(await record('plain', ['-F', '20000'], '600'));
    withRegisters.push(await record('registers', ['-F', '20000', '--user-regs'], '600'));
  }
  const [plain, sampled] = [without, withRegisters].map((all) => Math.min(...all));
  reportWithin('a program whose registers are sampled: least CPU', plain + (sampled - plain) / 10, 'ms', 'without', plain, 1.02);

  await record('plain', ['-F', '20000'], '4000');
  await record('registers', ['-F', '20000', '--user-regs'], '4000');
  const analysis = (name, ...settings) => cpuTime(['env', ...settings, BINARY, 'import', '--data', temporaryFolder(), `${program}.${name}`]);
  const added = (await analysis('registers')) - (await analysis('plain', 'LOOPSCOPE_LLVM_MCA='));
  return reportUnder(`registers and llvm-mca in the analysis of ${LOOPS} hot loops: added CPU`, added, 'ms', 2000);
}
